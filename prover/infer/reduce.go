package infer

import "github.com/dbtprove/dbtprove/plan"

// An aggregate or window call is tied to one sample row: any row of its group, or the current row.
// What holds of every row that the call covers then holds of that one.

func (s *session) aggregate(in *instance, n *plan.Aggregate, call *plan.Reduction, typ *plan.Type) *term {
	covered := s.boolean(true)
	if len(n.Keys) == 0 && !in.chosen {
		covered = s.presenceOf(in, in.input(0), nil, false)
	} else if picksRow(n, call, typ) && !in.chosen {
		return s.expr(in, call.Args[0])
	}
	return s.reduction(in, call, covered, typ)
}

// picksRow reports whether a call is the only one of its node that picks a whole row, which may
// then serve as the sample.
func picksRow(n *plan.Aggregate, call *plan.Reduction, typ *plan.Type) bool {
	for i := range n.Calls {
		if c := &n.Calls[i]; c.Function.Meaning == plan.Pick && len(c.Args) > 0 && c.Args[0].Type.Kind == plan.Row {
			return c == call && c.Filter == nil && typ.Kind == plan.Row
		}
	}
	return false
}

func (s *session) window(in *instance, call *plan.WindowCall, typ *plan.Type) *term {
	covered := s.boolean(true)
	if call.Frame == plan.AnyFrame && call.Function.Meaning != plan.RowNumber && call.Function.Meaning != plan.Rank {
		covered = s.newTerm(opVariable, booleanType, in)
	}
	return s.reduction(in, &call.Reduction, covered, typ)
}

func (s *session) reduction(in *instance, call *plan.Reduction, covered *term, typ *plan.Type) *term {
	if call.Filter != nil {
		covered = s.condition(opAnd, covered, s.expr(in, call.Filter))
	}
	t := s.newTerm(opReduce, typ, in, append([]*term{covered}, s.exprs(in, call.Args)...)...)
	t.call, t.function = call, call.Function
	return t
}

// windowCall returns the window of a reduction that has one.
func (t *term) windowCall() *plan.WindowCall {
	if n, ok := t.owner.op.node.(*plan.Window); ok {
		for i := range n.Calls {
			if &n.Calls[i].Reduction == t.call {
				return &n.Calls[i]
			}
		}
	}
	return nil
}

// grouping returns the expressions on which the rows of a reduction's group or partition agree.
func (t *term) grouping() []*plan.Expr {
	if call := t.windowCall(); call != nil {
		return call.Partition
	}
	n, _ := t.owner.op.node.(*plan.Aggregate)
	return keyValues(n)
}

func keyValues(n *plan.Aggregate) []*plan.Expr {
	values := make([]*plan.Expr, len(n.Keys))
	for i, k := range n.Keys {
		values[i] = k.Value
	}
	return values
}

func (s *session) reviseReduction(t *term) {
	covered, args := t.args[0], t.operands()
	s.reviseResult(t)
	switch t.function.Meaning {
	case plan.RowNumber, plan.Rank:
		if t.null != notNull || t.tightens(atLeastOne) {
			s.learn(t, &fact{null: notNull, dom: atLeastOne}, t.cite(ruleRange, nil, nil))
		}
		return
	case plan.Count:
		s.reviseCount(t, covered, args)
		return
	case plan.Shift, plan.Pick, plan.PickAny:
		return
	}
	if t.function.Promises.Has(plan.KeepsNonNull) && covered.is(true) {
		s.reviseNulls(t, args, plan.KeepsNonNull, covered.whyIs())
	}
}

func (s *session) reviseCount(t, covered *term, args []*term) {
	if t.tightens(notBelow0) {
		s.narrow(t, notBelow0, t.cite(ruleCount, nil, nil))
	}
	if len(args) > 1 {
		return
	}
	if t.null == notNull && t.dom.lower().at >= 1 && covered.op == opExists && !covered.is(true) {
		s.decide(covered, true, t.cite(ruleCount, t.whyIs(), nil))
	}
	counts := len(args) == 0 || args[0].null == notNull
	switch none := t.null == notNull && t.dom.upper().at < 1; {
	case covered.is(true) && counts && t.tightens(atLeastOne):
		s.narrow(t, atLeastOne, t.cite(ruleCount, covered.whyIs(), whyNulls(args)))
	case none && counts && !covered.isnt(true):
		s.deny(covered, true, t.cite(ruleCount, t.whyIs(), whyNulls(args)))
	case none && covered.is(true) && len(args) == 1 && args[0].null == maybeNull:
		s.setNull(args[0], isNull, t.cite(ruleCount, t.whyIs(), covered.whyIs()))
	}
}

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

// boundSum bounds a sum or an average by what holds of every row that it covers.
func (s *session) boundSum(t *term) {
	var d *domain
	w := s.suppose(func() *why {
		value := s.expr(s.realPeer(t, nil).host, t.call.Args[0])
		s.explore(value)
		if s.conflict != nil || value.null == isNull {
			d = nothing
			return all(s.conflict, value.whyNull, evidently)
		}
		if !value.typ.Numeric() {
			return nil
		}
		if value.dom.lower().at < 0 && totallyOrdered(value.typ) {
			negative := bounded(noLower, bound{open: true}, false)
			if w := s.impossible(value, func() { s.learn(value, &fact{null: notNull, dom: negative}, nil) }); w != nil {
				s.narrow(value, notBelow0, w)
			}
		}
		d = summed(value.dom, t)
		return both(value.whyDom, evidently)
	})
	if w != nil && t.tightens(d) {
		s.narrow(t, d, t.cite(ruleSum, w, s.here(t.owner)))
	}
}

// counted returns the condition that a count counts a row.
func counted(call *plan.Reduction) *plan.Expr {
	conditions := conjuncts(call.Filter, nil)
	for _, arg := range call.Args {
		conditions = append(conditions, plan.Condition(plan.Not, call.Pos, plan.Condition(plan.IsNull, call.Pos, arg)))
	}
	return plan.Condition(plan.And, call.Pos, conditions...)
}
