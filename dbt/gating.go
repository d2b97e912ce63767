package dbt

import "slices"

// IsDBT2 reports whether the artifact was written by dbt 2, the engine in Rust.
func (m *Metadata) IsDBT2() bool { return m.AtLeast(2, 0, 0) }

// WithInlined adds the ephemeral models that some nodes inline, which dbt 2 runs whether or not they are selected.
// A unit test brings those of its model.
func (m *Manifest) WithInlined(nodes Set) Set {
	all, unitTested := m.NewSet().Union(nodes), m.NewSet()
	for _, n := range slices.Backward(m.Nodes) {
		if !all.Has(n) && !unitTested.Has(n) {
			continue
		}
		for _, parent := range n.Parents {
			if parent.Ephemeral() {
				all.Add(parent)
			} else if n.Kind == UnitTest {
				unitTested.Add(parent)
			}
		}
	}
	return all
}

// Gated lists the nodes that wait for a test in a run of some nodes. If it fails, they are held back
// with all below them. dbt 1's build gates what lies under every parent of the test. dbt 2 gates only
// those of them that read a parent directly and are in the run, and does so under `dbt test` too.
// Whether a snapshot waits depends on its release, and it is listed.
func (m *Manifest) Gated(test *Node, run Set) (gated []*Node) {
	if len(test.Parents) == 0 {
		return nil
	}
	if !m.Metadata.IsDBT2() {
		under := m.Downstream(test.Parents[:1], AnyDepth)
		for _, parent := range test.Parents[1:] {
			under = under.Intersection(m.Downstream([]*Node{parent}, AnyDepth))
		}
		return slices.Collect(under.All())
	}
	for n := range m.Downstream(test.Parents, 1).Intersection(run).All() {
		if n.Kind != Model && n.Kind != Snapshot {
			continue
		}
		if len(test.Parents) == 1 || m.NewSet(test.Parents...).Difference(m.Ancestors(n)).Len() == 0 {
			gated = append(gated, n)
		}
	}
	return gated
}
