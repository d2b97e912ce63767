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

// Len returns the number of nodes in the set.
func (s Set) Len() (n int) {
	for _, word := range s.words {
		n += bits.OnesCount64(word)
	}
	return n
}

// Union returns a new set of the nodes in s or t.
func (s Set) Union(t Set) Set { return s.combine(t, func(a, b uint64) uint64 { return a | b }) }

// Intersection returns a new set of the nodes in both s and t.
func (s Set) Intersection(t Set) Set { return s.combine(t, func(a, b uint64) uint64 { return a & b }) }

// Difference returns a new set of the nodes in s but not in t.
func (s Set) Difference(t Set) Set { return s.combine(t, func(a, b uint64) uint64 { return a &^ b }) }

func (s Set) combine(t Set, op func(a, b uint64) uint64) Set {
	words := make([]uint64, len(s.words))
	for i := range words {
		words[i] = op(s.words[i], t.words[i])
	}
	return Set{s.nodes, words}
}
