package syntax

import "sync"

// An arena holds the tokens and the commonest nodes of one tree, and then of the next.
type arena struct {
	buffer   []token
	names    slab[Name]
	literals slab[Literal]
	binaries slab[Binary]
	calls    slab[Call]
	casts    slab[Cast]
	selects  slab[Select]
	queries  slab[Query]
	idents   lists[Ident]
	exprs    lists[Expr]
	items    lists[Item]
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

func (a *arena) release() {
	const mostTokensKept = 1 << 16
	if cap(a.buffer) > mostTokensKept {
		return
	}
	a.names.reset()
	a.literals.reset()
	a.binaries.reset()
	a.calls.reset()
	a.casts.reset()
	a.selects.reset()
	a.queries.reset()
	a.idents.reset()
	a.exprs.reset()
	a.items.reset()
	arenas.Put(a)
}

// A slab hands out nodes from a chunk, which it replaces with a larger one when that is full.
type slab[T any] struct{ chunk []T }

func (s *slab[T]) take(n int) []T {
	const smallest = 16
	if len(s.chunk)+n > cap(s.chunk) {
		s.chunk = make([]T, 0, max(2*cap(s.chunk), n, smallest))
	}
	start := len(s.chunk)
	s.chunk = s.chunk[:start+n]
	return s.chunk[start : start+n : start+n]
}

func (s *slab[T]) new(value T) *T {
	node := &s.take(1)[0]
	*node = value
	return node
}

func (s *slab[T]) reset() {
	clear(s.chunk)
	s.chunk = s.chunk[:0]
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
