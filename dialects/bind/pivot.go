package bind

import (
	"slices"

	"github.com/dbtprove/dbtprove/dialects/syntax"
	"github.com/dbtprove/dbtprove/plan"
)

// pivot groups by the columns that the clause does not mention. Engines differ on what the new
// columns are called and on what an empty cell holds, so those stay unknown.
func (b *binder) pivot(v *syntax.Pivot, outer *scope) from {
	pos, input := at(v), b.source(v.Source, outer)
	r, name := input.flatten(), input.tables[0].name
	s := &scope{binder: b, parent: outer.skipLateral(), tables: input.tables, block: &block{}, allowed: aggregateStage, reads: map[plan.ColumnID]bool{}}
	s.exprs(v.For)
	for _, item := range v.Aggregates {
		s.expr(item.Expr)
	}
	keys := slices.DeleteFunc(slices.Clone(r.columns), func(c column) bool { return s.reads[c.id] })
	known := !isOpen(r.columns) && s.doubts == 0
	if v.GroupBy != nil {
		keys, known = nil, true
		p := projection{binder: b}
		for _, key := range v.GroupBy {
			keys = append(keys, column{name: b.itemName(key), id: p.define("", s.expr(key))})
		}
		r.node = p.over(r.node, pos)
	}
	if !known || len(keys) == 0 {
		return fromResult(b.unknownRows("this PIVOT", pos), name)
	}
	r = b.distinct(result{node: r.node, columns: keys}, pos)
	p := projection{binder: b}
	r.columns = append(r.columns, p.unknownGap("the cells of a PIVOT", pos))
	r.node = p.over(r.node, pos)
	return fromResult(r, name)
}

func (b *binder) unpivot(u *syntax.Unpivot, outer *scope) from {
	pos, input := at(u), b.source(u.Source, outer)
	r, name := input.flatten(), input.tables[0].name
	s := &scope{binder: b, parent: outer.skipLateral(), tables: input.tables}
	rows, used := make([][]*plan.Expr, len(u.In)), map[string]bool{}
	for i, item := range u.In {
		entries := []syntax.Expr{item.Expr}
		if row, ok := item.Expr.(*syntax.Row); ok {
			entries = row.Items
		}
		for _, entry := range entries {
			column, ok := entry.(*syntax.Name)
			if !ok || len(column.Parts) > 1 || len(entries) != len(u.Values) || len(u.Names) > 1 {
				return fromResult(b.unknownRows("this UNPIVOT", pos), name)
			}
			used[b.names.Fold(column.Parts[0])] = true
		}
		rows[i] = append([]*plan.Expr{b.unpivotLabel(item, pos)}, s.exprs(entries)...)
	}
	added := b.listed(rows, pos)
	r.node = &plan.Join{Pos: pos, Left: r.node, Right: added.node, Lateral: true}
	switch {
	case u.KeepsNulls:
	case len(u.Values) == 1:
		r.node = filter(r.node, b.types.IsNotNull(b.read(added.columns[1].id, pos), pos), pos)
	default:
		r.node = &plan.Subset{Pos: pos, Input: r.node}
	}
	r.columns = slices.DeleteFunc(r.columns, func(c column) bool { return used[c.name] })
	for i := range r.columns {
		if c := &r.columns[i]; c.gap != nil {
			c.gap = c.gap.except(used)
		}
	}
	// Engines differ on whether the name or the values come first.
	for i, ident := range slices.Concat(u.Names, u.Values) {
		r.columns = append(r.columns, column{name: b.names.Fold(ident), id: added.columns[i].id, loose: true})
	}
	return fromResult(b.distinguish(r, pos), name)
}

// unpivotLabel is the text that stands for an unpivoted column. Where names ignore case, it may
// be spelled as the table has it rather than as the query does.
func (b *binder) unpivotLabel(item syntax.Item, pos plan.Pos) *plan.Expr {
	label := item.Alias
	if label.IsSet() && b.sql[label.Pos] == '\'' {
		return b.types.String(label.Text, pos)
	}
	if name, ok := item.Expr.(*syntax.Name); ok && !label.IsSet() && b.names.Quoted == Exact {
		return b.types.String(b.names.Fold(name.Parts[0]), pos)
	}
	return unknown("the label of an unpivoted column", pos)
}
