package infer

import (
	"math"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/plan"
)

// exactly reports whether a term is its argument under another type or spelling.
func (s *session) exactly(t *term) (*why, bool) {
	switch {
	case t.op != opCall:
		return nil, false
	case t.function == groupValue || t.function.Promises.Has(plan.Exact):
		return nil, true
	case t.function.Promises.Has(plan.ExactIfSameType) && s.prover.assume&JoinTypes != 0:
		return assumingJoinTypes, true
	}
	return nil, false
}

// promisesOf returns what a call promises about NULL, given what is known of its arguments.
func promisesOf(t *term) (plan.Promises, *why) {
	promises, args := t.function.Promises, t.operands()
	switch {
	case promises.Has(plan.Exact):
		return promises | total, nil
	case promises.Has(plan.KeepsNonNull) || len(args) == 0:
	case promises.Has(plan.KeepsNonNullUnlessZero):
		if last := args[len(args)-1]; last.typ.Numeric() && last.dom.against(onlyZero)&equal == 0 {
			return promises | plan.KeepsNonNull, last.whyDom
		}
	case promises.Has(plan.KeepsNonNullIfFinite):
		if allTame(args) {
			return promises | plan.KeepsNonNull, whyDomains(args)
		}
	}
	return promises, nil
}

// allTame reports whether no term can be infinite or NaN.
func allTame(terms []*term) bool {
	return !slices.ContainsFunc(terms, func(t *term) bool {
		return !t.typ.Has(plan.Finite) && (t.dom == nil || !t.dom.tame) && t.typ.Kind != plan.Text && !isInterval(t)
	})
}

// isInterval reports whether a term is a finite interval, written out, that is not negative.
func isInterval(t *term) bool {
	return t.op == opLiteral && t.typ.Kind == plan.Interval && t.expr != nil && t.expr.Text != "" &&
		'0' <= t.expr.Text[0] && t.expr.Text[0] <= '9' && !strings.Contains(t.expr.Text, "-") && !strings.Contains(strings.ToLower(t.expr.Text), "ago")
}

func (s *session) reviseCall(t *term) {
	if w, exact := s.exactly(t); exact {
		// A float's literals stand for other numbers at another precision.
		if arg := t.args[0]; arg.typ.Kind == plan.Float && *arg.typ != *t.typ {
			s.reviseNulls(t, t.args, total, w)
		} else {
			s.equate(t, arg, w)
		}
		return
	}
	s.sums = s.sums || !s.shallow && t.unrounded()
	s.reviseResult(t)
	promises, w := promisesOf(t)
	s.reviseNulls(t, t.operands(), promises, w)
	if t.null == isNull {
		return
	}
	if d := mapped(t); d != nil {
		s.confine(t, d, ruleMap, t.args[0].whyDom, nil)
	}
	if d, w := s.computed(t); t.tightens(d) {
		s.confine(t, d, ruleArithmetic, whyDomains(t.args), w)
	}
}

// reviseResult applies what a function promises whatever its arguments.
func (s *session) reviseResult(t *term) {
	if t.function.Promises.Has(plan.NeverNull) && t.null != notNull {
		s.setNull(t, notNull, t.conclude(ruleNeverNull, fact{null: notNull}, nil, nil))
	}
	if r := t.function.Range; r != nil && (t.dom.lower().at < r.Min || t.dom.upper().at > r.Max) {
		s.confine(t, between(r.Min, r.Max), ruleRange, nil, nil)
	}
}

// mapped computes a call on each value that its one argument may take.
func mapped(t *term) *domain {
	if t.function.Map == nil || len(t.args) != 1 || !t.args[0].dom.finite() {
		return nil
	}
	arg := t.args[0]
	// Without strictness a NULL argument has a result of its own.
	if !arg.typ.Has(plan.Faithful) || arg.null != notNull && !t.function.Promises.Has(plan.Strict) {
		return nil
	}
	points := make([]constant, len(arg.dom.points))
	for i, point := range arg.dom.points {
		if point.kind != exact && (point.kind != ordered || arg.typ.Kind != plan.Integer && arg.typ.Kind != plan.Boolean) {
			return nil
		}
		text, computed := t.function.Map(point.literal(arg.typ))
		c, parsed := parseConstant(text, t.typ)
		if !computed || !parsed {
			return nil
		}
		points[i] = c
	}
	return listed(points...)
}

// computed bounds the result of a call by its meaning.
func (s *session) computed(t *term) (*domain, *why) {
	args, meaning := t.operands(), t.function.Meaning
	temporal := t.typ.Kind == plan.Date || t.typ.Kind == plan.Timestamp || t.typ.Kind == plan.Interval
	switch {
	case len(args) == 0 && len(t.args) == 1 && temporal: // the clock
		return anyTame, nil
	case meaning == plan.Unexplained || len(args) == 0:
		return nil, nil
	case meaning == plan.Greatest || meaning == plan.Least:
		return extreme(t, args)
	case !t.function.Promises.Has(plan.Strict):
		return nil, nil
	case meaning == plan.Elapsed && len(args) >= 2:
		return s.elapsed(t, args[len(args)-2], args[len(args)-1])
	case meaning == plan.Subtract && t.typ.Numeric() && len(args) == 2 && !args[0].typ.Numeric():
		return s.elapsed(t, args[1], args[0])
	case meaning == plan.Convert && t.typ.Kind == plan.Date && args[0].typ.Kind == plan.Timestamp && args[0].typ.Name == "":
		const day = 24 * 60 * 60
		d := args[0].dom
		return bounded(bound{at: math.Floor(d.lower().at/day) * day}, d.upper(), allTame(args)), nil
	case temporal:
		// Text may spell 'infinity', but of Truncate it only names the period.
		spelled := meaning != plan.Truncate && slices.ContainsFunc(args, func(a *term) bool { return a.typ.Kind == plan.Text })
		if meaning != plan.Divide && !spelled && args[len(args)-1].typ.Kind != plan.Text && allTame(args) {
			return anyTame, nil
		}
	case t.typ.Numeric() && !slices.ContainsFunc(args, func(a *term) bool { return !a.typ.Numeric() }):
		return s.arithmetic(t, args)
	}
	return nil, nil
}

// extreme bounds GREATEST or LEAST.
func extreme(t *term, args []*term) (*domain, *why) {
	facts := make([]fact, len(args))
	for i, arg := range args {
		facts[i] = arg.fact
	}
	f := either(facts)
	if f.null == isNull || !totallyOrdered(t.typ) {
		return f.dom, f.whyDom
	}
	side := greater | equal
	if t.function.Meaning == plan.Least {
		side = less | equal
	}
	for _, arg := range args {
		if arg.null != notNull && !t.function.Promises.Has(plan.Strict) {
			continue
		}
		if met := f.dom.meet(arg.dom.related(side)); met != f.dom && met != nothing {
			f.dom, f.whyDom = met, both(f.whyDom, arg.whyNull)
		}
	}
	return f.dom, f.whyDom
}
