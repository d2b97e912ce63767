package prover

import (
	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/plan"
)

// WithoutHooks returns the project for a run that judges hooks itself, by what they send.
func (p *Project) WithoutHooks() *Project { return p.boundBy(p.hookless()) }

// ReadsOutside reports whether a view may read more than the nodes that it depends on: a table by
// its name, a file, or whatever SQL that is not understood reads.
func (p *Project) ReadsOutside(view *dbt.Node) bool {
	return readsOutside(p.binder.Relation(view).Query)
}

// TestReadsOutside reports the same of a test's SQL.
func (p *Project) TestReadsOutside(test *dbt.Node, sql string) bool {
	return readsOutside(p.binder.Bind(sql, test.Parents).Query)
}

func readsOutside(query *plan.Query) (outside bool) {
	if query == nil {
		return true
	}
	plan.Walk(query.Root, func(n plan.Node) {
		_, opaque := n.(*plan.Opaque)
		outside = outside || opaque
	})
	return outside
}

// HandsOnStar reports whether the columns of a query may be those that some table has, in its order.
func (p *Project) HandsOnStar(sql string) bool {
	query := p.binder.Bind(sql, nil).Query
	return query == nil || query.Rest != 0
}
