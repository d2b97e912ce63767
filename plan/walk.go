package plan

import "slices"

// Inputs calls f for each node that n reads directly. It enters neither subqueries nor CTEs.
func Inputs(n Node, f func(Node)) {
	switch n := n.(type) {
	case *Filter:
		f(n.Input)
	case *Project:
		f(n.Input)
	case *Aggregate:
		f(n.Input)
	case *Window:
		f(n.Input)
	case *Subset:
		f(n.Input)
	case *Join:
		f(n.Left)
		f(n.Right)
	case *Union:
		for _, b := range n.Branches {
			f(b.Node)
		}
	}
}

// Exprs calls f for each expression that n itself holds.
func Exprs(n Node, f func(*Expr)) {
	each := func(list ...*Expr) {
		for _, e := range list {
			if e != nil {
				f(e)
			}
		}
	}
	switch n := n.(type) {
	case *Values:
		for _, row := range n.Rows {
			each(row...)
		}
	case *Series:
		each(n.From, n.To, n.Step)
	case *Unnest:
		each(n.Args...)
	case *Filter:
		each(n.Condition)
	case *Project:
		for _, d := range n.Definitions {
			f(d.Value)
		}
	case *Join:
		each(n.On)
	case *Aggregate:
		for _, k := range n.Keys {
			f(k.Value)
		}
		for _, c := range n.Calls {
			each(c.Args...)
			each(c.Filter)
		}
	case *Window:
		for _, c := range n.Calls {
			each(c.Args...)
			each(c.Filter)
			each(c.Partition...)
			each(c.Order...)
		}
	}
}

// Defines calls f for each column that n defines, with its place in the list that holds it. The
// calls of an Aggregate are counted on from its keys, and PaddedRight from PaddedLeft. A Rest or
// Ordinal column has the place -1.
func Defines(n Node, f func(id ColumnID, place int)) {
	one := func(id ColumnID, place int) {
		if id != 0 {
			f(id, place)
		}
	}
	list := func(ids []ColumnID) {
		for i, id := range ids {
			one(id, i)
		}
	}
	switch n := n.(type) {
	case *Scan:
		for i, c := range n.Columns {
			one(c.Column, i)
		}
		one(n.Rest, -1)
	case *Ref:
		list(n.Columns)
	case *Values:
		list(n.Columns)
	case *Series:
		one(n.Column, 0)
	case *Unnest:
		list(n.Columns)
		one(n.Ordinal, -1)
	case *Opaque:
		list(n.Columns)
	case *Union:
		list(n.Columns)
	case *Project:
		for i, d := range n.Definitions {
			one(d.Column, i)
		}
	case *Join:
		for i, p := range n.PaddedLeft {
			one(p.Column, i)
		}
		for i, p := range n.PaddedRight {
			one(p.Column, len(n.PaddedLeft)+i)
		}
	case *Aggregate:
		for i, k := range n.Keys {
			one(k.Column, i)
		}
		for i, c := range n.Calls {
			one(c.Column, len(n.Keys)+i)
		}
	case *Window:
		for i, c := range n.Calls {
			one(c.Column, i)
		}
	}
}

// Walk calls f for n and every node below it, parents first: inputs, subqueries, and the body of
// each CTE once.
func Walk(n Node, f func(Node)) {
	w := walker{f: f}
	w.visit(n)
}

type walker struct {
	f     func(Node)
	few   [8]any // the first CTEs and subqueries seen, which need no map
	count int
	more  map[any]bool
}

func (w *walker) visit(n Node) {
	w.f(n)
	if ref, ok := n.(*Ref); ok && w.first(ref.CTE) {
		w.visit(ref.CTE.Body.Node)
		if ref.CTE.Step != nil {
			w.visit(ref.CTE.Step.Node)
		}
	}
	Inputs(n, w.visit)
	Exprs(n, func(e *Expr) { e.Visit(w.subquery) })
}

func (w *walker) subquery(e *Expr) {
	if e.Rows != nil && w.first(e.Rows) {
		w.visit(e.Rows)
	}
}

func (w *walker) first(shared any) bool {
	switch {
	case slices.Contains(w.few[:w.count], shared) || w.more[shared]:
		return false
	case w.count < len(w.few):
		w.few[w.count] = shared
		w.count++
	case w.more == nil:
		w.more = map[any]bool{shared: true}
	default:
		w.more[shared] = true
	}
	return true
}
