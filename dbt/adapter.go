package dbt

import "slices"

// adapter is what dbt's behaviour takes from the warehouse's adapter.
type adapter struct {
	// lineage is the adapter and those it inherits macros from.
	lineage []string
	// strategy is the incremental strategy of a model that names none.
	strategy string
	// enforces lists the constraints that the warehouse checks as rows are written.
	enforces []ConstraintType
}

var (
	allConstraints = []ConstraintType{NotNull, Unique, PrimaryKey, ForeignKey, Check}
	onlyNotNull    = []ConstraintType{NotNull}

	adapters = map[string]adapter{
		"postgres":   {[]string{"postgres"}, "delete+insert", allConstraints},
		"duckdb":     {[]string{"duckdb"}, "delete+insert", allConstraints},
		"redshift":   {[]string{"redshift", "postgres"}, "delete+insert", onlyNotNull},
		"snowflake":  {[]string{"snowflake"}, "merge", onlyNotNull},
		"bigquery":   {[]string{"bigquery"}, "merge", onlyNotNull},
		"databricks": {[]string{"databricks", "spark"}, "merge", nil},
		"spark":      {[]string{"spark"}, "append", nil},
		"trino":      {[]string{"trino"}, "append", nil},
		"athena":     {[]string{"athena"}, "insert_overwrite", nil},
		"mysql":      {[]string{"mysql"}, "delete+insert", nil},
		"mariadb":    {[]string{"mariadb"}, "delete+insert", nil},
	}
)

func adapterOf(m *Manifest) adapter {
	if a, ok := adapters[m.Metadata.Adapter]; ok {
		return a
	}
	return adapter{lineage: []string{m.Metadata.Adapter}}
}

// prefixes lists the variants of a macro that apply, the most specific first.
func (a adapter) prefixes() []string { return append(slices.Clip(a.lineage), "default") }
