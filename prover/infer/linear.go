package infer

import (
	"math"
	"slices"

	"github.com/dbtprove/dbtprove/plan"
)

// linear is a sum of whole multiples of terms, and a whole number. It lets a - b = c say a = b + c.
type linear struct {
	parts    []multiple
	constant float64
	why      *why
	sums     bool // some arithmetic went into it
	valid    bool
}

const maxExpansion = 12

type multiple struct {
	term  *term
	times float64
}

// unrounded reports whether a term is the true sum, difference, product or negation of numbers.
func (t *term) unrounded() bool {
	if t.op != opCall || !t.typ.Numeric() || !t.integral() && !t.function.Promises.Has(plan.Unrounded) {
		return false
	}
	return t.function.Promises.Has(plan.Strict) && !slices.ContainsFunc(t.args, func(arg *term) bool {
		return arg.typ.Kind != plan.Integer && (arg.typ.Kind != plan.Decimal || t.integral())
	})
}

// wholeLiteral returns the value of a small whole number that is written out.
func (t *term) wholeLiteral() (float64, bool) {
	if t.op != opLiteral || !t.dom.single() || t.dom.points[0].kind != ordered {
		return 0, false
	}
	n := t.dom.points[0].num
	return n, n == math.Trunc(n) && math.Abs(n) < 1e6
}

// difference writes a - b, for two terms that are not NULL, as a sum.
func (s *session) difference(a, b *term) linear {
	l := linear{valid: true}
	s.expand(&l, a, 1, 0)
	s.expand(&l, b, -1, 0)
	return l
}

func (s *session) expand(l *linear, t *term, times float64, depth int) {
	const maxTimes = 1e6 // keeps all sums exact in a float64
	if s.steps--; s.spent() || math.Abs(times) > maxTimes || t.typ.Kind != plan.Integer && t.typ.Kind != plan.Decimal {
		l.valid = false
		return
	}
	if n, ok := t.wholeLiteral(); ok {
		l.constant += n * times
		return
	}
	if depth < maxExpansion {
		if next, w := s.definition(t); next != nil {
			l.why = both(l.why, w)
			s.expand(l, next, times, depth+1)
			return
		}
		if t.unrounded() && s.expandCall(l, t, times, depth+1) {
			l.sums, l.why = true, t.cite(ruleLinear, l.why, nil)
			return
		}
	}
	if !allTame([]*term{t}) {
		l.valid = false
	} else if !t.typ.Has(plan.Finite) {
		l.why = both(l.why, t.whyDom)
	}
	s.add(l, t, times)
}

func (s *session) expandCall(l *linear, t *term, times float64, depth int) bool {
	switch meaning := t.function.Meaning; {
	case meaning == plan.Negate && len(t.args) == 1:
		s.expand(l, t.args[0], -times, depth)
		return true
	case len(t.args) != 2:
	case meaning == plan.Add || meaning == plan.Subtract:
		s.expand(l, t.args[0], times, depth)
		if meaning == plan.Subtract {
			times = -times
		}
		s.expand(l, t.args[1], times, depth)
		return true
	case meaning == plan.Multiply:
		for _, arg := range t.args {
			if n, ok := arg.wholeLiteral(); ok {
				s.expand(l, t.across(arg), times*n, depth)
				return true
			}
		}
	}
	return false
}

func (s *session) add(l *linear, t *term, times float64) {
	i := slices.IndexFunc(l.parts, func(m multiple) bool { return m.term.root() == t.root() })
	if i < 0 {
		l.parts = append(l.parts, multiple{t, times})
		return
	}
	l.why = both(l.why, s.whyIdentical(t, l.parts[i].term))
	if l.parts[i].times += times; l.parts[i].times == 0 {
		l.parts = slices.Delete(l.parts, i, i+1)
	}
}

// balance tells how two numbers compare, if their difference is a constant, or a constant away
// from a difference whose sign is known.
func (s *session) balance(a, b, asked *term) (order, *why) {
	l := s.difference(a, b)
	if !l.valid {
		return anyOrder, nil
	}
	if len(l.parts) == 0 {
		return shifted(equal, l.constant), l.why
	}
	for _, known := range s.relational {
		if known == asked || known.op == opCall || known.null != notNull || known.allowed() == anyOrder ||
			known.args[0].null != notNull || known.args[1].null != notNull {
			continue
		}
		k := s.difference(known.args[0], known.args[1])
		if !k.valid || !k.sums && !l.sums {
			continue
		}
		for i, o := range [2]order{known.allowed(), known.allowed().reversed()} {
			sign := float64(1 - 2*i)
			rest := linear{parts: slices.Clone(l.parts)}
			for _, m := range k.parts {
				s.add(&rest, m.term, -sign*m.times)
			}
			if len(rest.parts) == 0 {
				if o = shifted(o, l.constant-sign*k.constant); o != anyOrder {
					return o, all(l.why, k.why, rest.why, known.whyIs(), whyNulls(known.args))
				}
			}
		}
	}
	return anyOrder, nil
}

// shifted tells how a number compares with 0 once a constant is added to it.
func shifted(o order, by float64) order {
	switch {
	case by == 0:
		return o
	case by > 0 && o&less == 0:
		return greater
	case by < 0 && o&greater == 0:
		return less
	}
	return anyOrder
}

// isSum reports whether a term is known to stand for exact arithmetic.
func (s *session) isSum(t *term) bool {
	for range maxExpansion {
		if !s.sums || t == nil || t.unrounded() {
			return s.sums && t != nil
		}
		t, _ = s.definition(t)
	}
	return false
}
