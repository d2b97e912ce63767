// Package snowflake is the dialect of Snowflake.
package snowflake

import (
	"github.com/dbtprove/dbtprove/dialects/bind"
	"github.com/dbtprove/dbtprove/dialects/syntax"
)

// Dialect is the engine's SQL under its default settings.
var Dialect = &bind.Dialect{
	Name: "snowflake",
	Syntax: syntax.Features{
		Operators:        syntax.AdditiveConcat,
		BackslashEscapes: true,
		DollarStrings:    true,
		SlashComments:    true,
		Lambdas:          true,
		ColonPaths:       true,
		TrailingCommas:   true,
		Top:              true,
		Minus:            true,
		AsofJoins:        true,
		NestedJoins:      true,
	},
	Names: bind.Names{Unquoted: bind.Upper, Quoted: bind.Exact},
	Rules: bind.Rules{
		Select:  bind.ColumnFirst,
		On:      bind.Undecided,
		Where:   bind.ColumnFirst,
		GroupBy: bind.ColumnFirst,
		Having:  bind.Undecided,
		Qualify: bind.ColumnFirst,

		ImplicitRecursion: true,
		ValuesPrefix:      "COLUMN",
		ValuesFrom:        1,
	},
	Functions: Functions,
	Adapters: []bind.Adapter{
		{Type: "snowflake", Enforced: bind.NotNull, Strategy: "merge", KeyedStrategy: "merge"},
	},
}
