// Package postgres is the dialect of PostgreSQL.
package postgres

import (
	"github.com/dbtprove/dbtprove/dialects/bind"
	"github.com/dbtprove/dbtprove/dialects/syntax"
)

// Dialect is the engine's SQL under its default settings.
var Dialect = &bind.Dialect{
	Name: "postgres",
	Syntax: syntax.Features{
		DollarStrings:   true,
		DollarTags:      true,
		NestedComments:  true,
		CustomOperators: true,
		LooseIs:         true,
		EmptySelect:     true,
		NestedJoins:     true,
	},
	Names: bind.Names{Unquoted: bind.Lower, Quoted: bind.Exact, Longest: 63},
	Rules: bind.Rules{
		Select:  bind.ColumnOnly,
		On:      bind.ColumnOnly,
		Where:   bind.ColumnOnly,
		GroupBy: bind.ColumnFirst,
		Having:  bind.ColumnOnly,
		Qualify: bind.ColumnOnly,

		RowNames:       true,
		ElementAliases: true,
		SetsInSelect:   true,
		NestedSets:     true,
		BareColumns:    true,
		FunctionNames:  true,
		ValuesPrefix:   "column",
		ValuesFrom:     1,
	},
	Functions: Functions,
	Adapters: []bind.Adapter{
		{Type: "postgres", Enforced: bind.AllConstraints, Strategy: "append", KeyedStrategy: "delete+insert"},
	},
}
