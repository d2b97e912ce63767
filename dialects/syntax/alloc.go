package syntax

import (
	"sync"

	"github.com/dbtprove/dbtprove/internal/slab"
)

// An arena holds the tokens and the commonest nodes of one tree, and then of the next.
type arena struct {
	buffer   []token
	names    slab.Slab[Name]
	literals slab.Slab[Literal]
	binaries slab.Slab[Binary]
	calls    slab.Slab[Call]
	casts    slab.Slab[Cast]
	selects  slab.Slab[Select]
	queries  slab.Slab[Query]
	tables   slab.Slab[Table]
	aliases  slab.Slab[Aliased]
	joined   slab.Slab[Join]
	stars    slab.Slab[Star]
	tests    slab.Slab[Is]
	cases    slab.Slab[Case]
	chains   slab.Slab[Chain]
	whens    lists[When]
	idents   lists[Ident]
	exprs    lists[Expr]
	ctes     lists[CTE]
	items    lists[Item]
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

func (a *arena) release() {
	const mostTokensKept = 1 << 16
	if cap(a.buffer) > mostTokensKept {
		return
	}
	a.names.Reset()
	a.literals.Reset()
	a.binaries.Reset()
	a.calls.Reset()
	a.casts.Reset()
	a.selects.Reset()
	a.queries.Reset()
	a.tables.Reset()
	a.aliases.Reset()
	a.joined.Reset()
	a.stars.Reset()
	a.tests.Reset()
	a.cases.Reset()
	a.chains.Reset()
	a.whens.Reset()
	a.idents.Reset()
	a.exprs.Reset()
	a.ctes.Reset()
	a.items.Reset()
	arenas.Put(a)
}

// lists builds nested lists of unknown length on one stack.
type lists[T any] struct {
	slab.Slab[T]
	stack []T
}

func (l *lists[T]) mark() int { return len(l.stack) }

func (l *lists[T]) push(value T) { l.stack = append(l.stack, value) }

// since pops what was pushed after mark.
func (l *lists[T]) since(mark int) []T {
	if mark == len(l.stack) {
		return nil
	}
	list := l.Clone(l.stack[mark:])
	clear(l.stack[mark:])
	l.stack = l.stack[:mark]
	return list
}
