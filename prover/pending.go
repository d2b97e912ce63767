package prover

import (
	"context"

	"github.com/dbtprove/dbtprove/dbt"
)

func (p *Prover) redundantTests(context.Context, []TestResult) []Finding           { return nil }
func (p *Prover) faults(TestResult, bool) []Finding                                { return nil }
func (p *Prover) untested(*dbt.Node) []UntestedFact                                { return nil }
func (p *Prover) advise(context.Context, []*goal) []Advice                         { return nil }
func (p *Prover) compare(context.Context, []*goal, *Project, []*dbt.Node) []Change { return nil }
