package dbt

import (
	"iter"
	"math/bits"
)

// Set is a set of one manifest's nodes.
type Set struct {
	nodes []*Node
	words []uint64
}

// NewSet returns a set that holds the given nodes.
func (m *Manifest) NewSet(nodes ...*Node) Set {
	s := Set{m.Nodes, make([]uint64, (len(m.Nodes)+63)/64)}
	for _, n := range nodes {
		s.Add(n)
	}
	return s
}

// Has reports whether n is in the set. The zero Set holds nothing.
func (s Set) Has(n *Node) bool {
	return n.Index/64 < len(s.words) && s.words[n.Index/64]&(1<<(n.Index%64)) != 0
}

// Add puts n in the set.
func (s Set) Add(n *Node) { s.words[n.Index/64] |= 1 << (n.Index % 64) }

// All yields the nodes, parents first.
func (s Set) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for i, word := range s.words {
			for ; word != 0; word &= word - 1 {
				if !yield(s.nodes[i*64+bits.TrailingZeros64(word)]) {
					return
				}
			}
		}
	}
}

// Ancestors returns the strict ancestors of the nodes.
func (m *Manifest) Ancestors(nodes ...*Node) Set {
	found := m.NewSet()
	for len(nodes) > 0 {
		var next []*Node
		for _, n := range nodes {
			for _, p := range n.Parents {
				if !found.Has(p) {
					found.Add(p)
					next = append(next, p)
				}
			}
		}
		nodes = next
	}
	return found
}
