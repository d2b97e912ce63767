package dialects_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dialects"
	"github.com/dbtprove/dbtprove/plan"
)

// A describer spells a plan in few words. Each column is spelled as what it was computed from, an
// unknown value is ?, and conversions are left out.
type describer struct {
	columns map[plan.ColumnID]string
	ctes    map[*plan.CTE]string
}

func describe(a *dialects.Analysis) string {
	d := &describer{columns: map[plan.ColumnID]string{}, ctes: map[*plan.CTE]string{}}
	rows := d.node(a.Root)
	var outputs []string
	for _, o := range a.Output {
		outputs = append(outputs, o.Name+"="+d.columns[o.Column])
	}
	if a.Rest != 0 {
		outputs = append(outputs, "*="+d.columns[a.Rest])
	}
	lines := []string{rows + " => " + strings.Join(outputs, ", ")}
	for _, u := range a.Unresolved {
		lines = append(lines, "unresolved: "+u.Cause)
	}
	for _, m := range a.Markers {
		lines = append(lines, "marker: "+d.marker(m))
	}
	return "  " + strings.Join(lines, "\n  ") + "\n"
}

func (d *describer) marker(m *plan.Marker) string {
	switch {
	case m.Fault != "":
		return m.Fault
	case m.Join != nil:
		return d.node(m.Join)
	case m.Rows != nil:
		return d.node(m.Rows) + ": " + d.expr(m.Listed)
	case m.Target != nil:
		return d.list(m.Columns) + " in " + d.node(m.Target) + ": " + d.list(m.Others)
	}
	return d.node(m.Subject.Body.Node) + ": " + d.list(append(slices.Concat(m.Columns, m.Others), m.Listed))
}

func (d *describer) name(ids []plan.ColumnID, prefix string) {
	for i, id := range ids {
		d.columns[id] = fmt.Sprint(prefix, i+1)
	}
}

func (d *describer) node(n plan.Node) string {
	switch n := n.(type) {
	case *plan.Scan:
		for _, c := range n.Columns {
			d.columns[c.Column] = n.Relation + "." + c.Name
		}
		d.columns[n.Rest] = n.Relation
		return n.Relation
	case *plan.Ref:
		return d.ref(n)
	case *plan.Values:
		d.name(n.Columns, "value")
		rows := make([]string, len(n.Rows))
		for i, row := range n.Rows {
			rows[i] = d.list(row)
		}
		return "values(" + strings.Join(rows, "; ") + ")"
	case *plan.Series:
		d.columns[n.Column] = "step"
		return "series(" + d.expr(n.From) + ", " + d.expr(n.To) + ")"
	case *plan.Unnest:
		d.name(n.Columns, "element")
		d.columns[n.Ordinal] = "ordinal"
		return "unnest(" + d.list(n.Args) + ")"
	case *plan.Opaque:
		d.name(n.Columns, "opaque")
		return map[bool]string{false: "opaque", true: "stable"}[n.Stable]
	case *plan.Filter:
		return "filter(" + d.node(n.Input) + ", " + d.expr(n.Condition) + ")"
	case *plan.Project:
		input := d.node(n.Input)
		for _, def := range n.Definitions {
			d.columns[def.Column] = d.expr(def.Value)
		}
		return input
	case *plan.Join:
		return d.join(n)
	case *plan.Aggregate:
		parts := []string{d.node(n.Input)}
		for _, key := range n.Keys {
			d.columns[key.Column] = "[" + d.expr(key.Value) + "]"
			parts = append(parts, d.expr(key.Value))
		}
		for _, call := range n.Calls {
			d.columns[call.Column] = d.reduction(call)
		}
		return "group(" + strings.Join(parts, ", ") + ")"
	case *plan.Window:
		input := d.node(n.Input)
		for _, call := range n.Calls {
			frame := [...]string{"any", "current", "first", "whole"}[call.Frame]
			if call.Leading {
				frame += " leading"
			} else if call.Rise != 0 {
				frame += fmt.Sprint(" rise ", call.Rise)
			}
			d.columns[call.Column] = d.reduction(call.Reduction) + " over (" + strings.TrimPrefix(d.list(call.Partition)+"; "+frame, "; ") + ")"
		}
		return "window(" + input + ")"
	case *plan.Subset:
		if n.Bounded {
			return fmt.Sprintf("subset(%s, %d)", d.node(n.Input), n.Max)
		}
		return "subset(" + d.node(n.Input) + ")"
	}
	union := n.(*plan.Union)
	return d.union("union", union.Columns, union.Branches...)
}

func (d *describer) ref(n *plan.Ref) string {
	c := n.CTE
	if _, ok := d.ctes[c]; !ok {
		d.ctes[c] = d.node(c.Body.Node)
		if c.Step != nil {
			body := d.ctes[c]
			d.ctes[c] = c.Name
			d.name(c.Body.Columns, c.Name)
			step := d.node(c.Step.Node)
			var values []string
			for _, id := range c.Step.Columns {
				values = append(values, d.columns[id])
			}
			d.ctes[c] = "recursion(" + body + ", " + step + ": " + strings.Join(values, ", ") + ")"
		}
	}
	for i, id := range n.Columns {
		d.columns[id] = d.columns[c.Body.Columns[i]]
	}
	return d.ctes[c]
}

func (d *describer) union(name string, columns []plan.ColumnID, branches ...plan.Branch) string {
	inputs, values := make([]string, len(branches)), make([][]string, len(columns))
	for i, b := range branches {
		inputs[i] = d.node(b.Node)
		for c, id := range b.Columns {
			values[c] = append(values[c], d.columns[id])
		}
	}
	for c, id := range columns {
		d.columns[id] = "{" + strings.Join(values[c], " | ") + "}"
	}
	return name + "(" + strings.Join(inputs, ", ") + ")"
}

func (d *describer) join(j *plan.Join) string {
	kind := [...]string{"join", "left", "full"}[j.Kind]
	if j.Lateral {
		kind += "-lateral"
	}
	if j.Nearest {
		kind += "-nearest"
	}
	parts := []string{d.node(j.Left), d.node(j.Right)}
	if j.On != nil {
		parts = append(parts, d.expr(j.On))
	}
	for _, side := range [][]plan.Padded{j.PaddedLeft, j.PaddedRight} {
		for _, p := range side {
			d.columns[p.Column] = "pad(" + d.columns[p.From] + ")"
		}
	}
	return kind + "(" + strings.Join(parts, ", ") + ")"
}

func (d *describer) reduction(r plan.Reduction) string {
	name := r.Function.Name
	if r.Function.Meaning == plan.Pick {
		name = "pick"
	}
	if r.Distinct {
		name += "-distinct"
	}
	if r.Filter != nil {
		return name + "(" + d.list(r.Args) + " where " + d.expr(r.Filter) + ")"
	}
	return name + "(" + d.list(r.Args) + ")"
}

func (d *describer) list(exprs []*plan.Expr) string {
	var parts []string
	for _, e := range exprs {
		if e != nil {
			parts = append(parts, d.expr(e))
		}
	}
	return strings.Join(parts, ", ")
}

var opNames = map[plan.Op]string{
	plan.Equal: "eq", plan.Less: "lt", plan.LessOrEqual: "le", plan.Same: "same", plan.In: "in", plan.IsNull: "isnull",
	plan.Not: "not", plan.And: "and", plan.Or: "or", plan.Case: "case", plan.Coalesce: "coalesce", plan.Struct: "row",
	plan.Exists: "exists", plan.Any: "any", plan.Scalar: "scalar",
}

func (d *describer) expr(e *plan.Expr) string {
	switch e.Op {
	case plan.Unknown:
		return "?"
	case plan.ColumnRef:
		return d.columns[e.Column]
	case plan.Null:
		return "null"
	case plan.Literal:
		if e.Type.Numeric() || e.Type.Kind == plan.Boolean {
			return e.Text
		}
		return "'" + e.Text + "'"
	case plan.Field:
		return d.expr(e.Args[0]) + "." + e.Text
	case plan.Call:
		if len(e.Args) == 1 && (e.Function.Meaning == plan.Convert || e.Function.Promises.HasAny(plan.Exact|plan.ExactIfSameType)) {
			return d.expr(e.Args[0])
		}
		name, _, _ := strings.Cut(e.Function.Name, " ")
		return name + "(" + d.list(e.Args) + ")"
	}
	if e.Rows != nil {
		return opNames[e.Op] + "(" + strings.TrimSuffix(d.node(e.Rows)+", "+d.list(e.Args), ", ") + ")"
	}
	return opNames[e.Op] + "(" + d.list(e.Args) + ")"
}
