package dialects_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/dbtprove/dbtprove/dbt/adapter"
	"github.com/dbtprove/dbtprove/dialects"
)

func analyzer(t testing.TB, adapter string) dialects.Analyzer {
	t.Helper()
	a, err := dialects.For(adapter)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// catalog knows t(a, b, s), u(b, a, c), the open relations o and p, and the ephemeral model e(a).
func catalog(a dialects.Analyzer) dialects.Catalog {
	relations := map[string]*dialects.Relation{"o": {ID: "o", Open: true}, "p": {ID: "p", Open: true}}
	for name, columns := range map[string]string{"t": "a b s", "u": "b a c", "__dbt__cte__e": "a"} {
		relation := &dialects.Relation{ID: strings.TrimPrefix(name, "__dbt__cte__")}
		for column := range strings.FieldsSeq(columns) {
			folded, _ := a.ColumnName(column)
			typ := a.Types().Declared("bigint")
			if column == "s" {
				typ = a.Types().String("", 0).Type
			}
			relation.Columns = append(relation.Columns, dialects.Column{Name: folded, Type: typ, Spelling: folded})
		}
		relations[name] = relation
	}
	return func(name []string) *dialects.Relation { return relations[strings.ToLower(name[len(name)-1])] }
}

func TestAdaptersLexAsTheirDialects(t *testing.T) {
	for adapterType, want := range map[string]adapter.Lexing{
		"snowflake":  {LineComment: "//", BackslashEscapes: true, DollarQuotes: true, NameQuote: `"`},
		"bigquery":   {LineComment: "#", BackslashEscapes: true, TripleQuotes: true},
		"databricks": {NestedComments: true, BackslashEscapes: true, DollarQuotes: true},
		"spark":      {NestedComments: true, BackslashEscapes: true},
		"mysql5":     {LineComment: "#", BackslashEscapes: true, ExecutableComments: true},
		"sqlserver":  {},
	} {
		if got := dialects.Adapter(adapterType); got.Type != adapterType || got.Lexing != want {
			t.Errorf("%s: got %+v", adapterType, got)
		}
	}
}

func TestAdaptersShareDialects(t *testing.T) {
	for adapter, dialect := range map[string]string{"Spark": "databricks", "athena": "trino", "mariadb": "mysql", "duckdb": "duckdb"} {
		if got := analyzer(t, adapter).Name(); got != dialect {
			t.Errorf("%s is read as %s, want %s", adapter, got, dialect)
		}
	}
	if _, err := dialects.For("sqlserver"); err == nil || !strings.Contains(err.Error(), `"sqlserver"`) || !strings.Contains(err.Error(), "snowflake") {
		t.Errorf("got %v, want an error that names the adapter and the supported ones", err)
	}
}

func TestRelationNames(t *testing.T) {
	for _, c := range []struct{ adapter, sql, want string }{
		{"postgres", `"Db".Shop."a.b"`, "Db|shop|a.b"},
		{"postgres", strings.Repeat("x", 62) + "é", strings.Repeat("x", 62)},
		{"duckdb", `"Db".Shop."É"`, "db|shop|É"},
		{"snowflake", `db."Shop".t`, "DB|Shop|T"},
		{"snowflake", `db..t`, "DB||T"},
		{"redshift", `"Db"."a""b"`, `db|a"b`},
		{"bigquery", "`my-project.Shop`.Orders", "my-project|Shop|Orders"},
		{"bigquery", "my-project-1.Shop.t", "my-project-1|Shop|t"},
		{"databricks", "`Main`.`a``b`.2É", "main|a`b|2é"},
		{"mysql", "`Shop`.Orders", "Shop|Orders"},
		{"trino", `"Hive".T`, "hive|t"},
		{"duckdb", "read_csv('x')", ""},
	} {
		if got := strings.Join(analyzer(t, c.adapter).RelationName(c.sql), "|"); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.adapter, c.sql, got, c.want)
		}
	}
}

func TestQuotedNamesStayOneName(t *testing.T) {
	for _, adapter := range dialects.Adapters() {
		a := analyzer(t, adapter)
		for _, name := range []string{"Plain", "a b", `a"b`, "a'b", "select", "a -- b"} {
			if got, ok := a.ColumnName(a.Quote(name)); !ok || got != a.StoredName(name) {
				t.Errorf("%s: %s is read back as %q", adapter, a.Quote(name), got)
			}
		}
		if got, ok := a.ColumnName("a || b"); ok {
			t.Errorf("%s: an expression is read as the name %q", adapter, got)
		}
	}
}

func TestErrorsHaveAPlace(t *testing.T) {
	a, sql := analyzer(t, "duckdb"), "select a,\r\n  'é' || from t"
	_, err := a.Analyze(sql, catalog(a))
	located, ok := errors.AsType[*dialects.Error](err)
	if !ok {
		t.Fatalf("got %v", err)
	}
	if rest := sql[located.Offset:]; rest != "from t" {
		t.Errorf("the error is before %q", rest)
	}
}

func TestMarkersOfBrokenSQL(t *testing.T) {
	markers := analyzer(t, "duckdb").Markers("select {{ x }} '/**ASSERT UNIQUE(b)**/' /**ASSERT UNIQUE(a)**/ 'open")
	if len(markers) != 1 || markers[0].Text != "/**ASSERT UNIQUE(a)**/" {
		t.Errorf("got %+v", markers)
	}
}

func TestKnowsFunction(t *testing.T) {
	a := analyzer(t, "postgres")
	if !a.KnowsFunction("lower") || !a.KnowsFunction("grouping") || a.KnowsFunction("my_udf") {
		t.Error("built-ins and users' functions are not told apart")
	}
}

func TestWhatReadersLearnOfAModel(t *testing.T) {
	a := analyzer(t, "duckdb")
	seed := func([]string) *dialects.Relation { return &dialects.Relation{ID: "seed", Open: true, Scalars: true} }
	got, err := a.Analyze(`select 1 as "Jan", * from seed`, seed)
	if err != nil {
		t.Fatal(err)
	}
	if !got.Scalars || got.Columns[got.Rest].Type.Name != "seed" || got.Spellings[0] != "Jan" {
		t.Errorf("got %+v", got)
	}
}

func TestOutputsKnowTheirItems(t *testing.T) {
	a, sql := analyzer(t, "postgres"), "with x as (select a from t) select *, a + 1 as y from x"
	got, err := a.Analyze(sql, catalog(a))
	if err != nil {
		t.Fatal(err)
	}
	if star, sum := sql[got.Output[0].Pos:], sql[got.Output[1].Pos:]; !strings.HasPrefix(star, "*") || !strings.HasPrefix(sum, "a + 1") {
		t.Errorf("the outputs start at %q and %q", star, sum)
	}
}

func TestPipeKeyHoldsNoAggregate(t *testing.T) {
	a := analyzer(t, "bigquery")
	if _, err := a.Analyze("from t |> aggregate count(*) as n group by max(a)", catalog(a)); err == nil || !strings.Contains(err.Error(), "grouping key") {
		t.Errorf("got %v", err)
	}
}
