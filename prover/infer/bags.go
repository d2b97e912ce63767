package infer

import (
	"slices"

	"github.com/dbtprove/dbtprove/plan"
)

// pairBags relates counts, or sums, that are taken over the same rows, and reports whether it
// learnt anything. If each row under one has a row of its own under the other, its count is no
// greater; if that holds both ways and paired rows have equal values, the sums are equal.
func (s *session) pairBags(reductions []*term) bool {
	const most = 5
	bags := slices.DeleteFunc(slices.Clone(reductions), func(t *term) bool { return !t.isBag() })
	bags = bags[:min(most, len(bags))]
	if len(bags) < 2 || s.pairing {
		return false
	}
	learnt := false
	for i, a := range bags {
		for _, b := range bags[:i] {
			if a.tried&b.tried&triedBags == 0 {
				learnt = s.relate(a, b) || learnt
			}
		}
	}
	for _, t := range bags {
		s.first(t, triedBags)
	}
	return learnt
}

// isBag reports whether a reduction is a real count, or an exact sum, of a group.
func (t *term) isBag() bool {
	if _, grouped := t.owner.op.node.(*plan.Aggregate); !grouped || t.owner.real == nil || len(t.call.Args) > 1 {
		return false
	}
	return t.function.Meaning == plan.Count ||
		t.function.Meaning == plan.Sum && !t.call.Distinct && (t.typ.Kind == plan.Integer || t.typ.Kind == plan.Decimal)
}

func (s *session) relate(a, b *term) bool {
	counts := a.function.Meaning == plan.Count && b.function.Meaning == plan.Count
	there := s.injects(a, b)
	if there.why == nil && !counts {
		return false
	}
	back, op := s.injects(b, a), opLessOrEqual
	switch {
	case there.why != nil && back.why != nil && there.from == back.to && there.to == back.from:
		op = opEqual
	case !counts || there.why == nil && back.why == nil:
		return false
	case there.why == nil:
		a, b = b, a
	}
	w := all(there.why, back.why, s.here(a.owner), b.owner.real)
	w = b.cite(ruleBags, a.cite(ruleBags, w, nil), nil)
	s.deny(s.condition(op, a, b), false, w)
	sums := a.function.Meaning == plan.Sum && b.function.Meaning == plan.Sum && there.from+there.to == 0
	if sums && a.function.Promises.Has(plan.KeepsNonNull) && b.function.Promises.Has(plan.KeepsNonNull) {
		s.decide(s.condition(opSame, a, b), true, w) // both are NULL if neither has a row
	}
	return true
}

// injection pairs the rows of one bag with rows of another. A total of totals can be taken apart
// to any depth, and two injections make an equality only if they take each bag to the same one.
type injection struct {
	why      *why
	from, to int
}

// part returns the total of a group that a sum's argument stands for, if it does: a sum of sums or
// of counts is taken over the rows of those groups.
func (s *session) part(sum, value *term) (*term, *why) {
	var w *why
	for range maxExpansion {
		if sum.function.Meaning != plan.Sum || value == nil {
			break
		}
		if value.op == opReduce && value.isBag() && !value.call.Distinct && len(value.grouping()) > 0 {
			return value, w
		}
		next, why := s.definition(value)
		value, w = next, both(w, why)
	}
	return nil, nil
}

// addend returns what a bag adds for a row, or nil if it counts it.
func addend(bag *term, args []*term) *term {
	if bag.function.Meaning == plan.Count {
		return nil
	}
	return args[0]
}

// injects shows that each row which a counts or adds has a row of its own for which b does the same.
func (s *session) injects(a, b *term) (result injection) {
	result.why = s.attempt(func() *why {
		assign(s, &s.pairing, true)
		c := s.newClosure()
		rows, value, w := s.element(a)
		if result.from = len(rows) - 1; s.conflict != nil {
			return s.conflict
		}
		to := s.peerOf(b)
		return s.build(to.row, w, func(w *why) *why {
			return s.suppose(func() *why {
				belongs, depth := c.image(b, to, value)
				if w = both(w, belongs); belongs == nil {
					return nil
				}
				for _, row := range rows {
					alone := c.settle(row.row)
					if alone == nil && a.call.Distinct { // one row may stand for each value
						alone = c.agrees(c.expr(row.host, a.call.Args[0]))
					}
					if w = both(w, alone); alone == nil {
						return nil
					}
				}
				result.to = depth
				return w
			})
		})
	})
	return result
}

// element supposes one of the things that a bag counts or adds, traced to its sources.
func (s *session) element(bag *term) (rows []peer, value *term, w *why) {
	const maxDepth = 32
	for traced := len(s.rows); bag != nil && len(rows) < 3; {
		p := s.realPeer(bag, nil)
		args := s.exprs(p.host, bag.call.Args)
		for _, t := range args {
			s.setNull(t, notNull, nil)
		}
		for end := traced + maxDepth; s.propagate() && traced < min(len(s.rows), end); traced++ {
			if row := s.rows[traced]; s.unfoldable(row) && len(row.op.reads.bodies) == 1 {
				s.unfold(row)
			}
		}
		rows, value = append(rows, p), addend(bag, args)
		var why *why
		bag, why = s.part(bag, value)
		w = both(w, why)
	}
	return rows, value, w
}

// image shows that a bag takes a built row, and adds the given value for it or else counts it. It
// marks what two such rows share if they are one.
func (c *closure) image(bag *term, p peer, value *term) (_ *why, depth int) {
	c.place(&p, bag)
	row, args, w := p.row, c.exprs(p.host, bag.call.Args), evidently
	for c.propagate() {
		var groups []*instance
		if !bag.call.Distinct {
			groups = c.identify(row, nil)
		}
		// A total that is itself grouped by, or picked, may stand for several groups but is added once.
		inner, why := c.part(bag, addend(bag, args))
		if inner == nil || !slices.Contains(groups, inner.owner) {
			break
		}
		// A total that may be NULL for all its rows, as on overflow, is not their sum.
		p.belongs = append(p.belongs, inner.args[0], c.condition(opNot, c.condition(opIsNull, inner)))
		bag, row, args, w, depth = inner, inner.owner.input(0), inner.operands(), both(w, why), depth+1
	}
	for _, t := range args {
		p.belongs = append(p.belongs, c.condition(opNot, c.condition(opIsNull, t)))
		if bag.call.Distinct {
			c.fix(t, agreeEqual, nil)
		}
	}
	switch added := addend(bag, args); {
	case (added == nil) != (value == nil):
		return nil, 0
	case added != nil:
		p.belongs = append(p.belongs, c.condition(opSame, added, value))
	}
	if belongs := c.entails(c.condition(opAnd, append(p.belongs, c.boolean(true))...)); belongs != nil {
		return both(w, belongs), depth
	}
	return nil, 0
}

// identify supposes that two built rows are one, and marks what they were built from as shared. It
// lists the groups that such a row is made of.
func (c *closure) identify(in *instance, groups []*instance) []*instance {
	switch {
	case in.alias != nil:
		c.markSame(in.alias, evidently)
		return groups
	case in.unfolded != nil:
		return c.identify(in.unfolded[0].root(), groups)
	}
	var keys []*plan.Expr
	switch n := in.op.node.(type) {
	case *plan.Aggregate:
		keys, groups = keyValues(n), append(groups, in)
	case *plan.Filter:
		d, found := in.frame.query.deduplication(in.op, n.Condition)
		if !found {
			return c.identify(in.input(0), groups)
		}
		in, keys = in.frame.instance(d.window), d.call.Partition
	default:
		for i := range in.op.inputs {
			// A match that was not built, but only found to exist, may be any of several.
			if input := in.input(i); input.built {
				groups = c.identify(input, groups)
			}
		}
	}
	for _, t := range c.exprs(in, keys) {
		c.fix(t, agreeEqual, nil)
	}
	return groups
}
