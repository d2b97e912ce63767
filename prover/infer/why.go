package infer

import "github.com/dbtprove/dbtprove/plan"

// why is the reason for a fact: a graph of the steps that it rests on. Nil needs no reason. It
// refers to plans but never to terms, so it outlives its session.
type why struct {
	a, b *why
	step *step
	// splits has a bit for each open case split that the fact depends on. A contradiction without a
	// split's bit holds in its other cases too.
	splits uint64
	depth  uint32 // the most models that have handed it on, one to the next
	weight weight
}

// weight orders reasons by what they ask of a reader, and of a run.
type weight uint8

const (
	evident weight = iota
	bySQL
	byPremise
)

// step is one use of a rule. Its wording is put together only if it ends up in a proof.
type step struct {
	rule     *rule
	query    *query
	pos      plan.Pos
	exprs    []*plan.Expr // what it is about, or else
	expr     *plan.Expr
	call     *plan.Reduction
	column   plan.ColumnID // that names it
	relation *relation     // with key
	key      key
	keys     []key
	null     nullness
	dom      *domain
	premise  *premiseUse
	assumes  Assumptions
}

var (
	// evidently stands where nil would mean that there is no proof.
	evidently             = &why{}
	assumingJoinTypes     = &why{step: &step{assumes: JoinTypes}}
	assumingSurrogateKeys = &why{step: &step{assumes: SurrogateKeys}}
)

func (w *why) heft() weight {
	if w == nil {
		return evident
	}
	return w.weight
}

func (w *why) citesPremise() bool { return w.heft() == byPremise }

func both(a, b *why) *why {
	switch {
	case b == nil || a == b:
		return a
	case a == nil || a == evidently:
		return b
	case b == evidently:
		return a
	}
	return &why{a: a, b: b, splits: a.splits | b.splits, depth: max(a.depth, b.depth), weight: max(a.weight, b.weight)}
}

func all(reasons ...*why) *why {
	var w *why
	for _, next := range reasons {
		w = both(w, next)
	}
	return w
}

// without returns a reason that no longer depends on some splits, all of whose cases are closed.
func (w *why) without(splits uint64) *why {
	if w == nil || w.splits&splits == 0 {
		return w
	}
	return &why{a: w, splits: w.splits &^ splits, depth: w.depth, weight: w.weight}
}

// here is the reason for a result that may depend on any of the open splits.
func (s *session) here(in *instance) *why {
	open := uint64(1)<<s.splits - uint64(1)<<s.tracers
	if open == 0 {
		return in.real
	}
	return both(in.real, &why{splits: open})
}

// cite adds a step in a model's SQL. What happens within a test's own SQL goes without saying.
func (q *query) cite(s step, reason *why) *why {
	if q.home == nil || q.declares() {
		return reason
	}
	s.query = q
	return s.because(reason)
}

func (s step) because(reason *why) *why {
	cited := &struct {
		why
		step
	}{step: s}
	cited.why = why{a: reason, step: &cited.step, weight: max(bySQL, reason.heft())}
	if s.premise != nil {
		cited.weight = byPremise
	}
	if reason != nil {
		cited.splits, cited.depth = reason.splits, reason.depth
	}
	if s.handsOn() {
		cited.depth++
	}
	return &cited.why
}

func (in *instance) cite(r *rule, pos plan.Pos, reasons ...*why) *why {
	return in.frame.query.cite(step{rule: r, pos: pos}, all(reasons...))
}

// citeSource says that a read finds a row that is at hand. That is worth saying even of a test's own.
func (in *instance) citeSource(reason *why) *why {
	q := in.frame.query
	s := step{rule: ruleSameSource, query: q, pos: in.op.node.At(), relation: in.op.reads}
	if q.role == ofGoal && q.home == nil {
		return s.because(reason)
	}
	return q.cite(s, reason)
}

func (in *instance) citeExpr(r *rule, e *plan.Expr, reason *why) *why {
	return in.frame.query.cite(step{rule: r, pos: e.Pos, expr: e}, reason)
}

func (in *instance) citeExprs(r *rule, pos plan.Pos, list []*plan.Expr, reason *why) *why {
	return in.frame.query.cite(step{rule: r, pos: pos, exprs: list}, reason)
}

// cite adds a step about a term, if the SQL spells it.
func (t *term) cite(r *rule, a, b *why) *why { return t.conclude(r, fact{}, a, b) }

// conclude is cite for a step that shows a fact of the term.
func (t *term) conclude(r *rule, f fact, a, b *why) *why {
	if t.owner == nil || t.owner.op.reads != nil {
		return both(a, b)
	}
	s := step{rule: r, pos: t.owner.op.node.At(), column: t.column, expr: t.expr, call: t.call, null: f.null, dom: f.dom}
	switch {
	case t.call != nil:
		s.pos = t.call.Pos
	case t.expr != nil && (t.op == opCall || t.op >= opCase):
		s.pos = t.expr.Pos
	case t.op != opChoice:
		return both(a, b)
	}
	return t.owner.frame.query.cite(s, both(a, b))
}
