package infer

import "github.com/dbtprove/dbtprove/plan"

// peer is another row of the group or partition of a reduction.
type peer struct {
	host    *instance // a copy of the reduction's operator, for its expressions
	row     *instance
	belongs []*term // the conditions that the reduction covers the row
}

// peerOf starts a row that a reduction may cover. It is not yet real.
func (s *session) peerOf(t *term) peer {
	host := s.another(t.owner)
	return peer{host: host, row: host.input(0)}
}

// place adds the conditions on a peer, once its row is settled.
func (s *session) place(p *peer, t *term) {
	for _, e := range t.grouping() {
		p.belongs = append(p.belongs, s.condition(opSame, s.expr(p.host, e), s.groupKey(t, e)))
	}
	if call := t.windowCall(); call != nil && call.Rise != 0 && len(call.Order) > 0 && totallyOrdered(&call.Order[0].Type) {
		keys := []*term{s.expr(p.host, call.Order[0]), s.expr(t.owner, call.Order[0])}
		if call.Rise < 0 {
			keys[0], keys[1] = keys[1], keys[0]
		}
		against := s.condition(opCoalesce, s.condition(opLess, keys...), s.boolean(false))
		p.belongs = append(p.belongs, s.condition(opNot, against))
	}
	if t.call.Filter != nil {
		p.belongs = append(p.belongs, s.expr(p.host, t.call.Filter))
	}
}

// groupKey returns the sample row's value of a grouping expression.
func (s *session) groupKey(t *term, e *plan.Expr) *term {
	if n, ok := t.owner.op.node.(*plan.Aggregate); ok {
		for _, k := range n.Keys {
			if k.Value == e { // by its column, since a volatile key is evaluated only once
				return s.column(t.owner.frame, k.Column)
			}
		}
	}
	return s.expr(t.owner, e)
}

// realPeer supposes an arbitrary row that a reduction covers.
func (s *session) realPeer(t *term, w *why) peer {
	p := s.peerOf(t)
	s.place(&p, t)
	p.row.implies = p.belongs
	s.realize(p.row, w)
	return p
}

// picks reports whether a reduction's value, unless NULL, is its first argument in some row.
func (t *term) picks() bool {
	switch t.function.Meaning {
	case plan.Minimum, plan.Maximum, plan.Pick, plan.PickAny:
		return len(t.call.Args) > 0
	case plan.Shift:
		return len(t.call.Args) == 1
	}
	return false
}

// sample ties a real reduction to a row that accounts for its value, and reports whether it did.
func (s *session) sample(t *term) bool {
	meaning, covered := t.function.Meaning, t.args[0]
	var w *why
	switch {
	case t.owner.real == nil || t.tried&triedSample != 0:
		return false
	case meaning == plan.Shift && len(t.call.Args) == 2:
		s.first(t, triedSample)
		s.sampleShift(t)
		return true
	case t.picks() && t.null == notNull:
		w = t.whyNull
	case t.picks() && meaning == plan.Pick && covered.is(true):
		w = covered.whyIs()
	case meaning == plan.Count && t.null == notNull && t.dom.lower().at >= 1 && (!covered.is(true) || len(t.call.Args) > 0):
		w = t.whyIs()
	default:
		return false
	}
	s.first(t, triedSample)
	w = t.cite(ruleSample, w, t.owner.real)
	p := s.peerOf(t)
	s.place(&p, t)
	if t.picks() {
		s.merge(t, s.expr(p.host, t.call.Args[0]), w)
	} else if len(t.call.Args) == 1 {
		p.belongs = append(p.belongs, s.condition(opNot, s.condition(opIsNull, s.expr(p.host, t.call.Args[0]))))
	}
	p.row.implies = p.belongs
	s.realize(p.row, w)
	assign(s, &t.rows, p.row)
	for _, sibling := range t.owner.terms {
		if sibling != t && sibling.isExtreme() && sibling.owner == t.owner {
			s.bound(sibling, p, w)
		}
	}
	return true
}

// isExtreme reports whether a term is the MIN or MAX of all the rows of a group.
func (t *term) isExtreme() bool {
	if t == nil || t.op != opReduce || t.function.Meaning != plan.Minimum && t.function.Meaning != plan.Maximum {
		return false
	}
	return t.windowCall() == nil && t.call.Filter == nil && len(t.call.Args) == 1 && totallyOrdered(t.typ)
}

// bound records that a real row of a group lies within one of the group's extremes.
func (s *session) bound(extreme *term, p peer, w *why) {
	value := s.expr(p.host, extreme.call.Args[0])
	beyond := []*term{extreme, value}
	if extreme.function.Meaning == plan.Minimum {
		beyond = []*term{value, extreme}
	}
	w = extreme.cite(ruleOrder, w, nil)
	s.deny(s.condition(opLess, beyond...), true, w)
	if extreme.function.Promises.Has(plan.KeepsNonNull) {
		s.deny(s.condition(opAnd, s.condition(opIsNull, extreme), s.condition(opNot, s.condition(opIsNull, value))), true, w)
	}
}

// sampleShift ties LAG or LEAD to another row or to its default.
func (s *session) sampleShift(t *term) {
	p := s.peerOf(t)
	s.place(&p, t)
	p.row.implies = p.belongs
	// It is not the row's presence, so its being FALSE says nothing.
	found := s.newTerm(opExists, booleanType, p.host)
	found.rows, found.null = p.row, notNull
	value := s.newTerm(opCase, t.typ, t.owner, found, s.expr(p.host, t.call.Args[0]), t.args[2])
	s.merge(t, value, t.cite(ruleSample, t.owner.real, nil))
}
