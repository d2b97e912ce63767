package syntax

// A slab hands out nodes from chunks that double in size, so that a tree costs
// a few allocations rather than one for each node.
type slab[T any] struct {
	free  []T
	chunk int
}

func (s *slab[T]) take(n int) []T {
	const smallest, largest = 4, 256
	if n > len(s.free) {
		s.chunk = min(max(2*s.chunk, smallest), largest)
		if n > s.chunk {
			return make([]T, n)
		}
		s.free = make([]T, s.chunk)
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) new(value T) *T {
	node := &s.take(1)[0]
	*node = value
	return node
}

// lists builds nested lists of unknown length on one stack.
type lists[T any] struct {
	slab[T]
	stack []T
}

func (l *lists[T]) mark() int { return len(l.stack) }

func (l *lists[T]) push(value T) { l.stack = append(l.stack, value) }

// since pops what was pushed after mark.
func (l *lists[T]) since(mark int) []T {
	if mark == len(l.stack) {
		return nil
	}
	list := l.take(len(l.stack) - mark)
	copy(list, l.stack[mark:])
	l.stack = l.stack[:mark]
	return list
}
