package infer

import (
	"slices"

	"github.com/dbtprove/dbtprove/plan"
)

// steadiness says how far two reads of a relation agree. A table always does. A view or CTE is
// evaluated afresh, so only what it computes without a clock, chance or a pick among ties does.
type steadiness struct {
	rows    bool   // both reads have the same rows, but for the varying columns
	varying []bool // by place
	why     *why
}

func (st *steadiness) column(k key) bool {
	return st.rows && (st.varying == nil || k.place >= 0 && !st.varying[k.place])
}

func (r *relation) judgeSteadiness() *steadiness {
	st := &steadiness{rows: !r.load().View || len(r.bodies) > 0}
	if !r.View || !st.rows {
		return st
	}
	st.varying = make([]bool, len(r.bodies[0].columns))
	for _, b := range r.bodies {
		j := judge{body: b, varies: make([]bool, len(b.query.Columns))}
		st.rows = st.rows && !j.rowsVary(b.root)
		for i, id := range b.columns {
			st.varying[i] = st.varying[i] || id == 0 || j.columnVaries(id)
		}
		st.why = b.query.cite(step{rule: ruleUnfold}, both(st.why, j.why))
	}
	if len(r.bodies) > 1 && slices.Contains(st.varying, true) {
		st.rows = false // a recursive step may build on them
	}
	return st
}

// judge finds what may vary between two evaluations of a body.
type judge struct {
	body
	varies []bool // by column
	why    *why
}

func (j *judge) columnVaries(id plan.ColumnID) bool {
	return j.varies[id] || !j.root.holds(j.query.definitions[id].op)
}

func (j *judge) vary(list ...*plan.Expr) bool {
	varies := false
	visit := func(e *plan.Expr) {
		switch {
		case varies:
		case e.Rows != nil:
			varies = j.rowsVary(j.query.subqueries[e.Rows])
		case e.Op == plan.ColumnRef:
			varies = j.columnVaries(e.Column)
		case e.Op == plan.Call:
			varies = !e.Function.Promises.HasAny(plan.Deterministic | plan.Exact)
		case e.Op == plan.Unknown:
			varies = true
		}
	}
	for _, e := range list {
		if e != nil {
			e.Visit(visit)
		}
	}
	return varies
}

func (j *judge) callVaries(c *plan.Reduction) bool {
	// Like a group's key, an extreme may be spelled in several ways, but all are equal.
	extreme := c.Function.Meaning == plan.Minimum || c.Function.Meaning == plan.Maximum
	return !extreme && !c.Function.Promises.Has(plan.Deterministic) || j.vary(c.Args...) || j.vary(c.Filter)
}

// rowsVary reports whether an operator's rows may vary, and if not, notes which columns may.
func (j *judge) rowsVary(op *operator) bool {
	inputs := false
	for _, input := range op.inputs {
		inputs = j.rowsVary(input) || inputs
	}
	if n, ok := op.node.(*plan.Aggregate); ok && len(n.Keys) == 0 && inputs {
		j.varyAll(op)
		return false
	}
	return inputs || j.judgeOwn(op)
}

func (j *judge) varyAll(op *operator) {
	plan.Defines(op.node, func(id plan.ColumnID, _ int) { j.varies[id] = true })
}

// judgeOwn is rowsVary for an operator whose inputs have steady rows.
func (j *judge) judgeOwn(op *operator) bool {
	if op.reads != nil {
		return j.judgeRead(op)
	}
	switch n := op.node.(type) {
	case *plan.Ref:
		plan.Defines(n, func(id plan.ColumnID, place int) { j.varies[id] = j.columnVaries(n.CTE.Body.Columns[place]) })
	case *plan.Project:
		for _, d := range n.Definitions {
			j.varies[d.Column] = j.vary(d.Value)
		}
	case *plan.Filter:
		return j.judgeFilter(op, n)
	case *plan.Join:
		for _, p := range slices.Concat(n.PaddedLeft, n.PaddedRight) {
			j.varies[p.Column] = j.columnVaries(p.From) || n.Nearest
		}
		return j.vary(n.On) || n.Nearest && n.Kind != plan.LeftJoin
	case *plan.Aggregate:
		for i := range n.Calls {
			j.varies[n.Calls[i].Column] = j.callVaries(&n.Calls[i])
		}
		return j.vary(keyValues(n)...)
	case *plan.Window:
		for i := range n.Calls {
			c := &n.Calls[i]
			j.varies[c.Column] = j.callVaries(&c.Reduction) || j.vary(c.Partition...) || j.vary(c.Order...) ||
				c.Frame != plan.WholePartition && c.Function.Meaning != plan.Rank
		}
	case *plan.Union:
		for i, id := range n.Columns {
			j.varies[id] = slices.ContainsFunc(n.Branches, func(b plan.Branch) bool { return j.columnVaries(b.Columns[i]) })
		}
	case *plan.Values, *plan.Series, *plan.Unnest:
		varies := false
		plan.Exprs(n, func(e *plan.Expr) { varies = varies || j.vary(e) })
		return varies
	case *plan.Subset:
		return !n.Bounded || n.Max > 0
	default:
		return true
	}
	return false
}

func (j *judge) judgeRead(op *operator) bool {
	if op.self {
		return false
	}
	st := op.reads.steady()
	j.why = both(j.why, st.why)
	scan, _ := op.node.(*plan.Scan)
	plan.Defines(op.node, func(id plan.ColumnID, place int) {
		switch {
		case st.varying == nil:
		case scan == nil:
			j.varies[id] = st.varying[place]
		case place < 0: // it holds whichever columns the reader does not know
			j.varies[id] = op.reads.Query.Rest == 0 || st.varying[len(st.varying)-1] ||
				len(scan.Columns) < len(op.reads.Query.Output) && slices.Contains(st.varying, true)
		default:
			j.varies[id] = !st.column(op.reads.keyOf(scan.Columns[place].Name, place))
		}
	})
	return !st.rows
}

// judgeFilter knows that keeping one row of each partition, whichever it is, keeps its key.
func (j *judge) judgeFilter(op *operator, n *plan.Filter) bool {
	d, found := j.query.deduplication(op, n.Condition)
	if !found || j.vary(d.call.Partition...) {
		return j.vary(n.Condition)
	}
	for _, inner := range j.query.operators[d.window.id:d.window.end] {
		j.varyAll(inner)
	}
	for _, e := range d.call.Partition {
		if e.Op == plan.ColumnRef {
			j.varies[e.Column] = false
		}
	}
	for _, above := range slices.Backward(d.between) {
		if _, window := above.node.(*plan.Window); window {
			j.varyAll(above)
		} else {
			j.judgeOwn(above)
		}
	}
	return j.vary(d.others...)
}
