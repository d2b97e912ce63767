package dialects_test

import (
	"fmt"
	"maps"

	"github.com/dbtprove/dbtprove/plan"
)

type visible = map[plan.ColumnID]bool

// A verifier checks what package plan promises of any plan: that it is a tree, that each column is
// defined once, and that a column is read only where it is visible.
type verifier struct {
	query   *plan.Query
	defined visible
	nodes   map[plan.Node]bool
	ctes    map[*plan.CTE]bool
	err     error
}

func verify(q *plan.Query) error {
	v := &verifier{query: q, defined: visible{}, nodes: map[plan.Node]bool{}, ctes: map[*plan.CTE]bool{}}
	out, names := v.node(q.Root, nil), map[string]bool{}
	for _, o := range q.Output {
		if !out[o.Column] || o.Name == "" || names[o.Name] {
			v.fail("the output %q is hidden, nameless or repeated", o.Name)
		}
		names[o.Name] = true
	}
	if q.Rest != 0 && (!out[q.Rest] || q.Columns[q.Rest].Type.Kind != plan.Row) {
		v.fail("the rest is hidden or no row")
	}
	return v.err
}

func (v *verifier) fail(format string, args ...any) {
	if v.err == nil {
		v.err = fmt.Errorf(format, args...)
	}
}

func joined(a, b visible) visible {
	both := make(visible, len(a)+len(b))
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}

func (v *verifier) branch(b plan.Branch, width int, outer visible) {
	in := v.node(b.Node, outer)
	if len(b.Columns) != width {
		v.fail("a branch has %d columns, not %d", len(b.Columns), width)
	}
	for _, id := range b.Columns {
		if !in[id] {
			v.fail("a branch lists the hidden column %d", id)
		}
	}
}

// node returns the columns visible above n.
func (v *verifier) node(n plan.Node, outer visible) visible {
	if v.nodes[n] {
		v.fail("%T at %d has two parents", n, n.At())
		return visible{}
	}
	v.nodes[n] = true
	in, out := v.inputs(n, outer)
	if project, ok := n.(*plan.Project); ok {
		for _, d := range project.Definitions {
			v.expr(d.Value, in, outer, map[*plan.Expr]bool{})
			in[d.Column] = true
		}
	} else {
		plan.Exprs(n, func(e *plan.Expr) { v.expr(e, in, outer, map[*plan.Expr]bool{}) })
	}
	plan.Defines(n, func(id plan.ColumnID, _ int) {
		if v.defined[id] {
			v.fail("column %d is defined twice", id)
		}
		v.defined[id], out[id] = true, true
	})
	return out
}

// inputs returns the columns that n may read, and those of them that it passes on.
func (v *verifier) inputs(n plan.Node, outer visible) (in, out visible) {
	in = visible{}
	switch n := n.(type) {
	case *plan.Ref:
		if len(n.Columns) != len(n.CTE.Body.Columns) {
			v.fail("a reference to %s has another width", n.CTE.Name)
		}
		if !v.ctes[n.CTE] {
			v.ctes[n.CTE] = true
			v.branch(n.CTE.Body, len(n.Columns), outer)
			if n.CTE.Step != nil {
				v.branch(*n.CTE.Step, len(n.Columns), outer)
			}
		}
	case *plan.Union:
		for _, b := range n.Branches {
			v.branch(b, len(n.Columns), outer)
		}
	case *plan.Aggregate:
		return v.node(n.Input, outer), visible{}
	case *plan.Join:
		return v.join(n, outer)
	default:
		plan.Inputs(n, func(input plan.Node) { in = v.node(input, outer) })
	}
	return in, in
}

func (v *verifier) join(j *plan.Join, outer visible) (in, out visible) {
	left := v.node(j.Left, outer)
	if j.Lateral {
		outer = joined(outer, left)
	}
	right := v.node(j.Right, outer)
	in = joined(left, right)
	pad := func(side visible, padded []plan.Padded, pads bool) visible {
		for _, p := range padded {
			if !side[p.From] || !pads {
				v.fail("the join at %d cannot pad column %d", j.Pos, p.From)
			}
		}
		if pads {
			return nil
		}
		return side
	}
	return in, joined(pad(left, j.PaddedLeft, j.Kind == plan.FullJoin), pad(right, j.PaddedRight, j.Kind != plan.InnerJoin))
}

func (v *verifier) expr(e *plan.Expr, in, outer visible, seen map[*plan.Expr]bool) {
	if seen[e] {
		return
	}
	seen[e] = true
	if e.Op == plan.ColumnRef && !in[e.Column] && !outer[e.Column] {
		v.fail("column %d (%s) is read at %d, where it is not visible", e.Column, v.query.Columns[e.Column].Name, e.Pos)
	}
	if e.Rows != nil {
		outer = joined(in, outer)
		in = v.node(e.Rows, outer)
	}
	for _, arg := range e.Args {
		v.expr(arg, in, outer, seen)
	}
}
