package infer

import (
	"slices"

	"github.com/dbtprove/dbtprove/plan"
)

func (c *closure) visitJoin(in *instance, n *plan.Join) {
	if n.Kind == plan.FullJoin {
		c.visitFullJoin(in, n)
		return
	}
	left, right := in.input(0), in.input(1)
	c.visit(left)
	switch {
	case left.same != nil && n.Nearest:
		c.markSame(right, left.same)
	case left.same == nil && n.Lateral: // other left rows give other right rows
	case right.real != nil:
		c.visit(right)
	case n.Kind == plan.LeftJoin && right.same == nil:
		c.visitOptional(in, n)
	}
	if left.same != nil && right.same != nil {
		c.markSame(in, in.cite(ruleToOne, n.Pos, left.same, right.same, right.real))
	}
}

// visitOptional handles the right side of a left join. Where both rows have a match or neither
// has, it is enough that two matches are the same row.
func (c *closure) visitOptional(in *instance, n *plan.Join) {
	left, right := in.input(0), in.input(1)
	alike := left.same
	if alike == nil {
		// Then only the padded columns can gain, if any is in use.
		if n.Nearest || !slices.ContainsFunc(in.terms, func(t *term) bool { return t != nil && c.level(t) == mayDiffer }) {
			return
		}
		alike = evidently
		for _, t := range c.termsOf(in, conjuncts(n.On, nil)) {
			w, decided := c.decidedBy(right, t, agreeIdentical)
			if alike = both(alike, w); !decided {
				return
			}
		}
	}
	matched := c.matched(in, n)
	if c.stale(in) {
		return
	}
	if w := c.within(right, func() { c.decide(matched, true, nil) }); w != nil {
		c.markSame(right, both(w, alike))
		c.fix(matched, agreeIdentical, alike)
	}
}

// decidedBy reports whether a term is a function of a side's row and of what both rows agree on.
func (c *closure) decidedBy(side *instance, t *term, need agreement) (*why, bool) {
	c.steps--
	switch _, exact := c.exactly(t); {
	case c.level(t) >= need:
		return c.whyFixed(t), true
	case t.op < opCall || t.op == opCall && !t.repeatable() || c.spent():
		return nil, t.owner != nil && t.owner.frame == side.frame && side.op.holds(t.owner.op)
	case opEqual <= t.op && t.op <= opIsNull:
		need = agreeEqual
	case !exact:
		need = agreeIdentical
	}
	w, _ := c.exactly(t)
	for _, arg := range t.args {
		why, decided := c.decidedBy(side, arg, need)
		if w = both(w, why); !decided {
			return nil, false
		}
	}
	return w, true
}

func (c *closure) visitFullJoin(in *instance, n *plan.Join) {
	selector, left, right := c.selectorOf(in, fullJoinCases), in.input(0), in.input(1)
	c.visit(left)
	c.visit(right)
	if sides, known := selected(selector); known {
		if (sides == rightOnly || left.same != nil) && (sides == leftOnly || right.same != nil) {
			c.markSame(in, all(left.same, right.same, selector.whyDom))
		}
		return
	}
	if c.stale(in) {
		return
	}
	// One row of a side is either matched or not.
	for _, side := range [2]*instance{left, right} {
		if side.real != nil && side.same != nil {
			c.fix(selector, agreeIdentical, both(side.same, side.real))
		}
	}
	if c.level(selector) == mayDiffer {
		w := c.mergedKeys(in, n, selector)
		if w == nil {
			return
		}
		c.fix(selector, agreeIdentical, in.cite(ruleFullJoin, n.Pos, w))
	}
	w := both(c.whyFixed(selector), selector.whyDom)
	for _, sides := range selector.dom.points {
		same := c.within(in, func() { c.narrow(selector, listed(sides), nil) })
		if w = both(w, same); same == nil {
			return
		}
	}
	c.markSame(in, w)
}

// mergedKeys shows that the rows agree on the very values that a full join compares, whichever
// side they come from. A left row and a right row with those values would have matched, so the two
// rows have the same sides.
func (c *closure) mergedKeys(in *instance, n *plan.Join, selector *term) *why {
	w := evidently
	for _, e := range conjuncts(n.On, nil) {
		if e.Op != plan.Equal && e.Op != plan.Same || e.Op == plan.Equal && !totallyOrdered(&e.Args[0].Type) {
			return nil
		}
		operands := slices.Clone(e.Args)
		onlyOf := func(side int, e *plan.Expr) bool {
			return e.Steady() && len(in.frame.query.outerColumns(in.op.inputs[side], e, false)) == 0
		}
		if !onlyOf(0, operands[0]) {
			slices.Reverse(operands)
		}
		if !onlyOf(0, operands[0]) || !onlyOf(1, operands[1]) {
			return nil
		}
		merged := c.findMerged(selector, c.termsOf(in, operands), e.Op == plan.Same)
		if w = both(w, merged); merged == nil {
			return nil
		}
	}
	return w
}

// findMerged looks for a value that the rows agree on and that equals the operand of each side
// that is there.
func (c *closure) findMerged(selector *term, operands []*term, nullSafe bool) *why {
	for i := c.firstTerm; i < c.count; i++ {
		t := c.termAt(i)
		if t.op != opCoalesce && t.op != opCase || t.fixed == mayDiffer || t.null != notNull && !nullSafe {
			continue
		}
		w := both(t.whyFixed, t.whyNull)
		for _, sides := range selector.dom.points {
			equal := c.suppose(func() *why {
				c.narrow(selector, listed(sides), nil)
				operand := operands[0]
				if sides.num == rightOnly {
					operand = operands[1]
				}
				return c.entails(c.condition(opSame, t, operand))
			})
			if w = both(w, equal); equal == nil {
				w = nil
				break
			}
		}
		if w != nil {
			return both(w, selector.whyDom)
		}
	}
	return nil
}
