package infer

import "github.com/dbtprove/dbtprove/plan"

// revise passes facts between a term and its arguments, in both directions.
func (s *session) revise(t *term) {
	if t.recheck {
		t.recheck = false
		s.mergeTwin(t)
	}
	switch t.op {
	case opLink:
		s.equate(t.args[0], t.args[1], t.whyDom)
	case opSelector:
		s.reviseSelector(t)
	case opExists:
		s.reviseExists(t)
	case opReduce:
		s.reviseReduction(t)
	case opCall:
		s.reviseCall(t)
	case opEqual, opLess, opLessOrEqual:
		s.reviseComparison(t)
	case opSame:
		s.reviseSame(t)
	case opIn:
		s.reviseIn(t)
	case opIsNull:
		s.reviseIsNull(t)
	case opNot:
		s.reviseNot(t)
	case opAnd, opOr:
		s.reviseJunction(t)
	case opCase, opCoalesce, opChoice:
		s.reviseBranches(t)
	}
}

// equate shares the facts of two terms that are both NULL, or equal.
func (s *session) equate(a, b *term, w *why) {
	s.learn(a, &b.fact, w)
	s.learn(b, &a.fact, w)
}

// reviseNulls applies what a function promises about NULL.
func (s *session) reviseNulls(t *term, args []*term, promises plan.Promises, w *why) {
	var open *term
	nulls, opens := 0, 0
	for _, arg := range args {
		switch arg.null {
		case isNull:
			nulls++
			if promises.Has(plan.Strict) && t.null != isNull {
				s.setNull(t, isNull, t.cite(ruleStrict, arg.whyNull, w))
			}
		case maybeNull:
			open, opens = arg, opens+1
			if promises.Has(plan.Strict) && t.null == notNull {
				s.setNull(arg, notNull, t.cite(ruleStrict, t.whyNull, w))
			} else if promises.Has(plan.SkipsNulls) && t.null == isNull {
				s.setNull(arg, isNull, t.cite(ruleSkipsNulls, t.whyNull, w))
			}
		case notNull:
			if promises.Has(plan.SkipsNulls) && t.null != notNull {
				s.setNull(t, notNull, t.conclude(ruleSkipsNulls, fact{null: notNull}, arg.whyNull, w))
			}
		}
	}
	if !promises.Has(plan.KeepsNonNull) || nulls > 0 {
		return
	}
	if opens == 0 && t.null != notNull {
		s.setNull(t, notNull, t.conclude(ruleKeepsNonNull, fact{null: notNull}, whyNulls(args), w))
	} else if opens == 1 && t.null == isNull {
		s.setNull(open, isNull, t.cite(ruleKeepsNonNull, both(whyNulls(args), t.whyNull), w))
	}
}

func whyNulls(terms []*term) *why {
	var w *why
	for _, t := range terms {
		w = both(w, t.whyNull)
	}
	return w
}

func whyDomains(terms []*term) *why {
	var w *why
	for _, t := range terms {
		w = both(w, t.whyDom)
	}
	return w
}

const total = plan.Strict | plan.KeepsNonNull

func (s *session) reviseIsNull(t *term) {
	arg := t.args[0]
	s.setNull(t, notNull, nil)
	if arg.null != maybeNull {
		s.narrow(t, truth(arg.null == isNull), arg.whyNull)
	} else if t.is(true) {
		s.setNull(arg, isNull, t.whyDom)
	} else if t.is(false) {
		s.setNull(arg, notNull, t.whyDom)
	}
}

func (s *session) reviseNot(t *term) {
	for _, pair := range [2][2]*term{{t, t.args[0]}, {t.args[0], t}} {
		from, to := pair[0], pair[1]
		if from.null != maybeNull {
			s.setNull(to, from.null, from.whyNull)
		}
		for _, b := range [2]bool{false, true} {
			if from.isnt(b) {
				s.deny(to, !b, from.whyIsnt())
			}
		}
	}
}

// reviseJunction handles AND and OR alike. One argument with the decisive value, FALSE for AND and
// TRUE for OR, gives it to the whole; the whole has the other value only if all arguments do.
func (s *session) reviseJunction(t *term) {
	decisive := t.op == opOr
	s.steps -= len(t.args) / 8
	var undenied, undecided *term // an argument that may be decisive, and one that may not be neutral
	undenieds, undecideds := 0, 0
	for _, arg := range t.args {
		switch {
		case arg.is(decisive) && !t.is(decisive):
			s.decide(t, decisive, arg.whyIs())
		case arg.isnt(!decisive) && !t.isnt(!decisive):
			s.deny(t, !decisive, arg.whyIsnt())
		}
		if t.is(!decisive) && !arg.is(!decisive) {
			s.decide(arg, !decisive, t.whyIs())
		} else if t.isnt(decisive) {
			s.deny(arg, decisive, t.whyIsnt())
		}
		if !arg.isnt(decisive) {
			undenied, undenieds = arg, undenieds+1
		}
		if !arg.is(!decisive) {
			undecided, undecideds = arg, undecideds+1
		}
	}
	switch {
	case undenieds == 0 && !t.isnt(decisive):
		s.deny(t, decisive, whyNotDecisive(t))
	case undenieds == 1 && t.is(decisive) && !undenied.is(decisive):
		s.decide(undenied, decisive, both(t.whyIs(), whyNotDecisive(t)))
	}
	if undecideds == 1 && t.isnt(!decisive) && !undecided.isnt(!decisive) {
		s.deny(undecided, !decisive, both(t.whyIsnt(), whyNeutral(t)))
	}
	s.reviseNulls(t, t.args, plan.KeepsNonNull, nil)
}

// whyNotDecisive gathers the reasons of the arguments that lack the decisive value.
func whyNotDecisive(t *term) *why {
	var w *why
	for _, arg := range t.args {
		if arg.isnt(t.op == opOr) {
			w = both(w, arg.whyIsnt())
		}
	}
	return w
}

// whyNeutral gathers the reasons of the arguments that have the other value.
func whyNeutral(t *term) *why {
	var w *why
	for _, arg := range t.args {
		if arg.is(t.op == opAnd) {
			w = both(w, arg.whyIs())
		}
	}
	return w
}
