package infer

import "github.com/dbtprove/dbtprove/plan"

// deduplication is a filter that keeps exactly one row of each partition of a window.
type deduplication struct {
	window  *operator
	call    *plan.WindowCall
	between []*operator  // from the filter down to the window, both left out
	first   *plan.Expr   // the condition on the row number
	others  []*plan.Expr // the filter's other conditions
}

func (q *query) deduplication(filter *operator, condition *plan.Expr) (deduplication, bool) {
	parts := conjuncts(condition, nil)
	for i, part := range parts {
		d := q.firstRow(q.origin(part))
		if d.window == nil {
			continue
		}
		for op := filter.inputs[0]; op != d.window; op = op.inputs[0] {
			switch op.node.(type) {
			case *plan.Project, *plan.Window, *plan.Ref:
				if op.reads == nil {
					d.between = append(d.between, op)
					continue
				}
			}
			return deduplication{}, false
		}
		d.first, d.others = part, append(parts[:i:i], parts[i+1:]...)
		return d, true
	}
	return deduplication{}, false
}

// firstRow recognises a condition that holds exactly where a row number is 1.
func (q *query) firstRow(e *plan.Expr) deduplication {
	limit := "1"
	switch e.Op {
	case plan.Equal, plan.LessOrEqual:
	case plan.Less:
		limit = "2"
	default:
		return deduplication{}
	}
	left, right := q.origin(e.Args[0]), q.origin(e.Args[1])
	if e.Op == plan.Equal && left.Op == plan.Literal {
		left, right = right, left
	}
	if left.Op != plan.ColumnRef || right.Op != plan.Literal || right.Text != limit || !right.Type.Numeric() {
		return deduplication{}
	}
	if d := q.definitions[left.Column]; d.op != nil {
		if w, ok := d.op.node.(*plan.Window); ok && w.Calls[d.place].Function.Meaning == plan.RowNumber {
			return deduplication{window: d.op, call: &w.Calls[d.place]}
		}
	}
	return deduplication{}
}
