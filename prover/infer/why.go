package infer

import "github.com/dbtprove/dbtprove/plan"

// why is the reason for a fact: a graph of the steps that it rests on. Nil needs no reason. It
// refers to plans but never to terms, so it outlives its session.
type why struct {
	a, b *why
	step *step
	// splits has a bit for each open case split that the fact depends on. A contradiction without a
	// split's bit holds in its other cases too.
	splits   uint64
	premised bool
}

// step is one use of a rule. Its wording is put together only if it ends up in a proof.
type step struct {
	rule     *rule
	query    *query
	pos      plan.Pos
	exprs    []*plan.Expr // what it is about, or else
	expr     *plan.Expr
	call     *plan.Reduction
	relation *relation // with key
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

func (w *why) citesPremise() bool { return w != nil && w.premised }

func both(a, b *why) *why {
	switch {
	case b == nil || a == b:
		return a
	case a == nil || a == evidently:
		return b
	case b == evidently:
		return a
	}
	return &why{a: a, b: b, splits: a.splits | b.splits, premised: a.premised || b.premised}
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
	if w.splits&splits == 0 {
		return w
	}
	return &why{a: w, splits: w.splits &^ splits, premised: w.premised}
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
	cited.why = why{a: reason, step: &cited.step, premised: s.premise != nil}
	if reason != nil {
		cited.splits, cited.premised = reason.splits, cited.premised || reason.premised
	}
	return &cited.why
}

func (in *instance) cite(r *rule, pos plan.Pos, reasons ...*why) *why {
	return in.frame.query.cite(step{rule: r, pos: pos}, all(reasons...))
}

func (in *instance) citeExpr(r *rule, e *plan.Expr, reason *why) *why {
	return in.frame.query.cite(step{rule: r, pos: e.Pos, expr: e}, reason)
}

func (in *instance) citeExprs(r *rule, pos plan.Pos, list []*plan.Expr, reason *why) *why {
	return in.frame.query.cite(step{rule: r, pos: pos, exprs: list}, reason)
}

// cite adds a step about a term, if the SQL spells it.
func (t *term) cite(r *rule, a, b *why) *why {
	switch {
	case t.owner == nil:
	case t.call != nil:
		return t.owner.frame.query.cite(step{rule: r, pos: t.call.Pos, call: t.call}, both(a, b))
	case t.expr != nil:
		return t.owner.citeExpr(r, t.expr, both(a, b))
	case t.op == opChoice && t.owner.op.reads == nil:
		return t.owner.cite(r, t.owner.op.node.At(), a, b)
	case t.op == opCase && t.args[0].op != opVariable && t.owner.op.node != nil:
		if n, join := t.owner.op.node.(*plan.Join); join {
			return t.owner.cite(rulePadding, n.Pos, a, b)
		}
	}
	return both(a, b)
}
