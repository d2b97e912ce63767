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
			if a.tried&b.tried&triedBags == 0 && a.function.Meaning == b.function.Meaning {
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
	sums := a.function.Meaning == plan.Sum
	if sums && !a.typ.Is(*b.typ) {
		return false
	}
	there := s.injects(a, b)
	if there == nil && sums {
		return false
	}
	back, op := s.injects(b, a), opLessOrEqual
	switch {
	case there != nil && back != nil:
		op = opSame
	case sums || there == nil && back == nil:
		return false
	case there == nil:
		a, b = b, a
	}
	w := all(there, back, s.here(a.owner), b.owner.real)
	w = b.cite(ruleBags, a.cite(ruleBags, w, nil), nil)
	if op == opSame {
		s.decide(s.condition(op, a, b), true, w)
	} else {
		s.deny(s.condition(op, a, b), false, w)
	}
	return true
}

// injects shows that each row which a counts or adds has a row of its own that b does.
func (s *session) injects(a, b *term) *why {
	const maxDepth = 32
	return s.attempt(func() *why {
		assign(s, &s.pairing, true)
		c, known := s.newClosure(), len(s.rows)
		from := s.realPeer(a, nil)
		values := s.exprs(from.host, a.call.Args)
		for _, t := range values {
			s.setNull(t, notNull, nil)
		}
		for i := known; s.propagate() && i < len(s.rows) && i < known+maxDepth; i++ {
			if row := s.rows[i]; s.unfoldable(row) && len(row.op.reads.bodies) == 1 {
				s.unfold(row)
			}
		}
		if s.conflict != nil {
			return s.conflict
		}
		to := s.peerOf(b)
		return s.build(to.row, nil, func(w *why) *why {
			return s.suppose(func() *why {
				image := to
				s.place(&image, b)
				for _, t := range s.exprs(image.host, b.call.Args) {
					image.belongs = append(image.belongs, s.condition(opNot, s.condition(opIsNull, t)))
					if b.function.Meaning == plan.Sum {
						image.belongs = append(image.belongs, s.condition(opSame, t, values[0]))
					}
					if b.call.Distinct {
						c.fix(t, agreeEqual, nil)
					}
				}
				belongs := s.entails(s.condition(opAnd, append(image.belongs, s.boolean(true))...))
				if belongs == nil {
					return nil
				}
				if !b.call.Distinct {
					c.identify(to.row)
				}
				if alone := c.settle(from.row); alone != nil {
					return all(w, belongs, alone)
				}
				return nil
			})
		})
	})
}

// identify supposes that two built rows are one, and marks what they were built from as shared.
func (c *closure) identify(in *instance) {
	switch {
	case in.alias != nil:
		c.markSame(in.alias, evidently)
		return
	case in.unfolded != nil:
		c.identify(in.unfolded[0].root())
		return
	}
	var keys []*plan.Expr
	switch n := in.op.node.(type) {
	case *plan.Aggregate:
		keys = keyValues(n)
	case *plan.Filter:
		d, found := in.frame.query.deduplication(in.op, n.Condition)
		if !found {
			c.identify(in.input(0))
			return
		}
		in, keys = in.frame.instance(d.window), d.call.Partition
	default:
		for i := range in.op.inputs {
			// A match that was not built, but only found to exist, may be any of several.
			if input := in.input(i); input.built {
				c.identify(input)
			}
		}
	}
	for _, t := range c.exprs(in, keys) {
		c.fix(t, agreeEqual, nil)
	}
}
