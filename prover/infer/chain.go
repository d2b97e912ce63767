package infer

import (
	"iter"

	"github.com/dbtprove/dbtprove/plan"
)

// maxChain bounds the terms that one search for a chain of orderings visits.
const maxChain = 96

// hop is a term that a chain has reached, with how the chain's start compares with it.
type hop struct {
	at      *term
	from    int // the hop before
	order   order
	reasons [2]*why
	ordered bool // a TRUE comparison on the way shows that the values are not NaN
}

// chain tells how two terms may compare if neither is NULL, by what is known of the order of
// other terms. It does not use the comparison that is asked about.
func (s *session) chain(a, b, asked *term) (order, *why) {
	o, w := s.climb(a, b, asked, true)
	if o != equal {
		if back, why := s.climb(b, a, asked, true); back != anyOrder {
			return o & back.reversed(), both(w, why)
		}
	}
	return o, w
}

// interchangeable reports whether two terms are both NULL or equal as GROUP BY sees them.
func (s *session) interchangeable(a, b, asked *term) (*why, bool) {
	o, w := s.climb(a, b, asked, false)
	return w, o == equal
}

// interchangeableWith yields a term and those that are interchangeable with it. It must end before
// the next climb.
func (s *session) interchangeableWith(a *term) iter.Seq[*term] {
	return func(yield func(*term) bool) {
		s.startClimb(a)
		for i := 0; i < len(s.hops) && i < maxChain && yield(s.hops[i].at); i++ {
			s.hopOn(i, nil, false)
		}
	}
}

func (s *session) startClimb(a *term) {
	s.stamps++
	s.hops, a.reached = append(s.hops[:0], hop{at: a, from: -1, order: equal}), s.stamps
}

// hopOn adds the new terms that lie just above the i-th of a climb.
func (s *session) hopOn(i int, asked *term, comparing bool) {
	from := s.hops[i]
	s.steps--
	s.above(from.at, asked, func(next hop) {
		if next.order != equal && !comparing || next.at.reached == from.at.reached {
			return
		}
		if next.order == equal || from.order == less {
			next.order = from.order
		}
		next.from, next.at.reached = i, from.at.reached
		s.hops = append(s.hops, next)
	})
}

// climb looks for a chain of terms from a to b, each no less than the one before. Unless it is
// for a comparison, only equalities count.
func (s *session) climb(a, b, asked *term, comparing bool) (order, *why) {
	s.startClimb(a)
	found, ordered := -1, !comparing || totallyOrdered(a.typ)
	for i := 0; i < len(s.hops) && i < maxChain; i++ {
		from := s.hops[i]
		if from.at == b || b.op == opLiteral && from.at.op == opLiteral && identical(from.at, b) {
			if found = i; ordered || from.order != equal {
				break
			}
		}
		s.hopOn(i, asked, comparing)
		ordered = ordered || from.ordered
	}
	hops := s.hops
	if found < 0 || !ordered && hops[found].order == equal {
		return anyOrder, nil
	}
	var w *why
	for i, h := range hops {
		// Without a total order, the comparison that rules out NaN may lie off the path.
		if h.ordered && !totallyOrdered(a.typ) || i == found {
			for ; i >= 0; i = hops[i].from {
				w = all(w, hops[i].reasons[0], hops[i].reasons[1])
			}
		}
	}
	return hops[found].order, w
}

// above yields the terms that are known to be no less than t, if t is not NULL. Those that it
// calls equal are also NULL when t is.
func (s *session) above(t, asked *term, yield func(hop)) {
	if t.op == opCall || t.op == opReduce {
		s.aboveResult(t, yield)
	}
	seen := 0
	for user := range s.users(t) {
		if seen++; seen > maxChain {
			return
		}
		s.steps -= seen % 2
		switch user.op {
		case opLink:
			yield(hop{at: user.across(t), order: equal, reasons: [2]*why{user.whyDom}})
		case opEqual, opLess, opLessOrEqual, opSame:
			o := user.allowed()
			if user.args[0] != t {
				o = o.reversed()
			}
			if user != asked && user.null == notNull && o&greater == 0 {
				yield(hop{at: user.across(t), order: o, reasons: [2]*why{user.whyNull, user.whyDom}, ordered: user.op != opSame})
			}
		case opCall, opReduce:
			if w, exact := s.exactly(user); exact {
				yield(hop{at: user, order: equal, reasons: [2]*why{w}})
			} else if o, w := s.bounds(user, t, true); o != anyOrder {
				yield(hop{at: user, order: o, reasons: [2]*why{w, user.whyNull}})
			}
		}
	}
}

// aboveResult yields the terms that a call's result cannot exceed.
func (s *session) aboveResult(t *term, yield func(hop)) {
	if w, exact := s.exactly(t); exact {
		yield(hop{at: t.args[0], order: equal, reasons: [2]*why{w}})
		return
	}
	for _, arg := range t.operands() {
		if o, w := s.bounds(t, arg, false); o != anyOrder {
			yield(hop{at: arg, order: o, reasons: [2]*why{w, arg.whyNull}})
		}
	}
	if t.op == opReduce && t.function.Meaning == plan.Count {
		for _, sibling := range t.owner.terms {
			if sibling != nil && sibling != t && countsMore(sibling, t) {
				yield(hop{at: sibling, order: less | equal, reasons: [2]*why{t.cite(ruleCountOrder, nil, nil)}})
			}
		}
	}
}

// countsMore reports whether a counts all that b, a count over the same group, does.
func countsMore(a, b *term) bool {
	if _, grouped := b.owner.op.node.(*plan.Aggregate); !grouped || a.op != opReduce || a.owner != b.owner {
		return false
	}
	if a.function.Meaning != plan.Count || a.call.Filter != nil || a.call.Distinct {
		return false
	}
	return len(a.call.Args) == 0 ||
		len(b.call.Args) == 1 && a.call.Args[0].Op == plan.ColumnRef && b.call.Args[0].Op == plan.ColumnRef &&
			a.call.Args[0].Column == b.call.Args[0].Column
}

// bounds tells whether an argument is at most a call's result, or else the result at most it.
func (s *session) bounds(call, arg *term, up bool) (order, *why) {
	next, args := arg, call.operands()
	if up {
		next = call
	}
	if next.null != notNull || !totallyOrdered(arg.typ) || !totallyOrdered(call.typ) || len(args) == 0 {
		return anyOrder, nil
	}
	var w *why
	holds, o := false, less|equal
	switch meaning := call.function.Meaning; meaning {
	case plan.Greatest, plan.Least:
		holds = arg.op != opClock && up == (meaning == plan.Greatest)
	case plan.Maximum, plan.Minimum:
		holds, w = arg == args[0] && call.args[0].is(true) && up == (meaning == plan.Maximum), call.args[0].whyIs()
	case plan.Truncate:
		// With time zones or a coarser type, the engine's own conversions come between.
		holds = !up && arg == args[len(args)-1] && arg.typ.Name == "" && call.typ.Name == ""
	case plan.Add, plan.Subtract:
		if len(args) == 2 && arg == args[0] && isInterval(args[1]) {
			holds = up == (meaning == plan.Add) && arg.typ.Name == "" && call.typ.Name == "" && arg.typ.Kind != plan.Interval
			break
		}
		if len(args) != 2 || arg != args[0] && meaning == plan.Subtract || !keepsDigits(arg.typ, call.typ) {
			break
		}
		other := call.across(arg)
		rises, falls := other.dom.lower().at >= 0, other.dom.upper().at <= 0
		if meaning == plan.Subtract {
			rises, falls = falls, rises
		}
		holds, w = other.typ.Numeric() && other.typ.Has(plan.Finite) && (up && rises || !up && falls), other.whyDom
		if other.integral() && !other.dom.admits(number(0)) && allTame([]*term{arg}) {
			o, w = less, both(w, arg.whyDom)
		}
	}
	if !holds {
		return anyOrder, nil
	}
	return o, call.cite(ruleOrder, w, nil)
}

// keepsDigits reports whether every value of an operand's type is one of the result's, so that
// rounding cannot carry the result past it.
func keepsDigits(operand, result *plan.Type) bool {
	switch result.Kind {
	case plan.Integer, plan.Date:
		return operand.Kind == result.Kind
	case plan.Decimal:
		return operand.Kind == plan.Integer ||
			operand.Kind == plan.Decimal && operand.Has(plan.Faithful) && result.Has(plan.Faithful) && result.Scale >= operand.Scale
	}
	return false
}
