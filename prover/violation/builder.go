package violation

import (
	"slices"

	"github.com/dbtprove/dbtprove/plan"
)

var (
	counter   = plan.Type{Kind: plan.Integer, Size: 64}
	countRows = &plan.Function{Name: "count", Meaning: plan.Count, Promises: plan.NeverNull | plan.Deterministic | plan.NeverRaises}
	// No SQL function has this name, so only a declaration can say anything of it.
	holdsNull = &plan.Function{Name: "holds a NULL element", Promises: plan.Strict | plan.KeepsNonNull | plan.Deterministic | plan.NeverRaises}
)

// builder makes one plan, with every new node at the marker's position.
type builder struct {
	query  *plan.Query
	marker *plan.Marker
}

func (b builder) finish(root plan.Node) *plan.Query {
	b.query.Root = root
	return b.query
}

// subject reads the marked rows, and restates expressions over their columns for that read.
func (b builder) subject(exprs ...*plan.Expr) (plan.Node, []*plan.Expr) {
	body := b.marker.Subject.Body.Columns
	ref := &plan.Ref{Pos: b.marker.Pos, CTE: b.marker.Subject, Columns: make([]plan.ColumnID, len(body))}
	var restate func(exprs []*plan.Expr) []*plan.Expr
	restate = func(exprs []*plan.Expr) []*plan.Expr {
		restated := make([]*plan.Expr, len(exprs))
		for i, e := range exprs {
			e := *e
			e.Args = restate(e.Args)
			if e.Op == plan.ColumnRef {
				place := slices.Index(body, e.Column)
				if ref.Columns[place] == 0 {
					ref.Columns[place] = b.query.NewColumn(b.query.Columns[e.Column].Name, e.Type)
				}
				e.Column = ref.Columns[place]
			}
			restated[i] = &e
		}
		return restated
	}
	return ref, restate(exprs)
}

func (b builder) filter(rows plan.Node, condition *plan.Expr) plan.Node {
	if condition == nil {
		return rows
	}
	return &plan.Filter{Pos: b.marker.Pos, Input: rows, Condition: condition}
}

// present keeps the rows in which no value is NULL.
func (b builder) present(rows plan.Node, values []*plan.Expr) plan.Node {
	conditions := make([]*plan.Expr, len(values))
	for i, v := range values {
		conditions[i] = b.not(b.isNull(v))
	}
	return b.filter(rows, b.all(conditions))
}

// group returns the groups, and the keys as they are read above them.
func (b builder) group(rows plan.Node, keys []*plan.Expr) (*plan.Aggregate, []*plan.Expr) {
	groups := &plan.Aggregate{Pos: b.marker.Pos, Input: rows}
	above := make([]*plan.Expr, len(keys))
	for i, key := range keys {
		column := b.query.NewColumn(b.query.Columns[key.Column].Name, key.Type)
		groups.Keys = append(groups.Keys, plan.Definition{Column: column, Value: key})
		above[i] = b.query.Read(column, b.marker.Pos)
	}
	return groups, above
}

func (b builder) count(groups *plan.Aggregate) *plan.Expr {
	column := b.query.NewColumn("count(*)", counter)
	groups.Calls = append(groups.Calls, plan.Reduction{Pos: b.marker.Pos, Column: column, Function: countRows})
	return b.query.Read(column, b.marker.Pos)
}

// repeats finds the keys that occur more than once.
func (b builder) repeats(rows plan.Node, keys []*plan.Expr) plan.Node {
	groups, _ := b.group(rows, keys)
	return b.filter(groups, b.aboveOne(b.count(groups)))
}

func (b builder) condition(op plan.Op, args ...*plan.Expr) *plan.Expr {
	return plan.Condition(op, b.marker.Pos, args...)
}

func (b builder) all(conditions []*plan.Expr) *plan.Expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return b.condition(plan.And, conditions...)
}

func (b builder) not(e *plan.Expr) *plan.Expr { return b.condition(plan.Not, e) }

func (b builder) isNull(e *plan.Expr) *plan.Expr { return b.condition(plan.IsNull, e) }

func (b builder) aboveOne(count *plan.Expr) *plan.Expr {
	return b.condition(plan.Less, &plan.Expr{Op: plan.Literal, Pos: b.marker.Pos, Type: counter, Text: "1"}, count)
}

func (b builder) exists(rows plan.Node) *plan.Expr {
	e := b.condition(plan.Exists)
	e.Rows = rows
	return e
}

func (b builder) holdsNull(value *plan.Expr) *plan.Expr {
	e := b.condition(plan.Call, value)
	e.Function = holdsNull
	return e
}
