package infer

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/dbtprove/dbtprove/plan"
)

// keyColumn is a column on which two rows agree. Rows with a NULL count as agreeing unless notNull
// rules them out, so a key of notNull columns is lax, as dbt's unique is, and any other is strict.
type keyColumn struct {
	key
	notNull bool
}

// keyAnswer says whether some columns are a key of a relation by its SQL.
type keyAnswer struct {
	why    *why
	needed uint64 // the tracers that the proof used
	loss   loss
}

// Each of the first columns of a question is traced by two bits of why.splits, one for its
// agreeing and one for its not being NULL, so that a proof cites only those that it needs.
const tracedColumns = 8

func tracer(column int, notNull bool) uint64 {
	bit := 2 * min(column, tracedColumns-1)
	if notNull {
		bit++
	}
	return 1 << bit
}

func (r *relation) unique(columns []keyColumn) keyAnswer {
	if len(r.load().bodies) == 0 {
		return keyAnswer{}
	}
	var buffer [64]byte
	question := buffer[:0]
	for _, c := range columns {
		question = strconv.AppendInt(question, int64(c.place), 36)
		question = append(append(append(question, 0), c.field...), 0)
		question = strconv.AppendBool(question, c.notNull)
	}
	return r.keys.get(string(question), func() keyAnswer {
		answer := r.uniqueRows(columns)
		if w := answer.why; w != nil {
			s := step{rule: ruleKey, pos: r.bodies[0].root.node.At(), relation: r}
			for i, c := range columns {
				if w.splits&tracer(i, false) != 0 {
					s.keys = append(s.keys, c.key)
				}
			}
			answer.why, answer.needed = r.bodies[0].query.cite(s, w.without(w.splits)), w.splits
		}
		return answer
	})
}

func (r *relation) uniqueRows(columns []keyColumn) keyAnswer {
	first := r.bodies[0]
	switch {
	case len(r.bodies) == 1:
		return r.uniqueIn(first, columns, nil)
	case r.cte != nil:
		return keyAnswer{loss: loss{query: first.query, pos: r.cte.Pos, code: "recursion", reason: "the recursion may repeat rows"}}
	}
	// An old row and a new one cannot agree on the key that rows are replaced by, unless it is NULL.
	lost := keyAnswer{loss: loss{relation: r, code: "incremental", reason: "a later load may add the same key again"}}
	if len(r.Incremental.Key) == 0 {
		return lost
	}
	var w *why
	kept := make([]keyColumn, len(columns))
	for i := range kept {
		kept[i].place = -1
	}
	for _, name := range r.Incremental.Key {
		k := r.keyOf(name, -1)
		i := slices.IndexFunc(columns, func(c keyColumn) bool { return c.key == k })
		if i < 0 || !totallyOrdered(r.typeOf(k)) {
			return lost
		}
		kept[i], w = columns[i], both(w, &why{splits: tracer(i, false)})
		if f := r.derivedFact(k); columns[i].notNull {
			w = both(w, &why{splits: tracer(i, true)})
		} else if w = both(w, f.whyNull); f.null != notNull {
			return lost
		}
	}
	if r.Incremental.Merge { // an update may give two rows with one key the same other columns
		columns = kept
	}
	for _, b := range r.bodies {
		answer := r.uniqueIn(b, columns, &induction{relation: r, unique: columns})
		if w = both(w, answer.why); answer.why == nil {
			return answer
		}
	}
	return keyAnswer{why: first.query.cite(step{rule: ruleReplace, pos: first.root.node.At()}, w)}
}

func (r *relation) uniqueIn(b body, columns []keyColumn, hypothesis *induction) (answer keyAnswer) {
	r.prover.work(nil, func(s *session) {
		s.splits, s.tracers, s.induction = 2*tracedColumns, 2*tracedColumns, hypothesis
		c := s.newClosure()
		root := s.newFrame(b.query, b.root, 0)
		s.realize(root, nil)
		for i, column := range columns {
			t := s.output(b, root.frame, column.key, unknownType)
			c.fix(t, agreeEqual, &why{splits: tracer(i, false)})
			if column.notNull {
				s.setNull(t, notNull, &why{splits: tracer(i, true)})
			}
		}
		if answer.why = c.settle(root); answer.why == nil {
			answer.loss = c.explain(root)
		}
	})
	return answer
}

// agreedColumns lists the columns of a read on which the rows agree, in a fixed order.
func (c *closure) agreedColumns(in *instance) ([]*term, []keyColumn) {
	terms := slices.DeleteFunc(slices.Clone(in.columns), func(t *term) bool { return c.level(t) == mayDiffer })
	slices.SortFunc(terms, func(a, b *term) int {
		return cmp.Or(cmp.Compare(a.key.place, b.key.place), cmp.Compare(a.key.field, b.key.field))
	})
	columns := make([]keyColumn, len(terms))
	for i, t := range terms {
		columns[i] = keyColumn{t.key, t.null == notNull}
	}
	return terms, columns
}

func (c *closure) visitRead(in *instance) {
	if len(in.unfolded) == 1 {
		c.follow(in, in.unfolded[0].root(), in.unfolded[0].root().real)
	}
	if in.same != nil || in.alias != nil || c.stale(in) {
		return
	}
	terms, columns := c.agreedColumns(in)
	answer := keyAnswer{}
	if !in.op.self {
		answer = in.op.reads.unique(columns)
	} else if h := c.induction; h != nil && h.unique != nil && !slices.ContainsFunc(h.unique, func(k keyColumn) bool {
		return k.place >= 0 && !slices.Contains(columns, k) && !slices.Contains(columns, keyColumn{k.key, true})
	}) {
		answer = keyAnswer{why: evidently, needed: ^uint64(0)}
	}
	// The SQL comes first where it needs no premise, and otherwise the nearest premise does.
	if (answer.why == nil || answer.why.citesPremise()) && c.mayUsePremises(in) {
		for i, u := range in.op.reads.premises() {
			if u.counter != 0 && c.admits(in, u) && in.same == nil {
				c.applyKey(in, i, u)
			}
		}
	}
	if w := answer.why; w != nil && in.same == nil && len(c.queue) == 0 {
		for i, t := range terms {
			if answer.needed&tracer(i, false) != 0 {
				w = both(w, c.whyFixed(t))
			}
			if answer.needed&tracer(i, true) != 0 {
				w = both(w, t.whyNull)
			}
		}
		c.markSame(in, w)
	}
}

// applyKey uses a premise that filters on a count: had two rows shared its group, it would have
// returned them.
func (c *closure) applyKey(row *instance, i int, u *premiseUse) {
	if len(u.mentions) > 0 && !slices.ContainsFunc(row.columns, func(t *term) bool { return slices.Contains(u.mentions, t.key) }) {
		return
	}
	a := c.applicationOf(row, i)
	counter := c.column(a.top.frame, u.counter)
	keys := c.termsOf(counter.owner, counter.grouping())
	if !c.propagate() {
		return
	}
	if c.spread(); c.least(keys) == mayDiffer {
		return
	}
	w := c.suppose(func() *why {
		counted := []*term{counter.args[0]}
		for _, arg := range counter.operands() {
			counted = append(counted, c.condition(opNot, c.condition(opIsNull, arg)))
		}
		covered := c.entails(c.condition(opAnd, counted...))
		if covered == nil {
			return nil
		}
		c.learn(counter, &fact{null: notNull, dom: atLeastTwo}, nil)
		if passes := c.entails(a.passes); passes != nil {
			return all(covered, passes, u.why, c.whyFixed(keys...))
		}
		return nil
	})
	if w == nil {
		return
	}
	// What is counted may be values, or groups, rather than the relation's rows.
	var counted []*term
	below := u.path[slices.Index(u.path, counter.owner.op)+1:]
	inner := slices.IndexFunc(below, func(op *operator) bool { _, groups := op.node.(*plan.Aggregate); return groups })
	switch {
	case counter.call.Distinct:
		counted = counter.operands()
	case inner >= 0:
		n, _ := below[inner].node.(*plan.Aggregate)
		counted = c.termsOf(a.top.frame.instance(below[inner]), keyValues(n))
	default:
		c.markSame(row, w)
	}
	for _, t := range counted {
		c.fix(t, agreeEqual, w)
	}
}

// mergeRows finds two real rows of one relation that agree on a key, and so on everything. It
// reports whether it learnt anything.
func (s *session) mergeRows(columns []*term) bool {
	var rows []*instance
	for _, t := range columns {
		if row := t.owner; !row.op.self && !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	terms := s.count
	for i, a := range rows {
		for _, b := range rows[:i] {
			if a.twin == nil && a.op.reads == b.op.reads && a.frame.era == b.frame.era && a.op.reads.steady().rows == nil {
				if w := s.sameRow(a, b); w != nil {
					assign(s, &a.twin, b)
					assign(s, &a.whyTwin, all(w, a.op.reads.steady().why, b.real, s.here(a)))
				}
			}
		}
		if a.twin == nil {
			continue
		}
		for _, t := range slices.Concat(a.columns, a.twin.columns) {
			if a.op.reads.steady().varies(t.key) == nil {
				s.merge(s.read(a, t.key, t.typ), s.read(a.twin, t.key, t.typ), a.whyTwin)
			}
		}
	}
	return s.count > terms
}

func (s *session) sameRow(a, b *instance) *why {
	return s.suppose(func() *why {
		c := s.newClosure()
		c.narrowly = true
		row := s.another(a)
		s.realize(row, nil)
		for _, x := range a.columns {
			i := slices.IndexFunc(b.columns, func(y *term) bool { return y.key == x.key })
			if i < 0 || a.op.reads.steady().varies(x.key) != nil {
				continue
			}
			if w, found := s.interchangeable(x, b.columns[i], nil); found {
				s.decide(s.condition(opSame, s.read(row, x.key, x.typ), x), true, w)
			}
		}
		return c.settle(row)
	})
}

// uniqueAlone reports whether one column is unique by the relation's SQL. It asks only of columns
// that come from a key, a grouping or a numbering, since asking of all would be slow.
func (r *relation) uniqueAlone(k key) bool {
	return k.place >= 0 && len(r.bodies) > 0 && r.isKey.get(k, func() bool {
		b := r.bodies[0]
		return b.query.mayBeKey(b.columns[k.place], k.field) && r.unique([]keyColumn{{k, true}}).why != nil
	})
}

func (q *query) mayBeKey(id plan.ColumnID, field string) bool {
	d := q.definitions[id]
	if d.op == nil || d.op.self {
		return false
	}
	for _, op := range q.operators {
		if n, ok := op.node.(*plan.Window); ok && slices.ContainsFunc(n.Calls, func(c plan.WindowCall) bool {
			return c.Function.Meaning == plan.RowNumber && len(c.Partition) == 1 &&
				c.Partition[0].Column == id && field == "" || c.Column == id && len(c.Partition) == 0
		}) {
			return true
		}
	}
	switch n := d.op.node.(type) {
	case *plan.Scan:
		if d.place >= 0 {
			field = n.Columns[d.place].Name
		}
		return d.op.reads != nil && d.op.reads.hasKey(d.op.reads.keyOf(field, int(d.place)))
	case *plan.Ref:
		if d.op.reads != nil {
			return d.op.reads.hasKey(key{int(d.place), field})
		}
		return q.mayBeKey(n.CTE.Body.Columns[d.place], field)
	case *plan.Project:
		return q.mayComputeKey(n.Definitions[d.place].Value, field)
	case *plan.Aggregate:
		return int(d.place) < len(n.Keys) && (len(n.Keys) == 1 || q.mayComputeKey(n.Keys[d.place].Value, field))
	case *plan.Join:
		return n.Kind == plan.FullJoin && q.mayBeKey(slices.Concat(n.PaddedLeft, n.PaddedRight)[d.place].From, field)
	case *plan.Series, *plan.Values:
		return true
	}
	return false
}

func (q *query) mayComputeKey(e *plan.Expr, field string) bool {
	switch e.Op {
	case plan.ColumnRef:
		return q.mayBeKey(e.Column, field)
	case plan.Field:
		return q.mayComputeKey(e.Args[0], e.Text)
	case plan.Coalesce:
		return q.mayComputeKey(e.Args[0], field)
	case plan.Call:
		i := slices.IndexFunc(e.Args, func(arg *plan.Expr) bool { return arg.Op != plan.Literal })
		return i >= 0 && e.Function.Promises.HasAny(plan.Exact|plan.Injective) && q.mayComputeKey(e.Args[i], field)
	}
	return false
}

func (r *relation) hasKey(k key) bool {
	return slices.ContainsFunc(r.premises(), func(u *premiseUse) bool {
		return u.counter != 0 && len(u.mentions) == 1 && u.mentions[0] == k
	}) || r.uniqueAlone(k)
}
