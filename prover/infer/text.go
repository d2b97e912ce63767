package infer

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/plan"
)

// unjoin marks the parts of a concatenation that can be read back from it. ('a-', 'b') and
// ('a', '-b') give one text, so a part is known only if the character next to it cannot be in it.
func (c *closure) unjoin(t *term) {
	parts := c.flatten(t, nil)
	if t.null != notNull || slices.ContainsFunc(parts, func(p *term) bool {
		return p.null != notNull || p.typ.Kind != plan.Text || !p.typ.Has(plan.Faithful)
	}) {
		return
	}
	w := all(t.whyFixed, whyNulls(parts))
	for _, fromLeft := range [2]bool{true, false} {
		for len(parts) > 0 {
			part := parts[0]
			if c.level(part) == mayDiffer && len(parts) > 1 {
				ends, found := c.endsBefore(part, parts[1], fromLeft)
				if !found {
					break
				}
				w = both(w, ends)
			}
			if c.level(part) == mayDiffer {
				c.fix(part, agreeEqual, t.cite(ruleSeparated, w, nil))
			} else {
				w = both(w, c.whyFixed(part))
			}
			parts = parts[1:]
		}
		slices.Reverse(parts)
	}
}

func (c *closure) flatten(t *term, parts []*term) []*term {
	const most = 64
	if t.op != opCall || t.function.Meaning != plan.Concatenate || !t.typ.Has(plan.Faithful) || len(parts) > most {
		return append(parts, t)
	}
	for _, arg := range t.args {
		parts = c.flatten(arg, parts)
	}
	return parts
}

// endsBefore reports whether, reading in one direction, a part must end where a literal begins.
func (c *closure) endsBefore(part, next *term, fromLeft bool) (*why, bool) {
	if next.op != opLiteral || !next.dom.single() || next.dom.points[0].text == "" {
		return nil, false
	}
	separator := next.dom.points[0].text[:1]
	if text := next.dom.points[0].text; !fromLeft {
		separator = text[len(text)-1:]
	}
	if part.dom.finite() {
		return part.whyDom, !slices.ContainsFunc(part.dom.points, func(p constant) bool {
			return p.kind != exact || strings.Contains(p.text, separator)
		})
	}
	if part.op != opCall || part.function.Meaning != plan.Convert || len(part.args) != 1 ||
		!part.function.Promises.Has(plan.Injective) || strings.ContainsAny(separator, "0123456789") {
		return nil, false
	}
	// A number is digits, and a date is three runs of them or a word, perhaps with " BC" after it.
	// Either may begin with a sign.
	const year1 = -62135596800
	value, least := part.args[0], 0.0
	switch {
	case value.typ.Kind == plan.Date && !strings.ContainsAny(separator, " +"):
		least = year1
	case !value.whole() || !value.typ.Has(plan.Faithful|plan.Finite):
		return nil, false
	}
	if fromLeft || separator != "-" {
		return nil, true
	}
	return value.whyDom, value.dom.lower().at >= least
}

// prefix returns the literal that a text starts with, and whether that is all of it.
func (s *session) prefix(t *term) (text string, whole bool, w *why) {
	whole = true
	for range maxExpansion {
		if t.typ.Kind != plan.Text || !t.typ.Has(plan.Faithful) {
			break
		}
		if t.op == opLiteral && t.dom.single() {
			return t.dom.points[0].text, whole, w
		}
		if next, why := s.definition(t); next != nil {
			t, w = next, both(w, why)
		} else if t.op == opCall && t.function.Meaning == plan.Concatenate && len(t.args) > 0 &&
			(t.args[0].null == notNull || t.function.Promises.Has(plan.Strict)) {
			t, whole, w = t.args[0], false, both(w, t.args[0].whyNull)
		} else {
			break
		}
	}
	return "", false, nil
}

// startApart reports whether two texts are unequal for how they start.
func (s *session) startApart(a, b *term) (*why, bool) {
	if a.typ.Kind != plan.Text {
		return nil, false
	}
	x, allOfX, whyX := s.prefix(a)
	if x == "" && !allOfX {
		return nil, false
	}
	y, allOfY, whyY := s.prefix(b)
	if !allOfY && strings.HasPrefix(x, y) || !allOfX && strings.HasPrefix(y, x) || x == y {
		return nil, false
	}
	return both(whyX, whyY), true
}
