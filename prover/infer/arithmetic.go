package infer

import (
	"math"
	"slices"

	"github.com/dbtprove/dbtprove/plan"
)

// span is a closed range with whole ends. Engines round results in many ways, but none moves a
// result past a whole number that its type can hold, so spans stay true whatever they do.
type span struct{ lo, hi float64 }

var everything = span{math.Inf(-1), math.Inf(1)}

const (
	maxWhole = 1e15    // up to which a float64 adds whole numbers exactly
	maxFloat = 1 << 24 // up to which every float type holds them
)

func spanOf(d *domain) span {
	return span{math.Floor(d.lower().at), math.Ceil(d.upper().at)}.within(maxWhole)
}

// within widens a span until its ends are infinite or no larger than a limit.
func (a span) within(limit float64) span {
	result := everything
	if a.lo >= -limit { // false for NaN too
		result.lo = min(a.lo, limit)
	}
	if a.hi <= limit {
		result.hi = max(a.hi, -limit)
	}
	return result
}

func (a span) negated() span    { return span{-a.hi, -a.lo} }
func (a span) plus(b span) span { return span{a.lo + b.lo, a.hi + b.hi} }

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

// sided cuts a span to the sides of a point that an order allows.
func (a span) sided(o order, point float64) span {
	if o&less == 0 {
		a.lo = max(a.lo, point)
	}
	if o&greater == 0 {
		a.hi = min(a.hi, point)
	}
	return a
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
	if a = a.within(maxWhole); t.Kind == plan.Float {
		a = a.within(maxFloat)
	}
	return between(a.lo, a.hi)
}

// arithmetic bounds the result of a strict function of numbers.
func (s *session) arithmetic(t *term, args []*term) (*domain, *why) {
	a, b, result := spanOf(args[0].dom), spanOf(args[len(args)-1].dom), everything
	var w *why
	switch meaning := t.function.Meaning; {
	case meaning == plan.Round || meaning == plan.Convert && t.typ.Kind == plan.Float && len(args) == 1:
		if args[0].typ.Kind == plan.Float {
			a = a.within(maxFloat)
		}
		if result = a; allTame(args) && (t.typ.Kind != plan.Float || t.typ.Size == 64) {
			return anyTame.meet(a.domain(t.typ)), nil
		}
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
		var o order
		o, w = s.possible(t, args[0], args[1])
		result = a.plus(b.negated()).sided(o, 0)
	case meaning == plan.Divide && args[1].dom.against(onlyZero) == greater:
		result, w = s.share(t, a.over(b.lo, b.hi))
	case meaning == plan.Modulo && args[1].dom.against(onlyZero)&equal == 0:
		size := b.absolute().hi
		if args[0].integral() && args[1].integral() {
			size--
		}
		result = span{max(min(a.lo, 0), -size), min(max(a.hi, 0), size)}
	}
	return withoutNaN(result, t, args).domain(t.typ), w
}

// share bounds a quotient by how its operands compare. A percentage is a share too: counts are
// small enough to be scaled, and to be floats, exactly.
func (s *session) share(t *term, result span) (span, *why) {
	part, whole := t.args[0], t.args[1]
	if o, w := s.possible(t, part, whole); o != anyOrder {
		return result.sided(o, 1), w
	}
	part, scale, whyPart := s.unscaled(part)
	whole, one, whyWhole := s.unscaled(whole)
	if one != 1 || !part.integral() || whole.op != opReduce || whole.function.Meaning != plan.Count {
		return result, nil
	}
	o, w := s.possible(t, part, whole)
	return result.sided(o, scale), all(w, whyPart, whyWhole)
}

// unscaled looks through what leaves a count as it is, or multiplies it by a small whole number.
func (s *session) unscaled(t *term) (_ *term, scale float64, w *why) {
	const most = 10_000
	scale = 1
	for range maxExpansion {
		if next, why := s.definition(t); next != nil {
			t, w = next, both(w, why)
			continue
		}
		if t.op != opCall || t.typ.Kind == plan.Float && t.typ.Size != 64 || !t.typ.Numeric() || !t.args[0].typ.Numeric() {
			break
		}
		if meaning := t.function.Meaning; len(t.args) == 1 && (meaning == plan.Round || meaning == plan.Convert && t.typ.Kind == plan.Float) {
			t = t.args[0]
			continue
		}
		i := slices.IndexFunc(t.args, func(arg *term) bool { n, ok := arg.wholeLiteral(); return ok && n >= 1 && n*scale <= most })
		if t.function.Meaning != plan.Multiply || i < 0 || len(t.args) != 2 {
			break
		}
		t, scale = t.args[1-i], scale*t.args[i].dom.lo.at
	}
	return t, scale, w
}

// elapsed bounds the time between two moments by their order.
func (s *session) elapsed(t, from, to *term) (*domain, *why) {
	moment := func(t *term) bool { return t.typ.Kind == plan.Date || t.typ.Kind == plan.Timestamp }
	if !t.typ.Numeric() || !moment(from) || !moment(to) || !t.typ.Has(plan.Finite) && !allTame([]*term{from, to}) {
		return nil, nil
	}
	o, w := s.possible(t, to, from)
	return everything.sided(o, 0).domain(t.typ), w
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
	a, grows := spanOf(d), t.function.Meaning == plan.Sum
	// A running total of floats keeps to a bound only while its multiples are exact.
	const small = 10_000
	drifts := t.typ.Kind == plan.Float && (t.typ.Size != 64 || a.absolute().hi > small)
	switch {
	case a.lo < 0 && (grows || drifts):
		a.lo = everything.lo
	case drifts && !grows:
		a.lo = 0
	}
	switch {
	case a.hi > 0 && (grows || drifts):
		a.hi = everything.hi
	case drifts && !grows:
		a.hi = 0
	}
	return a.domain(t.typ)
}
