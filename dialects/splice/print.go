package splice

import (
	"fmt"
	"strings"

	"github.com/dbtprove/dbtprove/dialects/types"
	"github.com/dbtprove/dbtprove/plan"
)

// spelling is how an engine writes the values by which a table can be sliced, and reads them back.
type spelling struct {
	text  string
	types []string // the first is for whole numbers
	// formats, if set, has for each of types the format under which no digit is lost.
	formats []string
	// bareDecimals says that dbt gives the type of a decimal column without its precision.
	bareDecimals bool
}

var spellings = map[string]spelling{
	"bigquery":   {text: "string", types: []string{"int64", "date", "datetime", "timestamp"}, bareDecimals: true},
	"databricks": {text: "string", types: []string{"bigint", "date", "timestamp_ntz", "timestamp"}},
	"duckdb":     {text: "varchar", types: []string{"bigint", "date", "timestamp", "timestamptz"}},
	"mysql":      {text: "char", types: []string{"signed", "date", "datetime(6)"}},
	"postgres":   {text: "varchar", types: []string{"bigint", "date", "timestamp", "timestamptz"}},
	"redshift":   {text: "varchar", types: []string{"bigint", "date", "timestamp", "timestamptz"}},
	"snowflake": {
		text: "varchar", types: []string{"bigint", "date", "timestamp_ntz", "timestamp_ltz", "timestamp_tz"},
		formats: []string{"TM9", "YYYY-MM-DD", "YYYY-MM-DD HH24:MI:SS.FF9", "YYYY-MM-DD HH24:MI:SS.FF9 TZH:TZM", "YYYY-MM-DD HH24:MI:SS.FF9 TZH:TZM"},
	},
	"trino": {text: "varchar", types: []string{"bigint", "date", "timestamp(6)", "timestamp(6) with time zone"}},
}

// TypeName names the type to which a literal is cast, so as to stand for a whole number, a date, a
// timestamp or plain text of type t. It is empty for any other type.
func (d *Dialect) TypeName(t plan.Type) string {
	names := spellings[d.sql.Name].types
	if t.Kind == plan.Integer || t.Kind == plan.Decimal {
		return names[0]
	}
	if t.Kind == plan.Text && t.Name == "" && t.Has(plan.Faithful) {
		return spellings[d.sql.Name].text
	}
	for _, name := range names[1:] {
		if declared := d.sql.Functions.Types.Declared(name); declared.Kind == t.Kind && declared.Name == t.Name {
			return name
		}
	}
	return ""
}

// MayRound reports whether a column that is described as of type t may drop digits of a second.
func (d *Dialect) MayRound(t plan.Type) bool {
	system := d.sql.Functions.Types
	return t.Kind == plan.Timestamp && (system.HidesFractions || t.Size < system.Timestamp.Size)
}

// StoresAsIs reports whether a column keeps a value, and how it compares, given that dbt prints their
// types alike. What dbt prints may leave out a collation, padding, the digits of a second and the
// elements of an array. The column's type is as the warehouse describes it, or zero if it has not.
func (d *Dialect) StoresAsIs(value, column plan.Type) bool {
	if column == (plan.Type{}) {
		return value.Kind == plan.Boolean || value.Kind == plan.Integer || value.Kind == plan.Date
	}
	switch column.Kind {
	case plan.Boolean, plan.Integer, plan.Date, plan.Float:
		return true
	case plan.Decimal:
		return !spellings[d.sql.Name].bareDecimals
	case plan.Timestamp:
		return !d.MayRound(column)
	case plan.Text:
		plain := value.Kind == plan.Text && value.Name == "" || value.Kind == plan.Symbolic && column.Size == 0 && !types.Collated(value)
		return plain && column.Name == ""
	}
	return column.Kind == plan.Other && column.Name == "uuid"
}

// Alone returns the query of one row whose one column is the operand.
func (o Operand) Alone() string { return o.With + "select " + o.Text + " as dbtprove_value" }

// Print returns the query of an operand's value as text. Its second column is 1 if that text, cast to
// the named type, is the value again, and so no setting or lost digit stands between the two.
func (d *Dialect) Print(o Operand, typeName string) string {
	s := spellings[d.sql.Name]
	text := "cast(dbtprove_value as " + s.text + ")"
	for i, format := range s.formats {
		if s.types[i] == typeName {
			text = "to_varchar(dbtprove_value, '" + format + "')"
		}
	}
	// The limit keeps an engine from evaluating the operand for each mention.
	return fmt.Sprintf("%sselect %s as dbtprove_text,\n  case when cast(%[2]s as %s) = dbtprove_value then 1 else 0 end as dbtprove_exact\nfrom (%s limit 1) dbtprove_bound",
		o.With, text, typeName, strings.TrimPrefix(o.Alone(), o.With))
}
