package bind

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dialects/syntax"
	"github.com/dbtprove/dbtprove/plan"
)

// maxComparisons bounds one comparison of expressions, whose operands may be shared many times over.
const maxComparisons = 200_000

// equal reports whether two expressions are the same, as an engine matches a select item to a
// grouping key. It may miss a match, but finds no false one.
func (b *binder) equal(x, y *plan.Expr) bool {
	budget := maxComparisons
	return b.equalWithin(x, y, &budget)
}

func (b *binder) equalWithin(x, y *plan.Expr, budget *int) bool {
	if x == y {
		return true
	}
	if *budget--; *budget < 0 || x.Op != y.Op || x.Column != y.Column || x.Text != y.Text || len(x.Args) != len(y.Args) ||
		x.Type != y.Type || x.Rows != nil || x.Op == plan.Call && x.Function.Name != y.Function.Name {
		return false
	}
	if x.Op == plan.Unknown && !b.spelledAlike(x, y) {
		return false
	}
	for i := range x.Args {
		if !b.equalWithin(x.Args[i], y.Args[i], budget) {
			return false
		}
	}
	return true
}

func (b *binder) spelledAlike(x, y *plan.Expr) bool {
	xs, xok := b.spellings[x]
	ys, yok := b.spellings[y]
	return xok && yok && b.sameWords(xs, ys)
}

func (b *binder) sameWords(x, y syntax.Span) bool {
	return slices.Equal(strings.Fields(b.sql[x.Pos:x.End]), strings.Fields(b.sql[y.Pos:y.End]))
}

// An exprSet finds expressions that are equal to a given one. Each has a number.
type exprSet struct {
	ops     uint32
	buckets map[uint64][]numbered
}

type numbered struct {
	expr   *plan.Expr
	number int
}

func (s *exprSet) add(b *binder, e *plan.Expr, number int) {
	s.ops |= 1 << e.Op
	key, _ := b.hash(e)
	put(&s.buckets, key, append(s.buckets[key], numbered{e, number}))
}

// any reports whether f accepts the number of an expression that equals e.
func (s *exprSet) any(b *binder, e *plan.Expr, f func(int) bool) bool {
	if s.ops&(1<<e.Op) == 0 {
		return false
	}
	key, _ := b.hash(e)
	return slices.ContainsFunc(s.buckets[key], func(n numbered) bool {
		return b.equal(n.expr, e) && f(n.number)
	})
}

// hash is the same for expressions that are equal. It remembers those that are not small, so that
// asking at each level of a nest takes linear time.
func (b *binder) hash(e *plan.Expr) (hash uint64, size int) {
	const prime, longest, small = 1099511628211, 32, 16
	if known, ok := b.hashes[e]; ok {
		return known, small
	}
	hash, size = (uint64(e.Op)^uint64(e.Column)<<8)*prime, 1
	for _, c := range []byte(e.Text[max(len(e.Text)-longest, 0):]) {
		hash = (hash ^ uint64(c)) * prime
	}
	for _, arg := range e.Args {
		part, parts := b.hash(arg)
		hash, size = bits.RotateLeft64((hash^part)*prime, 29), size+parts
	}
	if size > small {
		put(&b.hashes, e, hash)
	}
	return hash, min(size, small)
}

// visitAll visits what the expressions that are not nil hold, and what they share only once.
func visitAll(exprs []*plan.Expr, f func(*plan.Expr)) {
	root := &plan.Expr{Args: slices.DeleteFunc(slices.Clone(exprs), func(e *plan.Expr) bool { return e == nil })}
	root.Visit(func(e *plan.Expr) {
		if e != root {
			f(e)
		}
	})
}
