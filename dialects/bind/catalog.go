package bind

import (
	"github.com/dbtprove/dbtprove/dialects/syntax"
	"github.com/dbtprove/dbtprove/plan"
)

// Catalog finds a relation by the folded parts of its name, as the SQL gives them. It returns nil
// for one that it does not know.
type Catalog func(name []string) *Relation

// Relation is a table or view that a query may read. The binder does not change it.
type Relation struct {
	ID      string   // what a Scan calls it
	Columns []Column // in the relation's order, unless it is open
	// Open is set if there may be more columns. Those listed must be certain to exist.
	Open bool
	// Unordered is set if the columns are all there, but perhaps stored in another order.
	Unordered bool
}

// Column is one column of a Relation.
type Column struct {
	Name string // folded
	// Type may be left zero, and is then a symbolic type of that relation and column.
	Type plan.Type
}

// Analysis is a bound query.
type Analysis struct {
	*plan.Query
	// Unresolved lists the names that no known column answers to. Each is an unknown value in the
	// plan: either the engine will reject the query, or the catalog is out of date.
	Unresolved []*syntax.Error
}
