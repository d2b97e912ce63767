package bind

import "github.com/dbtprove/dbtprove/plan"

// A projection gathers definitions for one Project.
type projection struct {
	*binder
	definitions []plan.Definition
}

// define returns a column that has the given value: the one that it reads, or a new one.
func (p *projection) define(name string, value *plan.Expr) plan.ColumnID {
	if value.Op == plan.ColumnRef && value.Type == p.typeOf(value.Column) {
		return value.Column
	}
	return p.defineNew(name, value)
}

func (p *projection) defineNew(name string, value *plan.Expr) plan.ColumnID {
	id := p.newColumn(name, value.Type)
	p.definitions = append(p.definitions, plan.Definition{Column: id, Value: value})
	return id
}

// unknownGap returns columns of which neither the names nor the values are known.
func (p *projection) unknownGap(what string, pos plan.Pos) column {
	return column{id: p.defineNew("", unknownOf(p.restType(), what, pos)), gap: newGap()}
}

// over adds the definitions so far to a node.
func (p *projection) over(input plan.Node, pos plan.Pos) plan.Node {
	if len(p.definitions) == 0 {
		return input
	}
	node := &plan.Project{Pos: pos, Input: input, Definitions: p.definitions}
	p.definitions = nil
	return node
}

func filter(input plan.Node, condition *plan.Expr, pos plan.Pos) plan.Node {
	if condition == nil {
		return input
	}
	return &plan.Filter{Pos: pos, Input: input, Condition: condition}
}

func not(e *plan.Expr, pos plan.Pos) *plan.Expr { return plan.Condition(plan.Not, pos, e) }

// all joins conditions, and gives nil for none.
func all(conditions []*plan.Expr, pos plan.Pos) *plan.Expr {
	switch len(conditions) {
	case 0:
		return nil
	case 1:
		return conditions[0]
	}
	return plan.Condition(plan.And, pos, conditions...)
}

func exists(rows plan.Node, pos plan.Pos) *plan.Expr {
	e := plan.Condition(plan.Exists, pos)
	e.Rows = rows
	return e
}
