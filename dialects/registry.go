package dialects

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt/adapter"
	"github.com/dbtprove/dbtprove/dialects/bigquery"
	"github.com/dbtprove/dbtprove/dialects/bind"
	"github.com/dbtprove/dbtprove/dialects/databricks"
	"github.com/dbtprove/dbtprove/dialects/duckdb"
	"github.com/dbtprove/dbtprove/dialects/mysql"
	"github.com/dbtprove/dbtprove/dialects/postgres"
	"github.com/dbtprove/dbtprove/dialects/redshift"
	"github.com/dbtprove/dbtprove/dialects/snowflake"
	"github.com/dbtprove/dbtprove/dialects/trino"
)

var registry = []*bind.Dialect{
	bigquery.Dialect,
	databricks.Dialect,
	duckdb.Dialect,
	mysql.Dialect,
	postgres.Dialect,
	redshift.Dialect,
	snowflake.Dialect,
	trino.Dialect,
}

// All lists the dialects, by name.
func All() []*bind.Dialect { return slices.Clone(registry) }

// For returns the analyzer for a dbt adapter's type, in any case.
func For(adapterType string) (Analyzer, error) {
	if dialect, _ := find(strings.ToLower(adapterType)); dialect != nil {
		return analyzer{dialect}, nil
	}
	return nil, fmt.Errorf("the adapter %q is not supported; the supported ones are %s", adapterType, strings.Join(Adapters(), ", "))
}

// Adapter is the [adapter.Finder] of all dialects.
func Adapter(adapterType string) adapter.Traits {
	dialect, traits := find(adapterType)
	if dialect == nil {
		return traits
	}
	from, lexing := &dialect.Syntax, &traits.Lexing
	lexing.NestedComments = from.NestedComments || from.UnclearNesting
	lexing.BackslashEscapes = from.BackslashEscapes
	lexing.DollarQuotes = lexing.DollarQuotes || from.DollarStrings
	lexing.TripleQuotes = from.TripleQuotes
	lexing.ExecutableComments = from.ExecutableComments
	if from.HashComments {
		lexing.LineComment = "#"
	} else if from.SlashComments {
		lexing.LineComment = "//"
	}
	if !from.BacktickNames {
		lexing.NameQuote = `"`
	}
	return traits
}

func find(adapterType string) (*bind.Dialect, adapter.Traits) {
	for _, dialect := range registry {
		for _, traits := range dialect.Adapters {
			if traits.Type == adapterType {
				return dialect, traits
			}
		}
	}
	return nil, adapter.Traits{Type: adapterType}
}

// Adapters lists the types that For accepts, in order.
func Adapters() (types []string) {
	for _, dialect := range registry {
		for _, traits := range dialect.Adapters {
			types = append(types, traits.Type)
		}
	}
	slices.Sort(types)
	return types
}
