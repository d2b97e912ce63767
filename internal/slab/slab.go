// Package slab hands out short-lived values from memory that is used again and again.
package slab

// largest bounds what a slab keeps. Beyond it, values are left to the collector as usual.
const largest = 1 << 13

// Slab hands out values from a chunk, which it replaces with a larger one when that is full.
type Slab[T any] struct{ chunk []T }

// Take returns n zero values.
func (s *Slab[T]) Take(n int) []T {
	const smallest = 8
	if len(s.chunk)+n > cap(s.chunk) {
		if n > largest/2 {
			return make([]T, n)
		}
		s.chunk = make([]T, 0, min(max(2*cap(s.chunk), n, smallest), largest))
	}
	start := len(s.chunk)
	s.chunk = s.chunk[:start+n]
	return s.chunk[start : start+n : start+n]
}

// New returns a copy of one value.
func (s *Slab[T]) New(value T) *T {
	node := &s.Take(1)[0]
	*node = value
	return node
}

// Clone returns a copy of a list.
func (s *Slab[T]) Clone(list []T) []T {
	out := s.Take(len(list))
	copy(out, list)
	return out
}

// Reset takes back all that was handed out, none of which may be used again.
func (s *Slab[T]) Reset() {
	clear(s.chunk)
	s.chunk = s.chunk[:0]
}
