package infer

import "github.com/dbtprove/dbtprove/plan"

// boundTotals bounds sums, averages and counts of values by what holds of every row under them.
func (p *pass) boundTotals() bool {
	for _, t := range p.reductions {
		meaning := t.function.Meaning
		adds := (meaning == plan.Sum || meaning == plan.Average) && t.typ.Numeric() || meaning == plan.Count && t.call.Distinct
		if adds && t.null != isNull && len(t.call.Args) == 1 && !p.shallow && t.owner.real != nil && p.first(t, triedBounds) {
			p.boundTotal(t)
			p.moved = true
		}
	}
	return p.moved
}

func (s *session) boundTotal(t *term) {
	each, found := s.ofEveryRow(t)
	w := t.cite(ruleSum, each.whyIsnt(), s.here(t.owner))
	switch {
	case !found:
	case t.function.Meaning == plan.Count && each.null == isNull:
		s.narrow(t, onlyZero, w)
	case t.function.Meaning == plan.Count:
		if each.dom.finite() {
			s.narrow(t, between(0, float64(len(each.dom.points))), w)
		}
	case each.null == isNull:
		if !t.function.Promises.Has(plan.NeverNull) {
			s.setNull(t, isNull, w)
		}
	default:
		s.confine(t, summed(each.dom, t), ruleSum, each.whyDom, s.here(t.owner))
		s.compareWithCount(t, each, w)
		if t.function.Meaning == plan.Sum && each.dom.upper().at <= 1 && t.dom.lower().at >= 1 && t.typ.Kind != plan.Float {
			if alone := s.atMostOne(t); alone != nil {
				s.narrow(t, between(noLower.at, 1), both(w, alone))
			}
		}
	}
}

// ofEveryRow returns what holds of a reduction's argument in each row that it covers.
func (s *session) ofEveryRow(t *term) (each fact, found bool) {
	s.attempt(func() *why {
		value := s.expr(s.realPeer(t, nil).host, t.call.Args[0])
		s.explore(value)
		if s.conflict == nil && value.typ.Numeric() && value.dom.lower().at < 0 && totallyOrdered(value.typ) {
			negative := &fact{null: notNull, dom: bounded(noLower, bound{open: true}, false)}
			if w := s.impossible(value, func() { s.learn(value, negative, nil) }); w != nil {
				s.narrow(value, notBelow0, w)
			}
		}
		if each = value.fact; s.conflict != nil {
			each = fact{null: isNull, whyNull: s.conflict}
		}
		found = value.typ.Numeric() || t.function.Meaning == plan.Count
		return nil
	})
	return each, found
}

// compareWithCount relates a sum of ones and zeros to the count of the same group.
func (s *session) compareWithCount(t *term, each fact, w *why) {
	n, grouped := t.owner.op.node.(*plan.Aggregate)
	if !grouped || t.function.Meaning != plan.Sum || t.call.Distinct || t.typ.Kind == plan.Float {
		return
	}
	for _, call := range n.Calls {
		if call.Function.Meaning != plan.Count || len(call.Args) > 0 || call.Filter != nil {
			continue
		}
		count := s.column(t.owner.frame, call.Column)
		if each.dom.upper().at <= 1 {
			s.deny(s.condition(opLess, count, t), true, w)
		}
		if each.dom.lower().at >= 1 && each.null == notNull && t.call.Filter == nil {
			s.deny(s.condition(opLess, t, count), true, both(w, each.whyNull))
		}
	}
}
