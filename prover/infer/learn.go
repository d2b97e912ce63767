package infer

import "github.com/dbtprove/dbtprove/plan"

func (s *session) contradict(w *why) {
	if s.conflict == nil {
		s.conflict = both(w, evidently)
	}
}

// changed schedules all that may learn from a term's new facts.
func (s *session) changed(t *term) {
	if s.closing {
		s.touched = append(s.touched, t)
	}
	s.enqueue(t)
	for user := range s.users(t) {
		s.enqueue(user)
	}
}

// setNull records that a term is, or is not, NULL.
func (s *session) setNull(t *term, n nullness, w *why) {
	switch {
	case t.null == n && w.heft() >= t.whyNull.heft():
	case t.null == n || t.null == maybeNull: // the lighter reason is the better one
		s.save(t)
		t.null, t.whyNull = n, w
		s.changed(t)
	default:
		s.contradict(both(w, t.whyNull))
	}
}

// tightens reports whether a domain says anything new of a term.
func (t *term) tightens(d *domain) bool { return t.null != isNull && t.dom.meet(d) != t.dom }

// narrow records that a term, unless it is NULL, lies in a domain.
func (s *session) narrow(t *term, d *domain, w *why) {
	if t.null == isNull {
		return
	}
	met := t.dom.meet(d)
	if met == t.dom {
		return
	}
	if met != d {
		w = both(w, t.whyDom)
	}
	s.replace(t, met, w)
}

// confine is narrow by a rule, which it cites.
func (s *session) confine(t *term, d *domain, r *rule, a, b *why) {
	if t.tightens(d) {
		s.narrow(t, d, t.conclude(r, fact{dom: d}, a, b))
	}
}

// exclude records that a term equals no point of a domain.
func (s *session) exclude(t *term, points *domain, w *why) {
	if rest := t.dom.without(points, t.whole()); rest != t.dom && t.null != isNull {
		s.replace(t, rest, both(w, t.whyDom))
	}
}

func (s *session) replace(t *term, d *domain, w *why) {
	if t.whole() {
		d = d.whole()
	}
	if d == nothing {
		s.setNull(t, isNull, w)
		return
	}
	if d.finite() || t.narrowed < maxNarrowing {
		s.save(t)
		t.dom, t.whyDom = d, w
		t.narrowed = min(t.narrowed+1, maxNarrowing)
		s.changed(t)
	}
}

// learn records all of a fact, which holds of a term for the further reason w.
func (s *session) learn(t *term, f *fact, w *why) {
	if f.null != maybeNull && (f.null != t.null || max(f.whyNull.heft(), w.heft()) < t.whyNull.heft()) {
		s.setNull(t, f.null, both(f.whyNull, w))
	}
	if t.tightens(f.dom) {
		s.narrow(t, f.dom, both(f.whyDom, w))
	}
}

// decide records that a condition has a truth value.
func (s *session) decide(t *term, b bool, w *why) {
	s.narrow(t, truth(b), w)
	s.setNull(t, notNull, w)
}

// deny records that a condition lacks a truth value.
func (s *session) deny(t *term, b bool, w *why) { s.narrow(t, truth(!b), w) }

// assertion is a condition that the rows of an instance pass, or the selector of their branch.
type assertion struct {
	condition *term
	by        *instance
}

// assert records that a condition is TRUE, and lets the search look into it.
func (s *session) assert(by *instance, t *term, w *why) {
	s.save(t)
	t.asserted = true
	s.asserted = append(s.asserted, assertion{t, by})
	s.decide(t, true, w)
	if t.op == opNot && t.args[0].op == opIsNull {
		t = t.args[0].args[0]
	}
	s.rejectNulls(t, w)
}

// rejectNulls passes "not NULL" down a condition at once, so that a proof gives the condition as
// the reason even where a summary has another.
func (s *session) rejectNulls(t *term, w *why) {
	s.setNull(t, notNull, w)
	if _, exact := s.exactly(t); t.op == opNot || opEqual <= t.op && t.op <= opIn && t.op != opSame || exact && t.function.Promises.Has(plan.Strict) {
		for _, arg := range t.args {
			s.rejectNulls(arg, w)
		}
	}
}
