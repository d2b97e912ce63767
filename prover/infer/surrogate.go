package infer

import "github.com/dbtprove/dbtprove/plan"

// A surrogate key is the hash of some values as text, each perhaps with a marker for NULL, and with
// separators between them. The assumption is that this recipe loses nothing. It does not reach into
// the values themselves.

// unhash marks the values from which a surrogate key was made.
func (c *closure) unhash(digest *term, w *why) {
	for _, arg := range digest.args {
		parts := c.joinedParts(c.fixAsText(arg, w), nil)
		for i := 1; i < len(parts); i++ {
			if varies(parts[i-1]) && varies(parts[i]) {
				parts = nil
			}
		}
		for _, part := range parts {
			if t := c.fixAsText(part, w); t.op == opCoalesce && t.typ.Kind == plan.Text && len(t.args) == 2 && !varies(t.args[1]) {
				c.fixAsText(t.args[0], w)
			}
		}
	}
}

// fixAsText marks a term, and the value that it only spells as text. It returns that value.
func (c *closure) fixAsText(t *term, w *why) *term {
	const roomy = 256 // Redshift's text; a shorter type may be meant to cut
	for c.fix(t, agreeEqual, w); t.op == opCall; c.fix(t, agreeEqual, w) {
		spells := t.function.Meaning == plan.Convert && t.typ.Kind == plan.Text && (t.typ.Size == 0 || t.typ.Size >= roomy)
		if _, exact := c.exactly(t); !exact && !spells {
			break
		}
		t = t.args[0]
	}
	return t
}

// joinedParts lists what a text is concatenated from, but for empty literals.
func (c *closure) joinedParts(t *term, parts []*term) []*term {
	if _, exact := c.exactly(t); exact {
		return c.joinedParts(t.args[0], parts)
	}
	if t.op == opLiteral && (t.null == isNull || t.dom.single() && t.dom.points[0].text == "") {
		return parts
	}
	if t.op != opCall || t.function.Meaning != plan.Concatenate {
		return append(parts, t)
	}
	for _, arg := range t.args {
		parts = c.joinedParts(arg, parts)
	}
	return parts
}
