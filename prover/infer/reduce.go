package infer

import "github.com/dbtprove/dbtprove/plan"

// An aggregate or window call is tied to one sample row: any row of its group, or the current row.
// What holds of every row that the call covers then holds of that one.

func (s *session) aggregate(in *instance, n *plan.Aggregate, call *plan.Reduction, typ *plan.Type) *term {
	covered := s.boolean(true)
	if len(n.Keys) == 0 && !in.chosen {
		covered = s.presenceOf(in, in.input(0), nil, false)
	} else if picksRow(n, call, typ) && !in.chosen {
		return s.expr(in, call.Args[0])
	}
	return s.reduction(in, call, covered, typ)
}

// picksRow reports whether a call is the only one of its node that picks a whole row, which may
// then serve as the sample.
func picksRow(n *plan.Aggregate, call *plan.Reduction, typ *plan.Type) bool {
	for i := range n.Calls {
		if c := &n.Calls[i]; c.Function.Meaning == plan.Pick && len(c.Args) > 0 && c.Args[0].Type.Kind == plan.Row {
			return c == call && c.Filter == nil && typ.Kind == plan.Row
		}
	}
	return false
}

func (s *session) window(in *instance, call *plan.WindowCall, typ *plan.Type) *term {
	covered := s.boolean(true)
	if call.Frame == plan.AnyFrame && call.Function.Meaning != plan.RowNumber && call.Function.Meaning != plan.Rank {
		covered = s.newTerm(opVariable, booleanType, in)
	}
	return s.reduction(in, &call.Reduction, covered, typ)
}

func (s *session) reduction(in *instance, call *plan.Reduction, covered *term, typ *plan.Type) *term {
	if call.Filter != nil {
		covered = s.condition(opAnd, covered, s.expr(in, call.Filter))
	}
	t := s.newTerm(opReduce, typ, in, append([]*term{covered}, s.exprs(in, call.Args)...)...)
	t.call, t.function = call, call.Function
	return t
}

// windowCall returns the window of a reduction that has one.
func (t *term) windowCall() *plan.WindowCall {
	if n, ok := t.owner.op.node.(*plan.Window); ok {
		for i := range n.Calls {
			if &n.Calls[i].Reduction == t.call {
				return &n.Calls[i]
			}
		}
	}
	return nil
}

// grouping returns the expressions on which the rows of a reduction's group or partition agree.
func (t *term) grouping() []*plan.Expr {
	if call := t.windowCall(); call != nil {
		return call.Partition
	}
	n, _ := t.owner.op.node.(*plan.Aggregate)
	return keyValues(n)
}

func keyValues(n *plan.Aggregate) []*plan.Expr {
	values := make([]*plan.Expr, len(n.Keys))
	for i, k := range n.Keys {
		values[i] = k.Value
	}
	return values
}

// presence returns the condition that an aggregate without keys has any row, and else nil.
func (t *term) presence() *term {
	covered := t.args[0]
	if t.call.Filter != nil {
		covered = covered.args[0]
	}
	if covered.op != opExists {
		return nil
	}
	return covered
}

func (s *session) reviseReduction(t *term) {
	covered, args := t.args[0], t.operands()
	s.reviseResult(t)
	switch t.function.Meaning {
	case plan.RowNumber, plan.Rank:
		s.confine(t, atLeastOne, ruleRange, nil, nil)
		return
	case plan.Count:
		s.reviseCount(t, covered, args)
		return
	case plan.Shift, plan.Pick, plan.PickAny:
		return
	}
	if rows := t.presence(); rows != nil && t.function.Meaning != plan.Unexplained && !t.function.Promises.Has(plan.NeverNull) {
		if rows.is(false) && t.null != isNull {
			s.setNull(t, isNull, t.cite(ruleSample, rows.whyIs(), nil))
		} else if t.null == notNull && !rows.is(true) {
			s.decide(rows, true, t.cite(ruleSample, t.whyNull, nil))
		}
	}
	if t.function.Promises.Has(plan.KeepsNonNull) && covered.is(true) {
		s.reviseNulls(t, args, plan.KeepsNonNull, covered.whyIs())
	}
}

func (s *session) reviseCount(t, covered *term, args []*term) {
	s.confine(t, notBelow0, ruleRange, nil, nil)
	if len(args) > 1 {
		return
	}
	if rows := t.presence(); rows != nil && t.null == notNull && t.dom.lower().at >= 1 && !rows.is(true) {
		s.decide(rows, true, t.cite(ruleCount, t.whyIs(), nil))
	} else if rows != nil && rows.is(false) {
		s.narrow(t, onlyZero, t.cite(ruleCount, rows.whyIs(), nil))
	}
	counts := len(args) == 0 || args[0].null == notNull
	switch none := t.null == notNull && t.dom.upper().at < 1; {
	case covered.is(true) && counts && t.tightens(atLeastOne):
		s.confine(t, atLeastOne, ruleCount, covered.whyIs(), whyNulls(args))
	case none && counts && !covered.isnt(true):
		s.deny(covered, true, t.cite(ruleCount, t.whyIs(), whyNulls(args)))
	case none && covered.is(true) && len(args) == 1 && args[0].null == maybeNull:
		s.setNull(args[0], isNull, t.cite(ruleCount, t.whyIs(), covered.whyIs()))
	}
}

// counted returns the condition that a count counts a row.
func counted(call *plan.Reduction) *plan.Expr {
	conditions := conjuncts(call.Filter, nil)
	for _, arg := range call.Args {
		conditions = append(conditions, plan.Condition(plan.Not, call.Pos, plan.Condition(plan.IsNull, call.Pos, arg)))
	}
	return plan.Condition(plan.And, call.Pos, conditions...)
}
