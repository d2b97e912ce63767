package infer

import (
	"math"

	"github.com/dbtprove/dbtprove/plan"
)

// span is a closed range with whole ends. Engines round results in many ways, but none moves a
// result past a whole number that its type can hold, so spans stay true whatever they do.
type span struct{ lo, hi float64 }

var everything = span{math.Inf(-1), math.Inf(1)}

func spanOf(d *domain) span { return span{math.Floor(d.lower().at), math.Ceil(d.upper().at)} }

func (a span) negated() span    { return span{-a.hi, -a.lo} }
func (a span) plus(b span) span { return span{a.lo + b.lo, a.hi + b.hi} }
func (a span) closed() bool     { return a.lo > everything.lo && a.hi < everything.hi }

func (a span) times(b span) span {
	product := func(x, y float64) float64 {
		if x == 0 || y == 0 {
			return 0
		}
		return x * y
	}
	p, q, r, s := product(a.lo, b.lo), product(a.lo, b.hi), product(a.hi, b.lo), product(a.hi, b.hi)
	return span{min(p, q, r, s), max(p, q, r, s)}
}

func (a span) absolute() span { return span{max(a.lo, -a.hi, 0), max(-a.lo, a.hi)} }

// over divides by a positive number of at least the given whole size, which may be 0.
func (a span) over(least, most float64) span {
	lo, hi := a.lo/most, a.hi/least
	if a.lo < 0 {
		lo = a.lo / least
	}
	if a.hi <= 0 {
		hi = 0
	}
	return span{math.Floor(lo), math.Ceil(hi)}
}

// domain returns the span as a domain of a type, less the ends that the type cannot hold exactly.
func (a span) domain(t *plan.Type) *domain {
	limit := 1e15
	if t.Kind == plan.Float {
		limit = 1 << 24
	}
	lo, hi := everything.lo, everything.hi
	if a.lo >= -limit { // false for NaN too
		lo = min(a.lo, limit)
	}
	if a.hi <= limit {
		hi = max(a.hi, -limit)
	}
	return between(lo, hi)
}

// arithmetic bounds the result of a strict function of numbers.
func (s *session) arithmetic(t *term, args []*term) (*domain, *why) {
	a, b, result := spanOf(args[0].dom), spanOf(args[len(args)-1].dom), everything
	var w *why
	switch meaning := t.function.Meaning; {
	case meaning == plan.Round:
		result = a
	case meaning == plan.Negate:
		result = a.negated()
	case meaning == plan.Absolute:
		result = a.absolute()
	case len(args) != 2:
	case meaning == plan.Add:
		result = a.plus(b)
	case meaning == plan.Multiply:
		result = a.times(b)
	case meaning == plan.Subtract:
		result = a.plus(b.negated())
		var o order
		if o, w = s.possible(t, args[0], args[1]); o&less == 0 {
			result.lo = max(result.lo, 0)
		}
		if o&greater == 0 {
			result.hi = min(result.hi, 0)
		}
	case meaning == plan.Divide && args[1].dom.against(onlyZero) == greater:
		result = a.over(b.lo, b.hi)
		if o, why := s.possible(t, args[0], args[1]); o&greater == 0 {
			result.hi, w = min(result.hi, 1), why
		}
	case meaning == plan.Modulo && args[1].dom.against(onlyZero)&equal == 0:
		size := b.absolute().hi
		if args[0].integral() && args[1].integral() {
			size--
		}
		result = span{max(min(a.lo, 0), -size), min(max(a.hi, 0), size)}
	}
	return withoutNaN(result, t, args).domain(t.typ), w
}

// withoutNaN drops the ends of a result that a NaN would break, if one can come in or arise.
func withoutNaN(result span, t *term, args []*term) span {
	switch {
	case allTame(args):
		return result
	case totallyOrdered(t.typ):
		return span{result.lo, everything.hi}
	}
	return everything
}

// summed bounds a sum, or an average, of one or more values of a domain.
func summed(d *domain, t *term) *domain {
	a := spanOf(d)
	if t.function.Meaning == plan.Average {
		if t.typ.Kind == plan.Float { // long sums drift
			a = span{min(a.lo, 0) * everything.hi, max(a.hi, 0) * everything.hi}
			a = span{orZero(a.lo), orZero(a.hi)}
		}
		return a.domain(t.typ)
	}
	if a.lo < 0 {
		a.lo = everything.lo
	}
	if a.hi > 0 {
		a.hi = everything.hi
	}
	return a.domain(t.typ)
}

func orZero(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}
