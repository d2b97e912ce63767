package prover

import "github.com/dbtprove/dbtprove/dbt/hooks"

// Effects returns what the project's hooks may do.
func (p *Project) Effects() *hooks.Effects { return p.binder.Effects() }
