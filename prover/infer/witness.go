package infer

import (
	"slices"

	"github.com/dbtprove/dbtprove/plan"
)

// absence is the claim that an operator has no row which passes a condition.
type absence struct {
	rows      *instance
	condition *plan.Expr
	why       *why
	wanted    []*term // what the condition compares the rows with
}

// findMatch refutes an absence by building such a row.
func (s *session) findMatch(a absence) *why {
	return s.attempt(func() *why {
		row := s.another(a.rows)
		return s.build(row, nil, func(w *why) *why {
			for _, t := range s.exprs(row, conjuncts(a.condition, nil)) {
				if !s.propagate() {
					return both(w, s.conflict)
				}
				if !t.is(true) {
					return nil
				}
				w = both(w, t.whyIs())
			}
			return both(w, evidently)
		})
	})
}

// built is called with each row that can be built, and why it exists, until it returns a reason.
type built func(*why) *why

// build makes an instance stand for a row that every evaluation of its operator returns, from rows
// that are known to exist. No term of the instance may exist yet, for until its filters are shown
// to pass, what is known of its rows does not apply.
func (s *session) build(in *instance, w *why, then built) *why {
	if s.steps -= 4; s.spent() {
		return nil
	}
	done := func(w *why) *why {
		assign(s, &in.real, both(w, evidently))
		assign(s, &in.built, true)
		return then(w)
	}
	if in.op.reads != nil {
		return s.buildRead(in, w, done)
	}
	switch n := in.op.node.(type) {
	case *plan.Project, *plan.Window, *plan.Ref:
		return s.build(in.input(0), w, done)
	case *plan.Filter:
		if d, found := in.frame.query.deduplication(in.op, n.Condition); found {
			return s.buildFirstRow(in, d, w, done)
		}
		return s.build(in.input(0), w, s.passing(in, conjuncts(n.Condition, nil), done))
	case *plan.Aggregate:
		if len(n.Keys) == 0 {
			return done(w)
		}
		in.chosen = true
		return s.build(in.input(0), w, done)
	case *plan.Join:
		return s.buildJoin(in, n, w, done)
	case *plan.Values:
		return s.buildBranch(in, len(n.Rows), func(_ int, then built) *why { return then(w) }, done)
	case *plan.Union:
		return s.buildBranch(in, len(n.Branches), func(i int, then built) *why { return s.build(in.input(i), w, then) }, done)
	case *plan.Subset:
		s.noteDropped(in, n.Pos, "it keeps only some rows")
	}
	return nil
}

// passing goes on with a row only if it passes some conditions.
func (s *session) passing(in *instance, conditions []*plan.Expr, then built) built {
	return func(w *why) *why {
		for _, e := range conditions {
			passes := s.entails(s.expr(in, e))
			if passes == nil {
				s.noteDropped(in, e.Pos, "the condition "+in.frame.query.Format(e)+" may leave it out")
				return nil
			}
			w = in.cite(ruleKeepsRows, e.Pos, w, passes)
		}
		return then(w)
	}
}

func (s *session) noteDropped(in *instance, pos plan.Pos, reason string) {
	if q := in.frame.query; s.dropped.code == "" && q.home != nil {
		s.dropped = loss{query: q, pos: pos, code: "dropped-row", reason: "the matching row may be missing: " + reason}
	}
}

// buildRead takes a known row of the relation, or else builds one by its SQL.
func (s *session) buildRead(in *instance, w *why, then built) *why {
	r := in.op.reads
	if !slices.ContainsFunc(s.rows, func(row *instance) bool { return row.op.reads == r }) {
		s.findRow(in)
	}
	for _, row := range s.rows {
		if row.op.reads != r || row.op.self != in.op.self || row.frame.era != in.frame.era || r.steady().rows != nil {
			continue
		}
		if found := s.suppose(func() *why {
			assign(s, &in.alias, row)
			return then(in.citeSource(all(w, row.real, r.steady().why)))
		}); found != nil {
			return found
		}
	}
	if !s.unfoldable(in) || len(r.bodies) > 1 {
		return nil
	}
	return s.suppose(func() *why {
		s.attach(in)
		root := in.unfolded[0].root()
		return s.build(root, root.cite(ruleUnfold, 0, w), then)
	})
}

func (s *session) buildBranch(in *instance, count int, branch func(int, built) *why, then built) *why {
	for i := range count {
		if s.spent() {
			break
		}
		if found := s.suppose(func() *why {
			return branch(i, func(w *why) *why {
				s.selectBranch(s.selectorOf(in, count), i, nil)
				s.steps -= count
				return then(w)
			})
		}); found != nil {
			return found
		}
	}
	return nil
}

func (s *session) buildJoin(in *instance, n *plan.Join, w *why, then built) *why {
	left, right := in.input(0), in.input(1)
	if n.Kind == plan.FullJoin {
		for side, present := range [2]*domain{withLeft, withRight} {
			if found := s.suppose(func() *why {
				return s.build(in.input(side), w, func(w *why) *why {
					s.narrow(s.selectorOf(in, fullJoinCases), present, nil)
					return then(w)
				})
			}); found != nil {
				return found
			}
		}
		return nil
	}
	return s.build(left, w, func(w *why) *why {
		if n.Kind == plan.LeftJoin {
			// The left row is kept whatever it matches. Only pairing rows needs a particular match.
			if found := s.suppose(func() *why { return then(w) }); found != nil || !s.pairing {
				return found
			}
		}
		if n.Nearest {
			return nil
		}
		return s.suppose(func() *why {
			// A foreign key of the left row may tell of the right one.
			var compared []*term
			for _, id := range in.frame.query.outerColumns(right.op, n.On, false) {
				compared = append(compared, s.column(in.frame, id))
			}
			if len(compared) > 0 && n.Kind == plan.InnerJoin {
				s.explore(compared...)
			}
			found := s.build(right, w, s.passing(in, conjuncts(n.On, nil), func(w *why) *why {
				if n.Kind == plan.LeftJoin {
					s.decide(s.matched(in, n), true, w)
				}
				return then(w)
			}))
			if found == nil && n.Kind == plan.InnerJoin {
				s.noteDropped(in, n.Pos, "the inner join may leave it out")
			}
			return found
		})
	})
}

// buildFirstRow shows that a partition has a row, and takes whichever of them comes first.
func (s *session) buildFirstRow(in *instance, d deduplication, w *why, then built) *why {
	window := in.frame.instance(d.window)
	host := s.another(window)
	return s.build(host.input(0), w, func(w *why) *why {
		w = in.citeExprs(ruleKeepsKeys, d.call.Pos, d.call.Partition, w)
		s.realize(in.input(0), w)
		s.decide(s.expr(in, d.first), true, w)
		for _, e := range d.call.Partition {
			s.decide(s.condition(opSame, s.expr(host, e), s.expr(window, e)), true, w)
		}
		return s.passing(in, d.others, then)(w)
	})
}

// withinExtremes goes on with a search knowing that a MIN or MAX bounds some row at hand.
func (p *pass) withinExtremes(roots []*term) *why {
	for _, t := range p.reductions {
		if !t.isExtreme() || t.owner.real == nil || p.shallow || len(p.rows) < 2 || !p.first(t, triedBounds) {
			continue
		}
		w := p.attempt(func() *why {
			other := p.peerOf(t)
			return p.build(other.row, nil, func(w *why) *why {
				return p.aside(func() *why {
					placed := other
					p.place(&placed, t)
					belongs := p.entails(p.condition(opAnd, append(placed.belongs, p.boolean(true))...))
					if belongs == nil {
						return nil
					}
					p.bound(t, placed, all(w, belongs, t.owner.real))
					return p.refute(roots)
				})
			})
		})
		if w != nil {
			return both(w, p.here(t.owner))
		}
	}
	return nil
}
