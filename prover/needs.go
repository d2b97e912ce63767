package prover

import (
	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover/binding"
	"github.com/dbtprove/dbtprove/prover/flow"
	"github.com/dbtprove/dbtprove/prover/infer"
)

// furthestTarget bounds how many copies a foreign key's target is followed up.
const furthestTarget = 4

// propose turns the needs of a goal into tests that could be its premises.
func (a *adviser) propose(g *goal, needs []infer.Need) (found []*proposal) {
	for _, need := range needs {
		n := a.project.Manifest.Node(need.Relation)
		if len(need.Columns) == 0 || !a.project.above(n, g.parents) {
			continue
		}
		for _, made := range a.project.testsFor(n, need, g) {
			if made == nil {
				continue
			}
			if a.proposals[made.ID] == nil {
				a.proposals[made.ID] = made
			}
			found = union(found, []*proposal{a.proposals[made.ID]})
		}
	}
	return found
}

func (p *Project) testsFor(n *dbt.Node, need infer.Need, g *goal) (tests []*proposal) {
	switch need.Kind {
	case infer.NeedNotNull:
		for _, column := range need.Columns {
			tests = append(tests, p.proposeNotNull(n, column))
		}
	case infer.NeedUnique:
		tests = append(tests, p.proposeUnique(n, need.Columns...))
	case infer.NeedValues:
		// Any other column could be given values that leave no rows, and so prove anything.
		if list := g.values(); p.copiedFrom(list.columns, n, need.Columns[0]) {
			tests = append(tests, p.proposeValues(n, need.Columns[0], list.kind, list.values))
		}
	case infer.NeedReference:
		to := p.Manifest.Node(need.To)
		if to == nil || len(need.Columns) != 1 || len(need.Fields) != 1 {
			break
		}
		targets := []Origin{{Node: to, Column: need.Fields[0]}} // and what that is a copy of
		for range furthestTarget {
			last := targets[len(targets)-1]
			if from := p.Origins(last.Node, last.Column); len(from) == 1 {
				targets = append(targets, from[0])
			}
		}
		for _, target := range targets {
			tests = append(tests, p.proposeReference(n, need.Columns[0], target.Node, target.Column))
		}
	}
	return tests
}

// valueList is the literals that a goal allows, with the parents' columns that it holds to them.
type valueList struct {
	kind    plan.Kind
	values  []string
	columns []Origin
}

// listIn reads the first IN list in a condition of a statement.
func (p *Project) listIn(s *binding.Statement, condition *plan.Expr) (list valueList) {
	if condition == nil {
		return list
	}
	condition.Visit(func(e *plan.Expr) {
		if e.Op != plan.In || list.values != nil {
			return
		}
		for _, item := range e.Args[1:] {
			if list.kind = item.Type.Kind; list.kind == plan.Symbolic {
				list.kind = plan.Text
			}
			if item.Op == plan.Literal {
				list.values = append(list.values, item.Text)
			}
		}
		if operand, ok := flow.Copied(e.Args[0]); ok {
			list.columns = p.origins(s, operand)
		}
	})
	return list
}

// testedList reads the first IN list by which a statement filters.
func (p *Project) testedList(s *binding.Statement) (list valueList) {
	plan.Walk(s.Query.Root, func(n plan.Node) {
		if filter, ok := n.(*plan.Filter); ok && list.values == nil {
			list = p.listIn(s, filter.Condition)
		}
	})
	return list
}

// copiedFrom reports whether a relation's column is one of the given ones, or one that they copy.
func (p *Project) copiedFrom(columns []Origin, n *dbt.Node, column string) bool {
	for i := 0; i < len(columns); i++ {
		if columns[i].Node == n && columns[i].Column == column {
			return true
		}
		columns = union(columns, p.Origins(columns[i].Node, columns[i].Column))
	}
	return false
}
