package infer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dbtprove/dbtprove/plan"
)

// words returns the two halves of a step's sentence.
func (s *step) words() (conclusion, because string) {
	conclusion, because = s.rule.conclusion, s.rule.because
	switch e := s.expr; {
	case s.rule == ruleGroupKey && len(s.exprs) > 1:
		conclusion, because = "%s are unique together", "groups by them"
	case s.rule == ruleRowNumber && len(s.exprs) == 0:
		return "each row has its own number", "numbers them all"
	case s.rule == ruleJoin && e.Op == plan.Equal && s.query.Format(e.Args[0]) == s.query.Format(e.Args[1]):
		return "matching rows have the same " + s.query.Format(e.Args[0]), because
	case s.rule == ruleOrder && s.call != nil && s.call.Function.Meaning == plan.Maximum:
		conclusion, because = "%s is at least each value of its group", "takes the greatest"
	case s.rule == ruleOrder && s.call != nil && s.call.Function.Meaning == plan.Minimum:
		conclusion, because = "%s is at most each value of its group", "takes the least"
	case s.rule == ruleSameSource && s.query.home == nil:
		because = "looks in the table that the row is made from"
	case s.rule == ruleCoalesce:
		because = strings.Replace(because, "%s", s.query.Format(e.Args[len(e.Args)-1]), 1)
	}
	if s.relation == nil && (s.null != maybeNull || s.dom != nil) {
		if says := predicate(fact{null: s.null, dom: s.dom}, s.typ()); says != "" {
			if s.rule == ruleCase {
				because = "gives no other result"
			}
			return s.subject() + says, because
		}
	}
	if before, after, about := strings.Cut(conclusion, "%s"); about {
		conclusion = before + s.subject() + after
	}
	return conclusion, because
}

func (s *step) typ() *plan.Type {
	if s.expr != nil {
		return &s.expr.Type
	}
	return &s.query.Columns[s.column].Type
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
	case s.call != nil && s.call.Function.Meaning == plan.Count && len(s.call.Args) == 0:
		return "count(*)"
	case s.call != nil:
		return s.call.Function.Name + "(" + formatAll(s.query, s.call.Args) + ")"
	case s.column != 0 && s.query.Columns[s.column].Name != "":
		return s.query.Columns[s.column].Name
	case s.expr != nil:
		return s.query.Format(s.expr)
	case len(s.exprs) == 0:
		return "the value"
	}
	return formatAll(s.query, s.exprs)
}

func formatAll(q *query, list []*plan.Expr) string {
	parts := make([]string, len(list))
	for i, e := range list {
		parts[i] = q.Format(e)
	}
	return listing(parts, len(parts))
}

const listedWords = 8

// listing joins the first few of so many words.
func listing(words []string, count int) string {
	if count > listedWords {
		return fmt.Sprintf("%s and %d more", strings.Join(words[:listedWords], ", "), count-listedWords)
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
		return listing(names, len(names)) + " are unique together in " + r.name()
	}
}

// describe words a fact about a column, or returns "" if it says nothing.
func (r *relation) describe(k key, f fact) string {
	if says := predicate(f, r.typeOf(k)); says != "" {
		return r.name() + "." + r.columnName(k) + says
	}
	return ""
}

// predicate words a fact to follow its subject, or returns "" if it says nothing.
func predicate(f fact, t *plan.Type) string {
	switch {
	case f.null == notNull && (f.dom == nil || f.dom == eitherWay):
		return " is not null"
	case f.null == isNull || f.dom == nothing:
		return " is always null"
	case f.dom == nil || f.dom == eitherWay:
		return ""
	case f.dom.finite():
		values := make([]string, min(len(f.dom.points), listedWords))
		for i := range values {
			values[i] = f.dom.points[i].spell(t)
		}
		if len(values) == 1 {
			return " can only be " + values[0]
		}
		return " is one of " + listing(values, len(f.dom.points))
	}
	var limits []string
	limit := func(b bound, open, closed string) {
		if b.open {
			closed = open
		}
		if b != noLower && b != noUpper {
			limits = append(limits, closed+number(b.at).literal(t))
		}
	}
	limit(f.dom.lo, "above ", "at least ")
	limit(f.dom.hi, "below ", "at most ")
	return " is " + cmp.Or(strings.Join(limits, " and "), "finite")
}

func (r *relation) typeOf(k key) *plan.Type {
	if len(r.bodies) == 0 || k.place < 0 || k.field != "" {
		return unknownType
	}
	return &r.bodies[0].query.Columns[r.bodies[0].columns[k.place]].Type
}

func (c constant) spell(t *plan.Type) string {
	if c.kind != ordered {
		return "'" + c.text + "'"
	}
	return cmp.Or(c.text, c.literal(t))
}
