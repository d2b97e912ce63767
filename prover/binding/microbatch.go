package binding

import "github.com/dbtprove/dbtprove/plan"

// bindBatched binds a microbatch model. Its compiled code reads whole relations, but each batch
// reads only a slice of them, so no row of one need find its match in another.
func (b *Binder) bindBatched(sql string, visible scope) *Statement {
	s := b.analyze(sql, visible, false) // not from the cache, since the plan is changed in place
	if s.Query == nil {
		return s
	}
	places := []*plan.Node{&s.Query.Root}
	collect := func(n plan.Node) { places = append(places, inputPlaces(n)...) }
	plan.Walk(s.Query.Root, collect)
	for _, m := range s.Query.Markers {
		if m.Join != nil {
			collect(m.Join)
		}
		places = append(places, &m.Rows, &m.Target)
	}
	for _, place := range places {
		if scan, ok := (*place).(*plan.Scan); ok {
			*place = &plan.Subset{Pos: scan.Pos, Input: scan}
		}
	}
	return s
}

// inputPlaces lists the fields through which a node reads other nodes.
func inputPlaces(n plan.Node) (places []*plan.Node) {
	plan.Exprs(n, func(e *plan.Expr) {
		e.Visit(func(x *plan.Expr) {
			if x.Rows != nil {
				places = append(places, &x.Rows)
			}
		})
	})
	switch n := n.(type) {
	case *plan.Filter:
		return append(places, &n.Input)
	case *plan.Project:
		return append(places, &n.Input)
	case *plan.Aggregate:
		return append(places, &n.Input)
	case *plan.Window:
		return append(places, &n.Input)
	case *plan.Join:
		return append(places, &n.Left, &n.Right)
	case *plan.Union:
		for i := range n.Branches {
			places = append(places, &n.Branches[i].Node)
		}
	case *plan.Ref:
		if places = append(places, &n.CTE.Body.Node); n.CTE.Step != nil {
			places = append(places, &n.CTE.Step.Node)
		}
	}
	return places
}
