package infer

import "github.com/dbtprove/dbtprove/plan"

// holds returns the orders of its operands for which a comparison is TRUE.
func (t *term) holds() order {
	switch t.op {
	case opLess:
		return less
	case opLessOrEqual:
		return less | equal
	}
	return equal
}

// totallyOrdered reports whether values of a type always compare in one of the three ways.
func totallyOrdered(t *plan.Type) bool {
	return t.Has(plan.Ordered) || t.Kind == plan.Text || t.Kind == plan.Date || t.Kind == plan.Timestamp
}

// allowed returns the orders that what is known of a comparison leaves its operands, if neither
// is NULL.
func (t *term) allowed() order {
	switch {
	case t.null == isNull:
	case t.isnt(false):
		return t.holds()
	case t.isnt(true) && (t.op == opEqual || t.op == opSame || totallyOrdered(t.args[0].typ) && totallyOrdered(t.args[1].typ)):
		return anyOrder &^ t.holds()
	}
	return anyOrder
}

// watch has a term revised whenever something is learnt of the order of any two terms.
func (s *session) watch(t *term) {
	if s.first(t, triedRealizing) {
		s.relational = append(s.relational, t)
	}
}

// possible tells how two terms may compare if neither is NULL.
func (s *session) possible(t, a, b *term) (order, *why) {
	o := a.dom.against(b.dom)
	var w *why
	if o != anyOrder {
		w = both(a.whyDom, b.whyDom)
	}
	if a.typ.Kind == plan.Text && t.is(true) {
		s.watch(t) // for what it turns out to start with
	}
	if why, apart := s.startApart(a, b); apart && o&equal != 0 {
		o, w = o&^equal, both(w, why)
	}
	// Whatever contradicts an equality finds it on its own chain.
	if o&(o-1) == 0 || t.op == opEqual && t.is(true) && !s.sums {
		return o, w
	}
	// Against a literal the domains say all there is, unless it has no place in an order, or terms
	// cancel out.
	for _, side := range [2][2]*term{{a, b}, {b, a}} {
		if literal, other := side[0], side[1]; literal.op == opLiteral && (t.op == opEqual || literal.dom.lower() != noLower) && !s.isSum(other) {
			return o, w
		}
	}
	s.watch(t)
	if chained, why := s.chain(a, b, t); o&chained != o {
		o, w = o&chained, both(w, why)
	}
	// Sums are compared only to contradict what is claimed of them.
	if s.sums && t.dom != eitherWay && a.typ.Numeric() {
		if balanced, why := s.balance(a, b, t); o&balanced != o {
			o, w = o&balanced, both(w, why)
		}
	}
	return o, w
}

func (s *session) reviseComparison(t *term) {
	a, b := t.args[0], t.args[1]
	s.reviseNulls(t, t.args, total, nil)
	if t.null == isNull {
		return
	}
	o, w := s.possible(t, a, b)
	if o&^t.holds() == 0 {
		s.deny(t, false, w)
	}
	if o&t.holds() == 0 {
		s.deny(t, true, w)
	}
	o = t.allowed()
	if o == anyOrder {
		return
	}
	s.constrain(a, b, o, t.whyDom)
	s.constrain(b, a, o.reversed(), t.whyDom)
	if t.null == notNull && s.first(t, triedSample) {
		s.reordered = true
		if o == equal {
			s.mergeIfFaithful(a, b, t.whyIs())
		}
	}
}

// constrain narrows a, given how it compares with b unless either is NULL.
func (s *session) constrain(a, b *term, o order, w *why) {
	if b.null != notNull || b.dom == nil {
		return
	}
	if o == less|greater {
		if b.dom.single() && a.dom.without(b.dom, a.whole()) != a.dom {
			s.exclude(a, b.dom, both(w, b.whyIs()))
		}
	} else if d := b.dom.related(o); a.tightens(d) {
		s.narrow(a, d, both(w, b.whyIs()))
	}
}

func (s *session) mergeIfFaithful(a, b *term, w *why) {
	if a.typ.Has(plan.Faithful) && a.typ.Is(*b.typ) {
		s.merge(a, b, w)
	}
}

func (s *session) reviseSame(t *term) {
	a, b := t.args[0], t.args[1]
	s.setNull(t, notNull, nil)
	if w, found := a.clashes(&b.fact); found {
		s.deny(t, true, w)
	} else if w, apart := s.startApart(a, b); apart && a.null == notNull {
		s.deny(t, true, both(w, a.whyNull))
	} else if t.is(true) {
		s.equate(a, b, t.whyDom)
	} else if s.watch(t); a.null == isNull && b.null == isNull {
		s.deny(t, false, both(a.whyNull, b.whyNull))
	} else if w, found := s.interchangeable(a, b, t); found {
		s.deny(t, false, w)
	} else if a.null == notNull && b.null == notNull {
		if o, w := s.possible(t, a, b); o == equal {
			s.deny(t, false, all(w, a.whyNull, b.whyNull))
		}
	}
	switch {
	case t.is(true) && s.first(t, triedSample):
		s.reordered = true
		s.mergeIfFaithful(a, b, t.whyDom)
	case t.is(false):
		for _, side := range t.args {
			if side.null == isNull {
				s.setNull(t.across(side), notNull, both(t.whyDom, side.whyNull))
			}
			s.constrain(side, t.across(side), less|greater, t.whyDom)
		}
	}
}

func (s *session) reviseIn(t *term) {
	value := t.args[0]
	s.reviseNulls(t, t.args, total, nil)
	switch {
	case t.null == isNull:
	case t.isnt(false):
		s.narrow(value, t.set, t.whyDom)
	case t.isnt(true):
		s.exclude(value, t.set, t.whyDom)
	case value.dom.without(t.set, value.whole()) == nothing:
		s.deny(t, false, value.whyDom)
	case value.dom.meet(t.set) == nothing:
		s.deny(t, true, value.whyDom)
	}
}
