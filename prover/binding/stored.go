package binding

import (
	"github.com/dbtprove/dbtprove/plan"
)

type storedColumn struct {
	name     string
	declared plan.Type
}

// reshaper derives a query with other output columns.
type reshaper struct {
	*plan.Query
	project *plan.Project
}

func reshape(q *plan.Query) reshaper {
	derived := q.Derive()
	derived.Root, derived.Markers = q.Root, q.Markers
	return reshaper{derived, &plan.Project{Pos: q.Root.At(), Input: q.Root}}
}

func (r reshaper) output(name string, e *plan.Expr) {
	column := e.Column
	if e.Op != plan.ColumnRef {
		column = r.NewColumn(name, e.Type)
		r.project.Definitions = append(r.project.Definitions, plan.Definition{Column: column, Value: e})
		r.Root = r.project
	}
	r.Output = append(r.Output, plan.Output{Name: name, Column: column})
}

// convert passes each output column of a query through f.
func convert(q *plan.Query, f func(name string, e *plan.Expr) *plan.Expr) *plan.Query {
	r := reshape(q)
	r.Rest, r.Output = q.Rest, make([]plan.Output, 0, len(q.Output))
	for _, o := range q.Output {
		r.output(o.Name, f(o.Name, q.Read(o.Column, q.Root.At())))
	}
	return r.Query
}

// insert gives the rows of a query as they are read back from a table with the given columns,
// which it fills by name. If the query lacks one of them, it gives that one's name instead.
func (b *Binder) insert(q *plan.Query, columns []storedColumn, keepRest bool) (stored *plan.Query, missing string) {
	selected := make(map[string]plan.ColumnID, len(q.Output))
	for _, o := range q.Output {
		selected[o.Name] = o.Column
	}
	r, at, types := reshape(q), q.Root.At(), b.Analyzer.Types()
	if keepRest {
		r.Rest = q.Rest
	}
	for _, c := range columns {
		var e *plan.Expr
		switch id, ok := selected[c.name]; {
		case ok:
			e = q.Read(id, at)
		case q.Rest != 0:
			e = &plan.Expr{Op: plan.Field, Pos: at, Text: c.name, Type: types.Unknown(""), Args: []*plan.Expr{q.Read(q.Rest, at)}}
		default:
			return nil, c.name
		}
		if !e.Type.Is(c.declared) {
			e = types.Store(e, c.declared)
		}
		r.output(c.name, e)
	}
	return r.Query, ""
}

func columnsOf(q *plan.Query) []storedColumn {
	columns := make([]storedColumn, len(q.Output))
	for i, o := range q.Output {
		columns[i] = storedColumn{o.Name, q.Columns[o.Column].Type}
	}
	return columns
}

// unchanged reports whether an output column of a reshaped query compares as it did in the original.
func unchanged(reshaped, original *plan.Query, name string) bool {
	for _, o := range reshaped.Output {
		if o.Name != name {
			continue
		}
		if int(o.Column) < len(original.Columns) {
			return true
		}
		e := reshaped.Root.(*plan.Project).Definitions[int(o.Column)-len(original.Columns)].Value
		for e.Op == plan.Call && len(e.Args) == 1 && e.Function.Promises.Has(plan.Exact) {
			e = e.Args[0]
		}
		return e.Op == plan.ColumnRef
	}
	return reshaped.Rest != 0
}
