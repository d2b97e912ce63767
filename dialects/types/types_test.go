package types_test

import (
	"strings"
	"testing"

	"github.com/dbtprove/dbtprove/dialects"
	"github.com/dbtprove/dbtprove/dialects/bigquery"
	"github.com/dbtprove/dbtprove/dialects/databricks"
	"github.com/dbtprove/dbtprove/dialects/duckdb"
	"github.com/dbtprove/dbtprove/dialects/mysql"
	"github.com/dbtprove/dbtprove/dialects/postgres"
	"github.com/dbtprove/dbtprove/dialects/redshift"
	"github.com/dbtprove/dbtprove/dialects/snowflake"
	"github.com/dbtprove/dbtprove/dialects/trino"
	"github.com/dbtprove/dbtprove/dialects/types"
	"github.com/dbtprove/dbtprove/plan"
)

func column(t plan.Type) *plan.Expr { return &plan.Expr{Op: plan.ColumnRef, Column: 1, Type: t} }

// keepsKey reports whether a conversion of a column leaves its values apart.
func keepsKey(e *plan.Expr) bool { return e.Op != plan.Call || e.Function.Promises.Has(plan.Injective) }

func TestSpellingsOfOneType(t *testing.T) {
	for _, c := range []struct {
		s         *types.System
		spellings string
	}{
		{duckdb.Types, "DECIMAL(18,3)|numeric( 18 , 3 )|decimal"},
		{duckdb.Types, "VARCHAR|text|varchar(3)"},
		{duckdb.Types, "INTEGER[]|integer []"},
		{postgres.Types, "timestamp(3) with time zone|TIMESTAMPTZ (3)|timestamp(3)  with\ntime zone"},
		{mysql.Types, "int(11) unsigned|INT UNSIGNED"},
		{redshift.Types, "varchar(max)|character varying(65535)"},
		{snowflake.Types, "NUMBER|number(38, 0)"},
	} {
		names := strings.Split(c.spellings, "|")
		for _, name := range names {
			if got, want := c.s.Declared(name), c.s.Declared(names[0]); got != want || got.Kind == plan.Symbolic {
				t.Errorf("%s is %+v, and %s is %+v", name, got, names[0], want)
			}
		}
	}
}

func TestNamesThatAreNotUnderstoodClaimNothing(t *testing.T) {
	for _, name := range []string{"my_enum", `"Char"`, "numeric(5,-2)", "float(10)", "interval day", "varchar(x)", "numeric(2,3)"} {
		if got := postgres.Types.Parse(name); got.Kind != plan.Unlisted || got.Traits != 0 {
			t.Errorf("%q is %+v", name, got)
		}
	}
}

func TestACollationWithinAColumnLeavesItsKind(t *testing.T) {
	for name, kind := range map[string]plan.Kind{
		"VARCHAR collate unknown": plan.Text, "VARCHAR collate unknown[]": plan.Array, "STRUCT(s VARCHAR collate unknown)": plan.Row,
	} {
		if got := duckdb.Types.Parse(name); got.Kind != kind || !types.Collated(got) {
			t.Errorf("%q is %+v", name, got)
		}
	}
}

func TestACatalogMayHideTheScale(t *testing.T) {
	if s := snowflake.Types; types.Whole(s.Parse("NUMBER")) || !types.Whole(s.Declared("NUMBER")) {
		t.Error("NUMBER is whole in SQL, and of any scale in a catalog")
	}
}

func TestElement(t *testing.T) {
	for s, name := range map[*types.System]string{duckdb.Types: "DATE[]", bigquery.Types: "ARRAY<DATE>", trino.Types: "array(date)"} {
		if got := s.Element(s.Parse(name)); got != s.Date {
			t.Errorf("%s holds %+v", name, got)
		}
	}
}

func TestNumbers(t *testing.T) {
	for _, c := range []struct {
		s             *types.System
		written, text string
		kind          plan.Kind
	}{
		{duckdb.Types, "007", "7", plan.Integer},
		{duckdb.Types, ".50", "0.50", plan.Decimal},
		{duckdb.Types, "1.5e2", "150", plan.Float},
		{postgres.Types, "15e-3", "0.015", plan.Decimal},
		{postgres.Types, "9223372036854775808", "9223372036854775808", plan.Decimal},
		{bigquery.Types, "1.5", "1.5", plan.Float},
		{duckdb.Types, "1e999999999", "", plan.Symbolic},
		{databricks.Types, "10L", "", plan.Symbolic},
	} {
		if e := c.s.Number(c.written, 0); e.Text != c.text || e.Type.Kind != c.kind {
			t.Errorf("%s is %q of %+v", c.written, e.Text, e.Type)
		}
	}
}

func TestStoring(t *testing.T) {
	for _, c := range []struct {
		s        *types.System
		from, to string
		keeps    bool
	}{
		{duckdb.Types, "decimal(5,2)", "decimal(5,1)", false},
		{duckdb.Types, "decimal(5,1)", "decimal(5,2)", true},
		{duckdb.Types, "varchar", "varchar(2)", true},
		{postgres.Types, "text", "varchar(2)", false},
		{postgres.Types, "varchar(2)", "text", true},
		{postgres.Types, "timestamp", "timestamp(0)", false},
		{postgres.Types, "bigint", "integer", true},
		{snowflake.Types, "NUMBER", "number", false},
		{snowflake.Types, "TEXT", "varchar(2)", true},
		{redshift.Types, "varchar", "varchar(2)", true},
		{databricks.Types, "string", "char(3)", false},
		{mysql.Types, "datetime", "datetime", false},
	} {
		if got := keepsKey(c.s.Store(column(c.s.Parse(c.from)), c.s.Declared(c.to))); got != c.keeps {
			t.Errorf("storing %s as %s keeps a key: %v", c.from, c.to, got)
		}
	}
}

func TestTablesReshapeSomeValues(t *testing.T) {
	s := mysql.Types
	quotient := mysql.Functions.Operator("/", 0, column(s.Parse("int")), s.Number("100000", 0))
	scaled := mysql.Functions.Operator("*", 0, quotient, s.Number("2", 0))
	for _, e := range []*plan.Expr{quotient, scaled} {
		if keepsKey(s.Output(column(e.Type))) {
			t.Errorf("MySQL keeps all digits of %+v", e.Type)
		}
	}
	if plain := column(s.Parse("decimal")); s.Output(plain) != plain {
		t.Error("MySQL changes a plain decimal")
	}
	if s := bigquery.Types; s.Output(column(s.Parse("array<int64>"))).Function.Promises.Has(plan.Strict) {
		t.Error("BigQuery keeps a NULL array")
	}
}

func TestUnionOfANumberAndAString(t *testing.T) {
	for s, want := range map[*types.System]bool{postgres.Types: true, duckdb.Types: false, mysql.Types: false} {
		if _, got := s.Union([]*plan.Expr{column(s.Counter()), s.String("1", 0)}); got.Numeric() != want {
			t.Errorf("got %+v", got)
		}
	}
}

func TestLooseningForgetsWhatIsKnownOfValues(t *testing.T) {
	s := duckdb.Types
	start := s.Cast(s.String("2024-01-01", 0), "timestamp", 0)
	if !types.Daily(start.Type) || s.Loosen(start).Type != s.Timestamp {
		t.Errorf("%+v becomes %+v", start.Type, s.Loosen(start).Type)
	}
}

// Two conversions with one name and type are taken for one, so the type must tell whom they meet.
func TestUnknownTypesMeetUnderTheirNames(t *testing.T) {
	s := duckdb.Types
	meet := func(other string) *plan.Expr {
		return s.Compare(plan.Equal, 0, column(s.Unknown("a")), column(s.Unknown(other))).Args[0]
	}
	if meet("a").Op != plan.ColumnRef || meet("b").Type.Is(meet("c").Type) || !meet("b").Type.Is(meet("b").Type) {
		t.Errorf("got %+v, %+v and %+v", meet("a"), meet("b").Type, meet("c").Type)
	}
	if meet("").Steady() {
		t.Error("a conversion to a type without a name is said to be repeatable")
	}
}

func TestNamesStayShort(t *testing.T) {
	s := duckdb.Types
	e := s.Collate(column(s.Text), "nocase", 0)
	for range 100 {
		e = duckdb.Functions.Call("json_extract", 0, e, e)
	}
	if len(e.Type.Name) > 300 || s.TextFrom("upper", []*plan.Expr{e}) == s.Text {
		t.Errorf("the name is long, or has lost the collation: %.400s", e.Type.Name)
	}
}

// Whatever names and literals meet, every result of a COALESCE has the type of the whole.
func FuzzMeeting(f *testing.F) {
	f.Add("numeric(12,2)", "timestamp(3) with time zone", "1.5")
	f.Add("array<int64>", "varchar(3) collate nocase", "2024-01-31")
	f.Add("float", "bigint unsigned", "1e-30")
	f.Fuzz(func(t *testing.T, first, second, text string) {
		for _, dialect := range dialects.All() {
			s := dialect.Functions.Types
			values := []*plan.Expr{
				column(s.Parse(first)), s.Cast(s.String(text, 0), second, 0), s.Number(text, 0), s.String(text, 0),
				s.Interval(s.String(text, 0), "", 0), s.Null(0), column(s.Element(s.Parse(first))),
			}
			for _, a := range values {
				for _, b := range values {
					s.Compare(plan.In, 0, a, b)
					s.Store(a, b.Type)
					if e := s.Coalesce(0, a, b); e.Args[0].Type != e.Type || e.Args[1].Type != e.Type {
						t.Fatalf("%+v and %+v meet as %+v", e.Args[0].Type, e.Args[1].Type, e.Type)
					}
				}
			}
		}
	})
}

func TestANumberThatMayBeComparedAsText(t *testing.T) {
	for _, c := range []struct {
		s        *types.System
		op       plan.Op
		text     string
		asNumber bool
	}{
		{postgres.Types, plan.Less, "10", true},
		{redshift.Types, plan.Less, "10", false},
		{redshift.Types, plan.In, "10", true},
		{redshift.Types, plan.In, "010", false},
	} {
		compared := c.s.Compare(c.op, 0, column(types.Int(32)), c.s.String(c.text, 0)).Args[1]
		if got := compared.Op == plan.Literal && compared.Type.Numeric(); got != c.asNumber {
			t.Errorf("%+v: the string is read as a number: %v", c, got)
		}
	}
}

func TestADocumentThatMeetsAStringMayBecomeNull(t *testing.T) {
	s := databricks.Types
	for _, c := range []struct {
		from  plan.Type
		keeps bool
	}{{s.Parse("variant"), false}, {s.Unknown("u"), false}, {s.Unknown(""), false}, {s.Scalar("u"), true}, {s.Text, true}} {
		united, _ := s.Union([]*plan.Expr{column(c.from), s.String("a", 0)})
		if got := united[0].Op != plan.Call || united[0].Function.Promises.Has(plan.KeepsNonNull); got != c.keeps {
			t.Errorf("%+v stays not NULL: %v", c.from, got)
		}
	}
}
