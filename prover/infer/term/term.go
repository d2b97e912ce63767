package term

import (
	"iter"

	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover/infer/domain"
	"github.com/dbtprove/dbtprove/prover/infer/proof"
	"github.com/dbtprove/dbtprove/prover/infer/relation"
)

// Op is the form of a term.
type Op uint8

// Terms of the first forms have an identity of their own. From Call on, a term is a function of
// its arguments.
const (
	Variable Op = iota // nothing more is known
	Literal
	Clock    // the time of one statement
	Column   // a column of a read relation
	Rest     // the unnamed columns of a read relation
	Selector // which branch of a union, or which sides of a full join, a row comes from
	Exists   // whether Rows has a row that passes Expr; if so, its columns stand for such a row
	Reduce   // an aggregate or window call; Args are whether it covers the sample row, then its own
	Link     // no value: says that its two arguments are identical

	Call
	Equal
	Less
	LessOrEqual
	Same
	In
	IsNull
	Not
	And
	Or
	Case
	Coalesce
	Choice // the argument that the selector, which comes first, names
	Struct
)

// Term is the value of an expression for particular rows.
//
// A term may be made before its rows are known to exist, as for the right side of a left join. It
// then stands for arbitrary values that fit its columns' summaries, and nothing is ever asserted of
// it, for facts pass down only through a branch that is known to be taken.
type Term struct {
	state
	Op        Op
	queued    bool
	recheck   bool // an argument has joined another class
	ID        int32
	PursuedBy int32 // the last pass to visit it
	ClimbedBy int32
	ReachedBy int32         // the last climb along a chain to get to it
	BlamedBy  int32         // the last walk for what a failed search lacks
	NamedBy   plan.ColumnID // the first that it is the value of
	lastUse   int32         // index into Store.uses, plus one

	Type  *plan.Type
	Args  []*Term
	Expr  *plan.Expr
	Owner *Instance // the operator that computes it

	OwnedBefore *Term

	Function   *plan.Function
	Members    *domain.Set // of In
	Summarised *domain.Set // of Column: what its relation's summary said
	Rows       *Instance   // of Exists
	SampleRow  *Instance   // of Reduce: the row that accounts for its value
	Call       *plan.Reduction
	Key        relation.Key

	// Identical terms form a class: a tree by parent, and a ring by next.
	parent, next *Term
	size         int32
	inline       [2]*Term
}

// state is the part of a term that a supposition may change.
type state struct {
	proof.Fact
	narrowed  uint8
	Asserted  bool
	moves     move
	Agreed    Agreement
	WhyAgreed *proof.Reason
	// StandsFor is the SQL behind an unfolded column, or the arm that is taken.
	StandsFor *Term
	whyStands *proof.Reason
}

// use says that a term is an argument of another.
type use struct {
	operand, user *Term
	previous      int32
}

const chunkSize = 32

// TermAt returns the term with an ID.
func (s *Store) TermAt(i int) *Term { return &s.chunks[i/chunkSize][i%chunkSize] }

// NewTerm makes a term, which lasts until the present supposition ends.
func (s *Store) NewTerm(op Op, typ *plan.Type, owner *Instance, args ...*Term) *Term {
	if s.count == len(s.chunks)*chunkSize {
		Heed(s.cancelled)
		s.chunks = append(s.chunks, make([]Term, chunkSize))
	}
	t := s.TermAt(s.count)
	*t = Term{Op: op, ID: int32(s.count), Type: typ, Owner: owner, next: t, size: 1}
	s.count++
	s.steps--
	if owner != nil {
		t.OwnedBefore, owner.Owned = owner.Owned, t
	}
	if typ.Kind == plan.Boolean {
		t.Domain = domain.EitherWay
	}
	t.Args = append(t.inline[:0], args...)
	for _, arg := range args {
		s.uses = append(s.uses, use{arg, t, arg.lastUse})
		arg.lastUse = int32(len(s.uses))
	}
	if len(args) > 0 {
		t.recheck = op >= Call
		s.Enqueue(t)
	}
	return t
}

// Condition makes a condition that no SQL spells.
func (s *Store) Condition(op Op, args ...*Term) *Term {
	return s.NewTerm(op, BooleanType, nil, args...)
}

// NullLiteral makes a NULL.
func (s *Store) NullLiteral(typ *plan.Type, owner *Instance) *Term {
	t := s.NewTerm(Literal, typ, owner)
	t.Null = domain.IsNull
	return t
}

// ZeroLiteral makes a 0.
func (s *Store) ZeroLiteral(typ *plan.Type) *Term {
	t := s.NewTerm(Literal, typ, nil)
	t.Null, t.Domain = domain.NotNull, domain.OnlyZero
	return t
}

// TruthLiteral makes a TRUE or a FALSE.
func (s *Store) TruthLiteral(b bool) *Term {
	t := s.NewTerm(Literal, BooleanType, nil)
	t.Null, t.Domain = domain.NotNull, domain.Truth(b)
	return t
}

// Users yields the terms that have t as an argument, newest first.
func (s *Store) Users(t *Term) iter.Seq[*Term] {
	return func(yield func(*Term) bool) {
		for i := t.lastUse; i > 0 && yield(s.uses[i-1].user); {
			i = s.uses[i-1].previous
		}
	}
}

// Integral reports whether a term is of an integer type.
func (t *Term) Integral() bool { return t.Type.Kind == plan.Integer }

// ExactNumber reports whether a term is an integer or a decimal.
func (t *Term) ExactNumber() bool { return t.Integral() || t.Type.Kind == plan.Decimal }

// Whole reports whether a term's values are whole numbers, of whichever type.
func (t *Term) Whole() bool { return t.Integral() || t.Type.Kind == plan.Decimal && t.Type.Scale == 0 }

// Across returns the other side of a link or comparison.
func (t *Term) Across(from *Term) *Term {
	if t.Args[0] == from {
		return t.Args[1]
	}
	return t.Args[0]
}

// Operands returns the arguments of a call that the SQL gave it.
func (t *Term) Operands() []*Term {
	switch n := len(t.Args); {
	case t.Op == Reduce:
		return t.Args[1:]
	case n > 0 && t.Args[n-1].Op == Clock:
		return t.Args[:n-1]
	}
	return t.Args
}

// Used reports whether the term is an argument of another.
func (t *Term) Used() bool { return t.lastUse > 0 }

// The types of terms that no SQL spells.
var (
	BooleanType = &plan.Type{Kind: plan.Boolean}
	IntegerType = &plan.Type{Kind: plan.Integer}
)
