package dbt

import "slices"

// A proof may look into any model above it, so a prover keeps the plan of each and all that it has
// learnt of it. To bound that, a large selection is taken a region at a time.
const (
	usualRegionSize = 3000
	// newPerShared is how many relations of its own a region needs for each that an earlier one has
	// read too. That bounds the work which is done twice, and leaves a tangled project in one piece.
	newPerShared = 4
)

// Large reports whether a selection is worth splitting into Regions, and what is learnt of it too much to keep.
func (m *Manifest) Large(selection Set) bool { return selection.Len() >= 2*m.RegionSize }

// Regions splits a selection into parts that share few ancestors. All tests of a relation are in one.
func (m *Manifest) Regions(selection Set) []Set {
	if !m.Large(selection) {
		return []Set{selection}
	}
	var closed []region
	open := newRegion(m, m.NewSet())
	for _, branch := range branches(m, selection) {
		for _, n := range branch {
			open.add(n)
		}
		if open.size >= m.RegionSize && open.independent() {
			closed, open = append(closed, open), newRegion(m, open.earlier.Union(open.read))
		}
	}
	for len(closed) > 0 && (open.size == 0 || !open.independent()) {
		rest := open.selected
		open, closed = closed[len(closed)-1], closed[:len(closed)-1]
		for n := range rest.All() {
			open.add(n)
		}
	}
	var parts []Set
	for _, r := range append(closed, open) {
		parts = append(parts, r.selected)
	}
	return parts
}

type region struct {
	selected, read    Set // read has their ancestors too
	earlier           Set // what the regions before it read
	size, own, shared int
}

func newRegion(m *Manifest, earlier Set) region {
	return region{selected: m.NewSet(), read: m.NewSet(), earlier: earlier}
}

func (r *region) independent() bool { return r.own >= newPerShared*r.shared }

func (r *region) add(n *Node) {
	r.selected.Add(n)
	r.size++
	r.reach(n)
}

func (r *region) reach(n *Node) {
	if r.read.Has(n) {
		return
	}
	if r.read.Add(n); r.earlier.Has(n) {
		r.shared++
	} else if n.Kind != Test {
		r.own++
	}
	for _, parent := range n.Parents {
		r.reach(parent)
	}
}

// branches lists each final relation with those of its ancestors that no earlier one has, and their
// tests, as far as they are selected. It follows the tree in which a relation hangs from its deepest
// parent, so that neighbours have most ancestors in common.
func branches(m *Manifest, selection Set) (all [][]*Node) {
	type place struct {
		depth        int
		below, tests []*Node
		read, taken  bool
	}
	places := make([]place, len(m.Nodes))
	var roots []*Node
	for n := range m.WithAncestors(selection).All() {
		if len(n.Parents) == 0 {
			roots = append(roots, n)
			continue
		}
		above := slices.MaxFunc(n.Parents, func(a, b *Node) int { return places[a.Index].depth - places[b.Index].depth })
		if n.Kind == Test {
			if subject := m.Subject(n); slices.Contains(n.Parents, subject) {
				above = subject
			}
			places[above.Index].tests = append(places[above.Index].tests, n)
			continue
		}
		places[n.Index].depth = places[above.Index].depth + 1
		places[above.Index].below = append(places[above.Index].below, n)
		for _, parent := range n.Parents {
			places[parent.Index].read = true
		}
	}
	var take func(n *Node, branch []*Node) []*Node
	take = func(n *Node, branch []*Node) []*Node {
		at := &places[n.Index]
		if at.taken {
			return branch
		}
		at.taken = true
		for _, parent := range n.Parents {
			branch = take(parent, branch)
		}
		if selection.Has(n) {
			branch = append(branch, n)
		}
		return append(branch, at.tests...)
	}
	var descend func(nodes []*Node)
	descend = func(nodes []*Node) {
		for _, n := range nodes {
			if !places[n.Index].read {
				all = append(all, take(n, nil))
			}
			descend(places[n.Index].below)
		}
	}
	descend(roots)
	return all
}
