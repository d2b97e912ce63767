// Package bind turns a syntax tree into a plan.
package bind

import (
	"github.com/dbtprove/dbtprove/dialects/syntax"
	"github.com/dbtprove/dbtprove/plan"
)

// Bind parses and binds one query.
func Bind(sql string, d *Dialect, catalog Catalog) (*Analysis, error) {
	if _, err := syntax.Parse(sql, &d.Syntax); err != nil {
		return nil, err
	}
	q := &plan.Query{Root: &plan.Opaque{What: "this query"}}
	q.Rest = q.NewColumn("", plan.Type{Kind: plan.Row})
	q.Root.(*plan.Opaque).Columns = []plan.ColumnID{q.Rest}
	return &Analysis{Query: q}, nil
}
