package infer

import "github.com/dbtprove/dbtprove/plan"

// column returns the term for a column in a frame.
func (s *session) column(f *frame, id plan.ColumnID) *term {
	d, typ := f.query.definitions[id], &f.query.Columns[id].Type
	for f != nil && !f.top.holds(d.op) {
		f = f.outer
	}
	if f == nil { // an outer column of a shared CTE
		return s.newTerm(opVariable, typ, nil)
	}
	in := f.instance(d.op)
	if in.terms == nil {
		in.terms = s.termSlab.Take(int(d.op.width) + 1)
	}
	if t := in.terms[d.place+1]; t != nil {
		return t
	}
	t := s.define(in, int(d.place), typ)
	if t.owner == in && t.column == 0 {
		t.column = id
	}
	return s.remember(&in.terms[d.place+1], t)
}

// define makes the term for the column that an operator defines in a place.
func (s *session) define(in *instance, place int, typ *plan.Type) *term {
	f := in.frame
	switch n := in.op.node.(type) {
	case *plan.Scan:
		if in.op.reads != nil && place < 0 {
			return s.newTerm(opRest, typ, in)
		} else if in.op.reads != nil {
			return s.read(in, in.op.reads.keyOf(n.Columns[place].Name, place), typ)
		}
	case *plan.Ref:
		if in.op.reads != nil {
			return s.read(in, key{place: place}, typ)
		}
		return s.column(f, n.CTE.Body.Columns[place])
	case *plan.Project:
		return s.expr(in, n.Definitions[place].Value)
	case *plan.Values:
		return s.choose(in, typ, len(n.Rows), func(i int) *term { return s.expr(in, n.Rows[i][place]) })
	case *plan.Union:
		return s.choose(in, typ, len(n.Branches), func(i int) *term { return s.column(f, n.Branches[i].Columns[place]) })
	case *plan.Join:
		return s.padded(in, n, place, typ)
	case *plan.Aggregate:
		if place < len(n.Keys) {
			return s.representative(in, s.expr(in, n.Keys[place].Value))
		}
		return s.aggregate(in, n, &n.Calls[place-len(n.Keys)], typ)
	case *plan.Window:
		return s.window(in, &n.Calls[place], typ)
	case *plan.Series:
		return s.series(in, n, typ)
	case *plan.Unnest:
		if place < 0 {
			t := s.newTerm(opVariable, typ, in)
			w := in.cite(ruleOrdinal, n.Pos)
			s.learn(t, &fact{null: notNull, dom: notBelow0}, w)
			return t
		}
	}
	return s.newTerm(opVariable, typ, in)
}

func (s *session) series(in *instance, n *plan.Series, typ *plan.Type) *term {
	t, from, to := s.newTerm(opVariable, typ, in), s.expr(in, n.From), s.expr(in, n.To)
	w := in.cite(ruleSeries, n.Pos)
	s.learn(t, &fact{null: notNull, dom: anyTame}, w)
	// The ends are known now only if they are literals.
	if from.op == opLiteral && to.op == opLiteral && from.dom.finite() && to.dom.finite() {
		ends := join(from.dom, to.dom)
		s.narrow(t, bounded(ends.lo, ends.hi, true), w)
	}
	return t
}

// choose returns the term of whichever branch an instance's row comes from.
func (s *session) choose(in *instance, typ *plan.Type, branches int, branch func(int) *term) *term {
	switch branches {
	case 0:
		return s.newTerm(opVariable, typ, in)
	case 1:
		return branch(0)
	}
	args := append(make([]*term, 0, branches+1), s.selectorOf(in, branches))
	for i := range branches {
		args = append(args, branch(i))
	}
	return s.newTerm(opChoice, typ, in, args...)
}

func (s *session) padded(in *instance, n *plan.Join, place int, typ *plan.Type) *term {
	side, columns := withLeft, n.PaddedLeft
	if place >= len(n.PaddedLeft) {
		side, columns, place = withRight, n.PaddedRight, place-len(n.PaddedLeft)
	}
	value := s.column(in.frame, columns[place].From)
	var present *term
	switch n.Kind {
	case plan.InnerJoin:
		return value
	case plan.LeftJoin:
		present = s.matched(in, n)
	default:
		present = s.condition(opIn, s.selectorOf(in, fullJoinCases))
		present.set = side
	}
	return s.optional(in, present, value, typ)
}

// matched returns the condition that a left join found a match.
func (s *session) matched(in *instance, n *plan.Join) *term {
	return s.presenceOf(in, in.input(1), n.On, n.Lateral)
}

// optional returns a value where a row is present, and otherwise NULL.
func (s *session) optional(in *instance, present, value *term, typ *plan.Type) *term {
	return s.newTerm(opCase, typ, in, present, value, s.null(typ, nil))
}

// groupValue stands for the value that a group shows for a key, which is equal to the sample
// row's but may be spelled as another row's is.
var groupValue = &plan.Function{Name: "group", Promises: plan.Strict | plan.KeepsNonNull}

func (s *session) representative(in *instance, sample *term) *term {
	if sample.typ.Has(plan.Faithful) || sample.op == opLiteral {
		return sample
	}
	t := s.newTerm(opCall, sample.typ, in, sample)
	t.function = groupValue
	return t
}

// expr returns the term for an expression of an operator.
func (s *session) expr(in *instance, e *plan.Expr) *term {
	if e.Op == plan.ColumnRef {
		return s.column(in.frame, e.Column)
	}
	x := translator{session: s, in: in}
	return x.translate(e)
}

func (s *session) exprs(in *instance, list []*plan.Expr) []*term {
	terms := make([]*term, len(list))
	for i, e := range list {
		terms[i] = s.expr(in, e)
	}
	return terms
}

// translator turns one expression into terms. Once it has seen many, it starts to remember
// them, lest shared operands take exponential time.
type translator struct {
	*session
	in   *instance
	seen int
	made map[*plan.Expr]*term
}

var termOps = [...]termOp{
	plan.Call: opCall, plan.Equal: opEqual, plan.Less: opLess, plan.LessOrEqual: opLessOrEqual, plan.Same: opSame,
	plan.IsNull: opIsNull, plan.Not: opNot, plan.And: opAnd, plan.Or: opOr, plan.Case: opCase,
	plan.Coalesce: opCoalesce, plan.Struct: opStruct,
}

func (x *translator) translate(e *plan.Expr) *term {
	if x.seen++; x.seen < 128 || len(e.Args) == 0 {
		return x.build(e)
	}
	if x.made == nil {
		x.made = map[*plan.Expr]*term{}
	}
	if x.made[e] == nil {
		x.made[e] = x.build(e)
	}
	return x.made[e]
}

func (x *translator) build(e *plan.Expr) *term {
	var t *term
	switch e.Op {
	case plan.ColumnRef:
		return x.column(x.in.frame, e.Column)
	case plan.Field:
		return x.field(x.in, x.translate(e.Args[0]), e.Text, &e.Type)
	case plan.Exists, plan.Any, plan.Scalar:
		return x.subquery(e)
	case plan.Unknown:
		t = x.newTerm(opVariable, &e.Type, x.in)
	case plan.Null:
		t = x.null(&e.Type, x.in)
	case plan.Literal:
		t = x.newTerm(opLiteral, &e.Type, x.in)
		t.null = notNull
		if c, ok := parseConstant(e.Text, &e.Type); ok {
			t.dom = listed(c)
		}
	case plan.In:
		t = x.membership(e)
	default:
		var buffer [4]*term
		args := buffer[:0]
		for _, arg := range e.Args {
			args = append(args, x.translate(arg))
		}
		if e.Op == plan.Call && e.Function.Promises&(plan.Clock|plan.Deterministic) == plan.Clock {
			args = append(args, x.clockOf(x.in.frame))
		}
		t = x.newTerm(termOps[e.Op], &e.Type, x.in, args...)
		t.function = e.Function
		x.enqueue(t)
	}
	t.expr = e
	return t
}

func (s *session) clockOf(f *frame) *term {
	for f.outer != nil {
		f = f.outer
	}
	if f.clock == nil {
		s.remember(&f.clock, s.newTerm(opClock, unknownType, nil))
	}
	return f.clock
}

// membership keeps the literals of an IN list as one set.
func (x *translator) membership(e *plan.Expr) *term {
	value := x.translate(e.Args[0])
	points := make([]constant, 0, len(e.Args)-1)
	var options []*term
	for _, item := range e.Args[1:] {
		if item.Op == plan.Literal {
			if c, ok := parseConstant(item.Text, &item.Type); ok {
				points = append(points, c)
				continue
			}
		}
		options = append(options, x.condition(opEqual, value, x.translate(item)))
	}
	if len(points) > 0 {
		t := x.newTerm(opIn, booleanType, x.in, value)
		t.set = listed(points...)
		if options = append(options, t); len(options) == 1 {
			return t
		}
	}
	t := x.newTerm(opOr, booleanType, x.in, options...)
	x.enqueue(t)
	return t
}

func (x *translator) subquery(e *plan.Expr) *term {
	f := x.in.frame
	op := f.query.subqueries[e.Rows]
	if !f.top.holds(op) {
		return x.newTerm(opVariable, &e.Type, x.in)
	}
	rows := f.instance(op)
	switch e.Op {
	case plan.Any:
		// Where no row passes, it is FALSE or NULL.
		found := x.presenceOf(x.in, rows, e.Args[0], true)
		otherwise := x.newTerm(opVariable, booleanType, x.in)
		otherwise.dom, otherwise.expr = onlyFalse, e
		return x.condition(opOr, found, otherwise)
	case plan.Scalar:
		return x.optional(x.in, x.presenceOf(x.in, rows, nil, true), x.translate(e.Args[0]), &e.Type)
	}
	return x.presenceOf(x.in, rows, nil, true)
}

// field returns a field of a row value, looking through whatever only passes the row on.
func (s *session) field(in *instance, row *term, name string, typ *plan.Type) *term {
	switch row.op {
	case opRest:
		return s.read(row.owner, row.owner.op.reads.keyOf(name, -1), typ)
	case opColumn:
		if row.key.field == "" && row.key.place >= 0 && row.owner.op.reads.cte != nil {
			return s.read(row.owner, key{row.key.place, name}, typ)
		}
	case opLiteral:
		if row.null == isNull {
			return s.null(typ, in)
		}
	case opStruct:
		for i := 0; i+1 < len(row.args); i += 2 {
			if row.args[i].expr.Text == name {
				return row.args[i+1]
			}
		}
		if len(row.args)%2 == 1 {
			return s.field(in, row.args[len(row.args)-1], name, typ)
		}
	case opCase, opChoice:
		if s.spent() {
			break
		}
		args := append([]*term(nil), row.args...)
		for i := range row.arms() {
			args[row.armIndex(i)] = s.field(in, row.arm(i), name, typ)
		}
		return s.newTerm(row.op, typ, row.owner, args...)
	case opCall:
		if row.function == groupValue {
			return s.representative(row.owner, s.field(in, row.args[0], name, typ))
		}
	}
	t := s.newTerm(opCall, typ, in, row)
	t.function = &plan.Function{Name: "." + name, Promises: plan.Strict | plan.Deterministic}
	return t
}
