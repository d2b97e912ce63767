package infer

import (
	"slices"

	"github.com/dbtprove/dbtprove/plan"
)

// branch is one branch of a union or row of a list, with what it gives the agreed columns.
type branch struct {
	index int
	facts []fact
}

// visitBranches shows that the two rows come from one branch, and are one row of it.
func (c *closure) visitBranches(in *instance) {
	count := len(in.op.inputs)
	n, listed := in.op.node.(*plan.Values)
	if listed {
		if count = len(n.Rows); count == 1 {
			c.markSame(in, in.cite(ruleOneRow, n.Pos))
			return
		}
	}
	selector := c.selectorOf(in, count)
	if i, known := selected(selector); known && listed {
		c.markSame(in, selector.whyDom)
		return
	} else if known {
		c.follow(in, in.input(i), selector.whyDom)
		return
	}
	if c.stale(in) {
		return
	}
	var columns []*term
	for t := range c.users(selector) {
		if t.op == opChoice {
			columns = append(columns, t)
		}
	}
	agreed := slices.DeleteFunc(slices.Clone(columns), func(t *term) bool { return t.fixed == mayDiffer })
	if len(agreed) == 0 {
		return
	}

	w := both(selector.whyDom, c.whyFixed(agreed...))
	var branches []branch
	for _, point := range selector.dom.points {
		b := branch{index: int(point.num), facts: make([]fact, len(agreed))}
		note := func() {
			for i, t := range agreed {
				b.facts[i] = t.arm(b.index).fact
			}
		}
		if listed {
			note()
			branches = append(branches, b)
			continue
		}
		same := c.within(in.input(b.index), func() {
			if c.selectBranch(selector, b.index, nil); c.propagate() {
				note()
				branches = append(branches, b)
			}
		})
		if w = both(w, same); same == nil {
			return
		}
	}
	if apart := c.disjoint(in, branches, columns); apart != nil {
		c.markSame(in, in.cite(ruleDisjoint, in.op.node.At(), w, apart))
	}
}

// disjoint shows that no two branches give rows that agree.
func (c *closure) disjoint(in *instance, branches []branch, columns []*term) *why {
	groups, w := [][]branch{branches}, evidently
	for i := 0; len(branches) > 0 && i < len(branches[0].facts); i++ {
		var finer [][]branch
		for _, group := range groups {
			parts, why := splitByConstant(group, i)
			finer, w = append(finer, parts...), both(w, why)
		}
		groups = finer
	}
	for _, group := range groups {
		for i, a := range group {
			for _, b := range group[:i] {
				apart := c.apart(in, a, b, columns)
				if w = both(w, apart); apart == nil || c.spent() {
					return nil
				}
			}
		}
	}
	return w
}

// splitByConstant parts branches by the literal that each gives a column, which spares comparing
// them in pairs. It leaves out parts of one.
func splitByConstant(group []branch, column int) ([][]branch, *why) {
	var (
		parts [][]branch
		w     *why
	)
	index := map[constant]int{}
	for _, b := range group {
		f := b.facts[column]
		if f.null != notNull || !f.dom.single() || f.dom.points[0].kind != group[0].facts[column].dom.points[0].kind {
			return [][]branch{group}, nil
		}
		identity := f.dom.points[0].identity()
		if _, seen := index[identity]; !seen {
			index[identity], parts = len(parts), append(parts, nil)
		}
		parts[index[identity]], w = append(parts[index[identity]], b), both(w, f.whyIs())
	}
	return slices.DeleteFunc(parts, func(part []branch) bool { return len(part) == 1 }), w
}

// apart refutes that a row of one branch agrees with a row of another. Each branch has terms of
// its own, so both rows can be real at once.
func (c *closure) apart(in *instance, a, b branch, columns []*term) *why {
	c.steps--
	for i := range a.facts {
		if w, found := a.facts[i].clashes(&b.facts[i]); found {
			return both(w, evidently)
		}
	}
	if len(in.op.inputs) == 0 {
		return nil
	}
	return c.aside(func() *why {
		first := len(c.asserted)
		c.realize(in.input(a.index), nil)
		c.realize(in.input(b.index), nil)
		for _, t := range columns {
			c.learn(t.arm(a.index), &t.fact, nil)
			c.learn(t.arm(b.index), &t.fact, nil)
			if t.fixed > mayDiffer {
				c.assert(in, c.condition(opSame, t.arm(a.index), t.arm(b.index)), nil)
			}
		}
		var roots []*term
		for _, a := range c.asserted[first:] {
			roots = append(roots, a.condition)
		}
		return c.refute(roots)
	})
}
