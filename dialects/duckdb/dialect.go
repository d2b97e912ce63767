// Package duckdb is the dialect of DuckDB.
package duckdb

import (
	"github.com/dbtprove/dbtprove/dialects/bind"
	"github.com/dbtprove/dbtprove/dialects/syntax"
)

// Dialect is the engine's SQL under its default settings.
var Dialect = &bind.Dialect{
	Name: "duckdb",
	Syntax: syntax.Features{
		DollarStrings:   true,
		DollarTags:      true,
		NestedComments:  true,
		CustomOperators: true,
		LooseIs:         true,
		Lambdas:         true,
		LooseArrows:     true,
		TrailingCommas:  true,
		PrefixAliases:   true,
		ColumnsStar:     true,
		FromFirst:       true,
		SemiJoins:       true,
		AsofJoins:       true,
		PositionalJoins: true,
		NestedJoins:     true,
		FileTables:      true,
	},
	Names: bind.Names{Unquoted: bind.Lower, Quoted: bind.Lower},
	Rules: bind.Rules{
		Select:  bind.ColumnFirst,
		On:      bind.Undecided,
		Where:   bind.ColumnFirst,
		GroupBy: bind.ColumnFirst,
		Having:  bind.GroupedFirst,
		Qualify: bind.ColumnFirst,

		FirstDuplicateWins: true,
		UsingKeepsPlace:    true,
		RowNames:           true,
		FieldPaths:         true,
		ImplicitLateral:    true,
		SetsInSelect:       true,
		NestedSets:         true,
		ValuesPrefix:       "col",
	},
	Functions: Functions,
	Adapters: []bind.Adapter{
		{Type: "duckdb", Enforced: bind.AllConstraints, Strategy: "delete+insert", KeyedStrategy: "delete+insert"},
	},
}
