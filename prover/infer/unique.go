package infer

import "github.com/dbtprove/dbtprove/plan"

// several reports whether a reduction's value shows that its group has two rows, or two values.
func (t *term) several() bool {
	meaning := t.function.Meaning
	return (meaning == plan.Count || meaning == plan.RowNumber || meaning == plan.Rank) && t.null == notNull && t.dom.lower().at > 1
}

// atMostOne shows that a reduction covers at most one row, or one value if it is DISTINCT. For a
// sum, only the rows that add something count.
func (s *session) atMostOne(t *term) *why {
	var lost loss
	w := s.suppose(func() *why {
		c := s.newClosure()
		p := s.realPeer(t, nil)
		var values []*term
		if meaning := t.function.Meaning; (meaning == plan.Count || meaning == plan.Sum) && len(t.call.Args) == 1 {
			values = s.exprs(p.host, t.call.Args)
			if s.setNull(values[0], notNull, nil); meaning == plan.Sum {
				s.narrow(values[0], onlyZero.related(greater), nil)
			}
		}
		w := c.settle(p.row)
		if w == nil && t.call.Distinct && len(values) == 1 {
			w = c.agrees(values[0])
		}
		if w == nil {
			lost = c.explain(p.row)
		}
		return w
	})
	assign(s, &s.repeats, lost)
	return w
}

// settle shows that the two rows share the row of a real instance, or cannot exist.
func (c *closure) settle(in *instance) *why {
	for in.same == nil && !c.spent() {
		before, terms := c.progress, c.count
		if !c.propagate() {
			return c.conflict
		}
		c.spread()
		c.visit(in)
		if in.same == nil && c.progress == before && c.count == terms && len(c.queue) == 0 && c.conflict == nil && !c.widen(in) && !c.matchExtremes() {
			break
		}
	}
	return in.same
}

// within settles an instance under a supposition about both rows, which it then forgets.
func (c *closure) within(in *instance, suppose func()) *why {
	c.spread()
	progress := c.progress
	w := c.suppose(func() *why {
		suppose()
		return c.settle(in)
	})
	c.progress = progress
	return w
}

// stale reports whether nothing has been learnt since an instance was last tried.
func (c *closure) stale(in *instance) bool {
	if in.lastSeen == c.progress+1 {
		return true
	}
	assign(c.session, &in.lastSeen, c.progress+1)
	return false
}

// visit applies the rule of each operator, from a real instance down.
func (c *closure) visit(in *instance) {
	if in.same != nil || in.real == nil || c.conflict != nil {
		return
	}
	c.steps--
	if in.op.reads != nil {
		c.visitRead(in)
		return
	}
	switch n := in.op.node.(type) {
	case *plan.Filter, *plan.Project, *plan.Ref:
		c.follow(in, in.input(0), nil)
	case *plan.Subset:
		if n.Bounded && n.Max <= 1 {
			c.markSame(in, in.cite(ruleOneRow, n.Pos))
		}
		c.follow(in, in.input(0), nil)
	case *plan.Window:
		c.visitWindow(in)
	case *plan.Aggregate:
		c.visitAggregate(in, n)
	case *plan.Join:
		c.visitJoin(in, n)
	case *plan.Values, *plan.Union:
		c.visitBranches(in)
	case *plan.Series:
		c.byColumn(in, n.Column, ruleSeries)
	case *plan.Unnest:
		c.byColumn(in, n.Ordinal, ruleOrdinal)
	}
}

// follow visits an input that has one row for each of the instance's.
func (c *closure) follow(in, input *instance, w *why) {
	if c.visit(input); input.same != nil {
		c.markSame(in, both(input.same, w))
	}
}

func (c *closure) byColumn(in *instance, id plan.ColumnID, r *rule) {
	if id == 0 {
		return
	}
	if t := c.column(in.frame, id); c.level(t) > mayDiffer {
		c.markSame(in, in.cite(r, in.op.node.At(), c.whyFixed(t)))
	}
}

// termsOf returns the terms of a list of an instance's expressions, made only once.
func (c *closure) termsOf(in *instance, list []*plan.Expr) []*term {
	terms := make([]*term, len(list))
	for i, e := range list {
		if e.Op == plan.ColumnRef {
			terms[i] = c.column(in.frame, e.Column)
			continue
		}
		if in.made == nil {
			in.made = map[*plan.Expr]**term{}
		}
		if in.made[e] == nil {
			in.made[e] = new(*term)
		}
		if *in.made[e] == nil {
			c.remember(in.made[e], c.expr(in, e))
		}
		terms[i] = *in.made[e]
	}
	return terms
}

func (c *closure) visitAggregate(in *instance, n *plan.Aggregate) {
	if len(n.Keys) == 0 {
		c.markSame(in, in.cite(ruleOneRow, n.Pos))
		return
	}
	keys := make([]*term, len(n.Keys))
	for i, k := range n.Keys {
		keys[i] = c.column(in.frame, k.Column)
	}
	if c.least(keys) > mayDiffer {
		c.markSame(in, in.citeExprs(ruleGroupKey, n.Pos, keyValues(n), c.whyFixed(keys...)))
		return
	}
	c.follow(in, in.input(0), nil)
	// Two groups cannot both take their value from one row.
	for _, t := range in.terms {
		if t != nil && t.op == opReduce && t.owner == in && t.picks() && t.null == notNull && c.level(t) > mayDiffer {
			if c.sample(t); t.rows != nil {
				c.follow(in, t.rows, t.rows.real)
			}
		}
	}
}

// widen unfolds a read whose SQL may say more, in this context, than its relation's keys do.
func (c *closure) widen(in *instance) bool {
	const most = 10
	if in.same != nil || in.real == nil || c.narrowly || c.widened >= most {
		return false
	}
	if in.op.reads == nil {
		for i := range in.op.inputs {
			if c.widen(in.input(i)) {
				return true
			}
		}
		return false
	}
	if len(in.unfolded) == 1 {
		return c.widen(in.unfolded[0].root())
	}
	if !c.unfoldable(in) || len(in.op.reads.bodies) > 1 {
		return false
	}
	fixed, free, constrained := false, false, false
	for _, t := range in.columns {
		if c.level(t) > mayDiffer {
			fixed = true
		} else {
			free = true
		}
		constrained = constrained || t.dom != t.set || t.null == isNull
	}
	if !constrained && (!fixed || !free) {
		return false
	}
	c.widened++
	c.progress++
	c.unfold(in)
	return true
}

// matchExtremes traces each MIN or MAX in use to its row, which may be a
// row that is already there. It reports whether it learnt anything.
func (c *closure) matchExtremes() bool {
	var columns []*term
	terms, sampled := c.count, false
	for i := c.firstTerm; i < terms && !c.narrowly; i++ {
		switch t := c.termAt(i); {
		case t.isExtreme() && t.null == notNull && t.fixed == mayDiffer:
			c.sample(t)
			sampled = sampled || t.rows != nil
		case t.op == opColumn && t.owner.real != nil:
			columns = append(columns, t)
		}
	}
	return c.count > terms || sampled && c.mergeRows(columns)
}
