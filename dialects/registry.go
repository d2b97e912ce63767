package dialects

import (
	"fmt"
	"slices"
	"strings"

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

// For returns the analyzer for a dbt adapter's type, in any case.
func For(adapter string) (Analyzer, error) {
	for _, dialect := range registry {
		if slices.Contains(dialect.Adapters, strings.ToLower(adapter)) {
			return analyzer{dialect}, nil
		}
	}
	return nil, fmt.Errorf("the adapter %q is not supported; the supported ones are %s", adapter, strings.Join(Adapters(), ", "))
}

// Adapters lists the types that For accepts, in order.
func Adapters() (types []string) {
	for _, dialect := range registry {
		types = append(types, dialect.Adapters...)
	}
	slices.Sort(types)
	return types
}
