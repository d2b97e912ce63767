package binding

import "github.com/dbtprove/dbtprove/dbt/hooks"

// Effects returns what the project's hooks may do.
func (b *Binder) Effects() *hooks.Effects { return b.hooks() }
