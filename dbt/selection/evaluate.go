package selection

import (
	"fmt"
	"slices"

	"github.com/dbtprove/dbtprove/dbt"
)

// evaluator computes specs over one manifest.
type evaluator struct {
	m     *dbt.Manifest
	state *dbt.Manifest

	names     nameIndex
	files     map[string]bool // see projectFiles
	unmatched []string
}

// found is what a spec selects, and that with the tests that it held back because
// only some of their parents are selected.
type found struct{ direct, withHeldBack dbt.Set }

func (e *evaluator) evaluate(s spec) (found, error) {
	if c, ok := s.(*criterion); ok {
		matched, err := e.match(c)
		if err != nil {
			return found{}, fmt.Errorf("%s:%s: %w", c.method, c.text(), err)
		}
		return e.addTests(e.spread(matched, c), c.indirect), nil
	}

	g := s.(*group)
	result := found{e.m.NewSet(), e.m.NewSet()}
	for i, part := range g.parts {
		next, err := e.evaluate(part)
		if err != nil {
			return found{}, err
		}
		if i > 0 {
			next = found{g.combine(result.direct, next.direct), g.combine(result.withHeldBack, next.withHeldBack)}
		}
		result = next
	}
	if g.indirect == Cautious || g.indirect == Buildable {
		result.direct = e.release(result, g.indirect)
	}
	result.withHeldBack = result.withHeldBack.Union(result.direct)
	if g.expected != "" && result.direct.Len() == 0 {
		e.unmatched = append(e.unmatched, g.expected)
	}
	return result, nil
}

// spread applies the graph operators.
func (e *evaluator) spread(matched []*dbt.Node, c *criterion) dbt.Set {
	selected := e.m.NewSet(matched...)
	if c.childrensParents {
		selected = e.m.WithAncestors(selected.Union(e.m.Downstream(matched, dbt.AnyDepth)))
	}
	if c.parents != 0 {
		selected = selected.Union(e.m.Upstream(matched, c.parents))
	}
	if c.children != 0 {
		selected = selected.Union(e.m.Downstream(matched, c.children))
	}
	return selected
}

// addTests selects tests through their parents.
func (e *evaluator) addTests(selected dbt.Set, mode Indirect) found {
	if mode == Empty {
		return found{selected, selected}
	}
	ready := selected.Has
	if mode == Buildable {
		buildable := e.m.WithAncestors(selected)
		ready = func(n *dbt.Node) bool { return n.Kind == dbt.Source || buildable.Has(n) }
	}
	admitted, touched := e.m.NewSet(), e.m.NewSet()
	for n := range selected.All() {
		for _, child := range n.Children {
			if (child.Kind == dbt.Test || child.Kind == dbt.UnitTest) && !touched.Has(child) {
				touched.Add(child)
				if mode == Eager || every(child.Parents, ready) {
					admitted.Add(child)
				}
			}
		}
	}
	return found{selected.Union(admitted), selected.Union(touched)}
}

// release admits the held-back data tests whose parents the group as a whole selects.
func (e *evaluator) release(f found, mode Indirect) dbt.Set {
	heldBack := f.withHeldBack.Difference(f.direct)
	if heldBack.Len() == 0 {
		return f.direct
	}
	ready := f.direct
	if mode == Buildable {
		ready = e.m.WithAncestors(ready)
	}
	released := e.m.NewSet()
	for n := range heldBack.All() {
		if n.Kind == dbt.Test && every(n.Parents, ready.Has) {
			released.Add(n)
		}
	}
	return f.direct.Union(released)
}

func every(nodes []*dbt.Node, holds func(*dbt.Node) bool) bool {
	return !slices.ContainsFunc(nodes, func(n *dbt.Node) bool { return !holds(n) })
}
