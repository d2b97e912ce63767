package prover

import (
	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/plan"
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
		kind, values := g.values()
		tests = append(tests, p.proposeValues(n, need.Columns[0], kind, values))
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

// listedValues returns the literals of the first IN list in an expression.
func listedValues(e *plan.Expr) (kind plan.Kind, values []string) {
	e.Visit(func(x *plan.Expr) {
		if x.Op != plan.In || values != nil {
			return
		}
		for _, item := range x.Args[1:] {
			if kind = item.Type.Kind; kind == plan.Symbolic {
				kind = plan.Text
			}
			if item.Op == plan.Literal {
				values = append(values, item.Text)
			}
		}
	})
	return kind, values
}

// testedValues returns the list of values with which a statement compares a column.
func testedValues(q *plan.Query) (kind plan.Kind, values []string) {
	if q == nil {
		return kind, nil
	}
	plan.Walk(q.Root, func(n plan.Node) {
		if filter, ok := n.(*plan.Filter); ok && values == nil {
			kind, values = listedValues(filter.Condition)
		}
	})
	return kind, values
}
