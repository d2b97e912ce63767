package infer

// cases is a way to split the search: one of them must hold, for the given reason.
type cases struct {
	count int
	enter func(i int, w *why)
	why   *why
}

// splitOn refutes each case of a split in turn.
func (s *session) splitOn(c cases, roots []*term) *why {
	if s.splits == maxSplits {
		s.loss = tooHard
		return nil
	}
	bit := uint64(1) << s.splits
	supposed, closed := &why{splits: bit}, both(c.why, evidently)
	// The last case is the ELSE, or the row without a match, and the likeliest to stay open.
	for i := c.count - 1; i >= 0; i-- {
		s.cases--
		s.splits++
		w := s.suppose(func() *why {
			c.enter(i, supposed)
			return s.refute(roots)
		})
		s.splits--
		if w == nil || w.splits&bit == 0 {
			return w
		}
		closed = both(closed, w.without(bit))
	}
	return closed
}

// casesOf lists the ways in which a term can have its facts.
func (s *session) casesOf(t *term) cases {
	switch t.op {
	case opSelector:
		return s.valuesOf(t)
	case opCase, opCoalesce, opChoice:
		arms, w := t.fittingArms(t.liveArms(nil))
		s.steps -= len(arms) * len(arms) / 16
		return cases{len(arms), func(i int, w *why) { s.take(t, arms[i], w) }, t.cite(t.branchRule(), w, nil)}
	case opAnd, opOr:
		decisive := t.op == opOr
		if t.is(decisive) {
			return cases{len(t.args), func(i int, w *why) { s.decide(t.args[i], decisive, w) }, t.whyIs()}
		}
		return cases{len(t.args), func(i int, w *why) { s.deny(t.args[i], !decisive, w) }, t.whyIsnt()}
	case opReduce:
		return cases{count: 2, enter: func(i int, w *why) {
			if i == 0 {
				s.decide(t.args[0], true, w)
			} else {
				s.deny(t.args[0], true, w)
			}
		}}
	}
	if t.null == maybeNull {
		return cases{count: 2, enter: func(i int, w *why) { s.setNull(t, [2]nullness{notNull, isNull}[i], w) }}
	}
	// Only a NULL operand makes it NULL.
	var promised *why
	if t.op == opCall {
		_, promised = promisesOf(t)
	}
	args := t.operands()
	return cases{len(args), func(i int, w *why) { s.setNull(args[i], isNull, w) }, t.cite(ruleKeepsNonNull, t.whyNull, promised)}
}

// valuesOf lists the few values that a term other than NULL may have.
func (s *session) valuesOf(t *term) cases {
	points := t.dom.points
	for n := t.dom.lo.at; !t.dom.finite() && n <= t.dom.hi.at; n++ {
		points = append(points, number(n))
	}
	return cases{len(points), func(i int, w *why) { s.narrow(t, listed(points[i]), w) }, t.whyIs()}
}
