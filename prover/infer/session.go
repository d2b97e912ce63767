package infer

import (
	"slices"
	"sync"

	"github.com/dbtprove/dbtprove/plan"
)

// Budgets count steps, never time, so that the same input always gives the same answer.
const (
	maxSteps     = 150_000 // terms made, revised or visited for one goal, beyond stepsPerExpr
	stepsPerExpr = 16      // for each expression of each query that it looks into
	maxBuilding  = 8000    // of those, for one attempt to build a row
	maxCases     = 4000    // cases tried for one goal
	maxProbes    = 32      // cases tried for one column of a summary, or one side condition
	maxSplits    = 63      // nested case splits; each has a bit in why.splits
	maxUnfolds   = 96      // models unfolded and premises followed on one branch
	maxNarrowing = 12      // tightenings of one interval, which a < b < a would repeat without end
)

// session is the state of one search: a set of terms and what is known of each. All changes can
// be undone, so trying a case copies nothing.
type session struct {
	prover *Prover
	goal   *Goal // nil while working out a relation's own facts

	chunks [][]term
	count  int // terms in use
	uses   []use
	queue  []*term
	trail  []change
	depth  int // of suppositions

	conflict   *why // set when the facts contradict each other
	asserted   []assertion
	rows       []*instance // reads of relations that stand for real rows
	relational []*term     // terms to revise when an ordering between two terms is learnt
	reordered  bool
	touched    []*term // that have changed, listed only while closing
	closing    bool
	sums       bool // some term is exact arithmetic

	frames, eras, stamps int32
	splits, tracers      int // bits of why.splits in use, and those of them that mark no split
	unfolds, inner       int
	steps, cases         int  // left to spend
	shallow              bool // look at no relation but through its summary
	blind                bool // nor through that
	pairing              bool // rows are being built to be paired with others

	afforded  []*query
	induction *induction
	loss      loss // where the last search ended
	repeats   loss // why rows of a group may be several
	dropped   loss // where a wanted row may be left out
}

// change is one entry of the trail: a term's earlier state, a memo to clear, or anything else.
type change struct {
	term  *term
	state state
	memo  **term
	undo  func()
}

var sessions = sync.Pool{New: func() any { return new(session) }}

// work runs f in a fresh session, whose terms must not outlive the call.
func (p *Prover) work(goal *Goal, f func(*session)) {
	s, _ := sessions.Get().(*session)
	*s = session{
		prover: p, goal: goal, steps: maxSteps, cases: maxCases,
		chunks: s.chunks, uses: s.uses[:0], queue: s.queue[:0], trail: s.trail[:0],
		asserted: s.asserted[:0], rows: s.rows[:0], relational: s.relational[:0], touched: s.touched[:0],
	}
	f(s)
	if len(s.chunks) <= 64 { // a huge session should not pin its memory
		sessions.Put(s)
	}
}

func (s *session) spent() bool { return s.steps <= 0 }

// afford adds to the budget for a query, so that size alone never exhausts it.
func (s *session) afford(q *query) {
	if q.size > 64 && !slices.Contains(s.afforded, q) {
		s.afforded = append(s.afforded, q)
		s.steps += q.size * stepsPerExpr
	}
}

// attempt is suppose with a budget of its own, for a search that could take all there is.
func (s *session) attempt(f func() *why) *why {
	if !s.propagate() {
		return s.conflict
	}
	reserve := max(s.steps-maxBuilding, 0)
	s.steps -= reserve
	w := s.suppose(f)
	s.steps += reserve
	return w
}

// onUndo has f called when the present supposition ends.
func (s *session) onUndo(f func()) {
	if s.depth > 0 {
		s.trail = append(s.trail, change{undo: f})
	}
}

// assign sets a variable until the present supposition ends.
func assign[T any](s *session, variable *T, value T) {
	if s.depth > 0 {
		old := *variable
		s.onUndo(func() { *variable = old })
	}
	*variable = value
}

// save notes a term's state before it changes.
func (s *session) save(t *term) {
	if s.depth > 0 {
		s.trail = append(s.trail, change{term: t, state: t.state})
	}
}

// remember fills an empty memo until the present supposition ends.
func (s *session) remember(memo **term, t *term) *term {
	*memo = t
	if s.depth > 0 {
		s.trail = append(s.trail, change{memo: memo})
	}
	return t
}

// suppose runs f and then forgets all that it added. It returns what f does, a reason or nil; if
// the facts already contradict each other, it returns why without running f.
func (s *session) suppose(f func() *why) *why {
	if !s.propagate() {
		return s.conflict
	}
	count, uses, trail, unfolds := s.count, len(s.uses), len(s.trail), s.unfolds
	asserted, rows, relational, touched := len(s.asserted), len(s.rows), len(s.relational), len(s.touched)
	s.depth++
	result := f()
	s.depth--

	for _, t := range s.queue {
		t.queued = false
	}
	for i := len(s.trail) - 1; i >= trail; i-- {
		switch c := &s.trail[i]; {
		case c.term != nil:
			c.term.state = c.state
		case c.memo != nil:
			*c.memo = nil
		default:
			c.undo()
		}
	}
	for i := s.count - 1; i >= count; i-- {
		if t := s.termAt(i); t.owner != nil {
			t.owner.owned = t.ownedBefore
		}
	}
	for i := len(s.uses) - 1; i >= uses; i-- {
		s.uses[i].operand.lastUse = s.uses[i].previous
	}
	s.count, s.uses, s.trail, s.unfolds = count, s.uses[:uses], s.trail[:trail], unfolds
	s.asserted, s.rows, s.relational, s.touched = s.asserted[:asserted], s.rows[:rows], s.relational[:relational], s.touched[:touched]
	s.queue, s.conflict, s.reordered = s.queue[:0], nil, false
	return result
}

func (s *session) enqueue(t *term) {
	if !t.queued {
		t.queued = true
		s.queue = append(s.queue, t)
	}
}

// propagate revises terms until nothing more follows, and reports whether the facts still agree.
// When the budget is spent it stops early, which only loses facts.
func (s *session) propagate() bool {
	for next := 0; next < len(s.queue) || s.reordered; next++ {
		if next == len(s.queue) {
			s.reordered = false
			for _, t := range s.relational {
				s.enqueue(t)
			}
			if next == len(s.queue) {
				break
			}
		}
		t := s.queue[next]
		t.queued = false
		if s.conflict == nil && !s.spent() {
			s.steps--
			s.revise(t)
		}
	}
	s.queue = s.queue[:0]
	return s.conflict == nil
}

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
