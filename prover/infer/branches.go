package infer

import "github.com/dbtprove/dbtprove/plan"

// CASE, COALESCE and the columns of a union all take the value of one of their arms.

func (t *term) arms() int {
	switch t.op {
	case opCase:
		return len(t.args)/2 + 1
	case opChoice:
		return len(t.args) - 1
	}
	return len(t.args)
}

func (t *term) armIndex(i int) int {
	switch t.op {
	case opCase:
		return min(2*i+1, len(t.args)-1)
	case opChoice:
		return i + 1
	}
	return i
}

func (t *term) arm(i int) *term { return t.args[t.armIndex(i)] }

// armFact is what is known of an arm's value if the arm is taken.
func (t *term) armFact(i int) fact {
	f := t.arm(i).fact
	if t.op == opCoalesce && i < t.arms()-1 && f.null == maybeNull {
		f.null = notNull
	}
	if t.op == opCase && i < t.arms()-1 {
		if test := t.args[2*i]; test.op == opIn && test.args[0] == t.arm(i) && f.null != isNull && f.dom.meet(test.set) != nothing {
			f.null, f.dom = notNull, f.dom.meet(test.set)
		}
	}
	return f
}

// liveArms lists the arms that may be taken, and says why no other is.
func (t *term) liveArms(live []int) ([]int, *why) {
	if t.op == opChoice {
		for _, point := range t.args[0].dom.points {
			live = append(live, int(point.num))
		}
		return live, t.args[0].whyDom
	}
	var w *why
	last := t.arms() - 1
	for i := range last {
		test := t.args[i]
		if t.op == opCase {
			test = t.args[2*i]
		}
		switch {
		case t.op == opCase && test.is(true):
			return append(live, i), both(w, test.whyIs())
		case t.op == opCoalesce && test.null == notNull:
			return append(live, i), both(w, test.whyNull)
		case t.op == opCase && test.isnt(true) || test.null == isNull:
			w = both(w, test.whyIsnt())
		default:
			live = append(live, i)
		}
	}
	return append(live, last), w
}

// fittingArms lists the live arms whose value may be what is known of the whole.
func (t *term) fittingArms(live []int, w *why) ([]int, *why) {
	fitting := live[:0]
	for _, i := range live {
		f := t.armFact(i)
		if clash, found := f.clashes(&t.fact); found {
			w = both(w, clash)
		} else {
			fitting = append(fitting, i)
		}
	}
	return fitting, w
}

// take records that an arm is the one taken.
func (s *session) take(t *term, i int, w *why) {
	if t.op == opChoice {
		s.selectBranch(t.args[0], i, w)
		return
	}
	s.passArms(t, i, w)
	switch {
	case i == t.arms()-1:
	case t.op == opCase:
		s.decide(t.args[2*i], true, w)
	default:
		s.setNull(t.args[i], notNull, w)
	}
}

// passArms records that none of the first n arms of a CASE or COALESCE is taken.
func (s *session) passArms(t *term, n int, w *why) {
	for i := range n {
		if t.op == opCase {
			s.deny(t.args[2*i], true, w)
		} else {
			s.setNull(t.args[i], isNull, w)
		}
	}
}

// padded reports whether a term is a column that an outer join may fill with NULL.
func (t *term) padded() bool {
	if t.op != opCase || t.expr != nil || t.owner == nil {
		return false
	}
	_, join := t.owner.op.node.(*plan.Join)
	return join
}

func (t *term) branchRule() *rule {
	switch t.op {
	case opCoalesce:
		return ruleCoalesce
	case opChoice:
		return ruleUnion
	}
	return ruleCase
}

func (s *session) reviseBranches(t *term) {
	if t.standsFor != nil {
		return
	}
	var buffer [8]int
	live, w := t.liveArms(buffer[:0])
	if len(live) == 1 {
		if t.padded() && live[0] == 0 {
			w = t.owner.cite(rulePadding, t.owner.op.node.At(), w)
		}
		s.equateWith(t, t.arm(live[0]), t.cite(t.branchRule(), w, nil))
		return
	}
	s.steps -= len(live) / 8

	var factBuffer [4]fact
	facts := factBuffer[:0]
	for _, i := range live {
		facts = append(facts, t.armFact(i))
	}
	f := either(facts)
	if f.null != maybeNull && f.null != t.null {
		s.setNull(t, f.null, t.conclude(t.branchRule(), fact{null: f.null}, w, f.whyNull))
	}
	s.confine(t, f.dom, t.branchRule(), w, f.whyDom)

	firstLive, count := live[0], len(live)
	fitting, w := t.fittingArms(live, w)
	if len(fitting) == count {
		return
	}
	w = t.cite(t.branchRule(), w, nil)
	switch {
	case len(fitting) == 0:
		s.contradict(w)
	case len(fitting) == 1:
		s.take(t, fitting[0], w)
	case t.op == opChoice:
		points := make([]constant, len(fitting))
		for i, arm := range fitting {
			points[i] = number(float64(arm))
		}
		s.narrow(t.args[0], listed(points...), w)
	case fitting[0] > firstLive:
		s.passArms(t, fitting[0], w)
	}
}
