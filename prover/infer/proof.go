package infer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/plan"
)

// proof reads the steps off a reason. The fallback is the one step of a proof that has no other.
func (w *why) proof(fallback step) Proof {
	var (
		p     Proof
		seen  = map[*why]bool{}
		told  = map[Step]bool{}
		known = map[any]bool{}
		visit func(*why)
	)
	fresh := func(x any) bool {
		was := known[x]
		known[x] = true
		return !was
	}
	visit = func(w *why) {
		if w == nil || seen[w] {
			return
		}
		seen[w] = true
		visit(w.a)
		visit(w.b)
		s := w.step
		if s == nil {
			return
		}
		p.Assumptions |= s.assumes
		if s.premise != nil && fresh(s.premise.Premise) {
			p.Premises = append(p.Premises, s.premise.Premise)
		}
		if s.query != nil && fresh(s.query.home) {
			p.Models = append(p.Models, s.query.home.id)
		}
		if s.rule == nil || s.rule.conclusion == "" || s.relation != nil && s.relation.cte != nil {
			return
		}
		if next := s.export(); !told[next] {
			told[next] = true
			p.Steps = append(p.Steps, next)
		}
	}
	visit(w)
	if len(p.Steps) == 0 || fallback.rule == ruleNotEmpty {
		p.Steps = append(p.Steps, fallback.export())
	}
	return p
}

func (s *step) export() Step {
	result := Step{Rule: s.rule.name, Conclusion: s.rule.conclusion, Because: s.rule.because}
	if s.query != nil {
		result.Place = s.query.place(s.pos)
	}
	if s.premise != nil {
		result.Premise = s.premise.Premise
	}
	if strings.Contains(result.Conclusion, "%s") {
		result.Conclusion = strings.Replace(result.Conclusion, "%s", s.subject(), 1)
	}
	if s.rule == ruleGroupKey && len(s.exprs) > 1 {
		result.Conclusion, result.Because = s.subject()+" are unique together", "groups by them"
	}
	return result
}

func (q *query) place(pos plan.Pos) Place {
	if q.home == nil {
		return Place{Pos: pos}
	}
	return Place{Relation: q.home.id, Batch: q.batch, Pos: pos}
}

func (s *step) subject() string {
	switch {
	case s.premise != nil:
		return s.premise.says
	case s.rule == ruleSameSource:
		return s.relation.name()
	case s.rule == ruleKey:
		return s.relation.describeKey(s.keys)
	case s.relation != nil:
		return s.relation.describe(s.key, fact{null: s.null, dom: s.dom})
	case s.expr != nil:
		return s.query.Format(s.expr)
	case s.call != nil:
		return s.call.Function.Name + "(" + formatAll(s.query, s.call.Args) + ")"
	case len(s.exprs) == 0:
		return "the whole input"
	}
	return formatAll(s.query, s.exprs)
}

func formatAll(q *query, list []*plan.Expr) string {
	parts := make([]string, len(list))
	for i, e := range list {
		parts[i] = q.Format(e)
	}
	return listing(parts)
}

// listing joins words, and cuts a long list short.
func listing(words []string) string {
	const shown = 8
	if len(words) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(words[:shown], ", "), len(words)-shown)
	}
	return strings.Join(words, ", ")
}

func (r *relation) columnNames(keys []key) []string {
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = r.columnName(k)
	}
	return names
}

func (r *relation) describeKey(keys []key) string {
	switch names := r.columnNames(keys); len(names) {
	case 0:
		return r.name() + " has at most one row"
	case 1:
		return r.name() + "." + names[0] + " is unique"
	default:
		return listing(names) + " are unique together in " + r.name()
	}
}

// describe words a fact about a column, or returns "" if it says nothing.
func (r *relation) describe(k key, f fact) string {
	name := r.name() + "." + r.columnName(k)
	switch {
	case f.null == notNull && (f.dom == nil || f.dom == eitherWay):
		return name + " is not null"
	case f.null == isNull:
		return name + " is always null"
	case f.dom == nil || f.dom == eitherWay:
		return ""
	case f.dom.finite():
		values := make([]string, len(f.dom.points))
		for i, point := range f.dom.points {
			values[i] = point.String()
		}
		return name + " takes only the values " + listing(slices.Compact(values))
	}
	var limits []string
	for _, limit := range []struct {
		bound
		open, closed string
	}{{f.dom.lo, "above", "at least"}, {f.dom.hi, "below", "at most"}} {
		if limit.bound == noLower || limit.bound == noUpper {
			continue
		} else if limit.bound.open {
			limit.closed = limit.open
		}
		limits = append(limits, limit.closed+" "+number(limit.at).literal(r.typeOf(k)))
	}
	if len(limits) == 0 {
		return name + " is finite"
	}
	return name + " is " + strings.Join(limits, " and ")
}

func (r *relation) typeOf(k key) *plan.Type {
	if len(r.bodies) == 0 || k.place < 0 || k.field != "" {
		return unknownType
	}
	return &r.bodies[0].query.Columns[r.bodies[0].columns[k.place]].Type
}

func (c constant) String() string {
	switch {
	case c.kind != ordered:
		return "'" + c.text + "'"
	case c.text == "":
		return c.literal(unknownType)
	}
	return c.text
}
