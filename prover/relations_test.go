package prover_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dbtprove/dbtprove/prover"
	. "github.com/dbtprove/dbtprove/prover/provertest"
	"github.com/dbtprove/dbtprove/review"
)

type object = map[string]any

func TestABrokenModelHarmsNoOther(t *testing.T) {
	project := Project{Sources: raw, Given: []Test{NotNull("broken", "id"), NotNull("below", "id")}, Models: []Model{
		{Name: "broken", SQL: "select id\nfrom {raw} where (("},
		{Name: "below", SQL: "select id from {broken}"},
	}}
	report := project.Report(t, review.Request{})
	if below, broken := report.Models[0], report.Models[1]; !below.Analyzed || broken.Analyzed || broken.Reason.Location.Line != 2 {
		t.Errorf("models: %+v, %+v %+v", below, broken, broken.Reason)
	}
	wantVerdict(t, report.Tests[0].Result, true)
	wantReason(t, report.Tests[1].Result, "sql-parse-failed")
}

func TestOnlyParentsAreRead(t *testing.T) {
	// dbt does not know to build a before a model that spells its name out.
	wantVerdict(t, Project{Models: []Model{
		{Name: "a", SQL: "select 1 as id"},
		{Name: "b", SQL: `select id from "db"."main"."a"`},
	}}.Prove(t, NotNull("b", "id")), false)
}

func TestEphemeralModelsLendTheirTests(t *testing.T) {
	got := Project{Sources: raw, Given: []Test{Unique("e", "id")}, Models: []Model{
		{Name: "e", SQL: "select id from {raw}", Materialized: "ephemeral"},
		{Name: "m", SQL: "with x as (select * from {e}) select * from x"},
	}}.Prove(t, Unique("m", "id"))
	wantVerdict(t, got, true)
}

func TestOpaqueModels(t *testing.T) {
	for name, c := range map[string]struct {
		model Model
		code  string
	}{
		"materialized view": {Model{Materialized: "materialized_view"}, "materialization"},
		"hook":              {Model{Config: object{"post-hook": []object{{"sql": "insert into {{ this }} values (null)"}}}}, "hook"},
		"uncompiled":        {Model{Fields: object{"compiled_code": nil}}, "not-compiled"},
	} {
		t.Run(name, func(t *testing.T) {
			c.model.Name, c.model.SQL = "m", "select 1 as id"
			wantReason(t, Project{Models: []Model{c.model, {Name: "other", SQL: "select 1"}}}.Prove(t, NotNull("m", "id")), c.code)
		})
	}
}

func TestAssumingHooksIsListed(t *testing.T) {
	project := Project{Assume: prover.Hooks, Models: []Model{
		{Name: "hooked", SQL: "select 1 as id", Config: object{"post-hook": []object{{"sql": "delete from {{ this }}"}}}},
		{Name: "granted", SQL: "select 1 as id", Config: object{"post-hook": []object{{"sql": "grant select on {{ this }} to r"}}}},
	}}
	for model, want := range map[string]prover.Assumptions{"hooked": prover.Hooks, "granted": 0} {
		got := project.Prove(t, NotNull(model, "id"))
		if wantVerdict(t, got, true); got.Proof.Assumptions != want {
			t.Errorf("%s: assumptions %v, want %v", model, got.Proof.Assumptions, want)
		}
	}
}

func TestStaleCatalog(t *testing.T) {
	t.Run("a column that it lacks", func(t *testing.T) {
		project := Project{Sources: raw, Given: []Test{NotNull("raw", "added")}, Models: []Model{{Name: "m", SQL: "select added from {raw}"}}}
		wantVerdict(t, project.Prove(t, NotNull("m", "added")), true)
	})
	t.Run("it no longer tells what * means", func(t *testing.T) {
		project := Project{Sources: map[string]string{"raw": "id INTEGER"}, Models: []Model{{Name: "m", SQL: "select distinct * from {raw}"}}}
		wantVerdict(t, project.Prove(t, Unique("m", "id")), true)
		project.Models[0].SQL += " where added > 0"
		wantVerdict(t, project.Prove(t, Unique("m", "id")), false)
	})
	t.Run("a test that may not bind", func(t *testing.T) {
		project := Project{Sources: raw, Models: []Model{{Name: "m", SQL: "select 1 as id from {raw}"}}}
		wantReason(t, project.Prove(t, NotNull("m", "id").Where("typo > 0")), "unknown-column")
	})
}

func TestCatalogFillsOnlyWhatTheSQLLeavesOpen(t *testing.T) {
	for name, c := range map[string]struct {
		sql, catalog string
		filled       bool
	}{
		"agrees":         {"select id, 'x' as k from {raw}", "id INTEGER, k VARCHAR", true},
		"closes a star":  {"select * from {raw}", "id INTEGER, k VARCHAR", true},
		"other columns":  {"select id, 'x' as k from {raw}", "id INTEGER, old VARCHAR", false},
		"one more":       {"select id from {raw}", "id INTEGER, old VARCHAR", false},
		"a type differs": {"select id, 'x' as k from {raw}", "id INTEGER, k DATE", false},
	} {
		t.Run(name, func(t *testing.T) {
			project := Project{Sources: map[string]string{"raw": ""}, Models: []Model{{Name: "m", SQL: c.sql, Catalog: c.catalog}}}.Load(t)
			columns, complete := project.Columns(project.Manifest.Node("model.p.m"))
			if !complete || columns[0].Type.Numeric() != c.filled {
				t.Errorf("got %+v, complete %v", columns, complete)
			}
		})
	}
}

func contracted(sql, materialized, amountType string, constraints ...object) Model {
	return Model{
		Name: "m", SQL: sql, Materialized: materialized, Config: object{"contract": object{"enforced": true}},
		Fields: object{"columns": object{"amount": object{"name": "amount", "data_type": amountType, "constraints": constraints}}},
	}
}

func TestAContractCasts(t *testing.T) {
	for declared, proved := range map[string]bool{"numeric(9,2)": true, "numeric(12,4)": true, "numeric(9,1)": false, "integer": false} {
		t.Run(declared, func(t *testing.T) {
			project := Project{Dialect: "postgres", Sources: raw, Models: []Model{contracted("select distinct amount from {raw}", "table", declared)}}
			wantVerdict(t, project.Prove(t, Unique("m", "amount")), proved)
		})
	}
}

func TestConstraintsArePremisesOnlyIfEnforced(t *testing.T) {
	for name, c := range map[string]struct {
		dialect, materialized string
		proved                bool
	}{
		"table":        {"postgres", "table", true},
		"view":         {"postgres", "view", false},
		"not enforced": {"snowflake", "table", false},
	} {
		t.Run(name, func(t *testing.T) {
			project := Project{Dialect: c.dialect, Sources: raw, Models: []Model{
				contracted("select amount from {raw}", c.materialized, "decimal(9,2)", object{"type": "primary_key"}),
				{Name: "below", SQL: "select amount from {m}"},
			}}
			wantVerdict(t, project.Prove(t, Unique("below", "amount")), c.proved)
			wantVerdict(t, project.Report(t, review.Request{}).Constraints[0].Result, false) // it does not rest on itself
		})
	}
}

func TestNotNullLetsInARowOfNulls(t *testing.T) {
	for _, constraint := range []string{"not_null", "primary_key"} {
		for declared, proved := range map[string]bool{"numeric(9,2)": true, "priced": false} {
			model := contracted("select cast(amount as "+declared+") as amount from {raw}", "table", declared, object{"type": constraint})
			wantVerdict(t, Project{Dialect: "postgres", Sources: raw, Models: []Model{model}}.Prove(t, NotNull("m", "amount")), proved)
		}
	}
}

func TestConstraintVerdicts(t *testing.T) {
	report := Project{Dialect: "postgres", Sources: raw, Models: []Model{contracted(
		"select amount from {raw} where amount > 0 group by amount", "table", "decimal(9,2)",
		object{"type": "primary_key"},
		object{"type": "check", "expression": "amount >= 0"},
		object{"type": "check", "expression": "amount > 1"},
		object{"type": "foreign_key", "to": "source('s', 'raw')", "to_columns": []string{"amount"}},
		object{"type": "foreign_key", "to": `"db"."main"."raw"`, "to_columns": []string{"id"}},
		object{"type": "foreign_key", "expression": "elsewhere (id)"},
	)}}.Report(t, review.Request{})
	var got []bool
	for _, c := range report.Constraints {
		got = append(got, c.Verdict == prover.Proved)
	}
	if want := []bool{true, true, false, true, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOrigins(t *testing.T) {
	project := Project{Sources: map[string]string{"raw": raw["raw"], "kinds": raw["kinds"], "open": ""}, Models: []Model{
		{Name: "m", SQL: "with x as (select id as key, kind, id + 1 as next from {raw}) select x.*, k.label from x left join {kinds} k using (kind)"},
		{Name: "both", SQL: "select kind from {raw} union all select label from {kinds}"},
		{Name: "star", SQL: "select * from {open} where id > 0"},
	}}.Load(t)
	for _, c := range []struct{ model, column, want string }{
		{"m", "key", "raw.id "}, {"m", "label", "kinds.label? "}, {"m", "next", ""}, {"m", "absent", ""},
		{"both", "kind", "raw.kind kinds.label "}, {"star", "any", "open.any "},
	} {
		var origins strings.Builder
		for _, o := range project.Origins(project.Manifest.Node("model.p."+c.model), c.column) {
			origins.WriteString(o.Node.Name + "." + o.Column + map[bool]string{true: "? ", false: " "}[o.Padded])
		}
		if got := origins.String(); got != c.want {
			t.Errorf("%s.%s: got %q, want %q", c.model, c.column, got, c.want)
		}
	}
}

func TestAModelSavedWithAByteOrderMark(t *testing.T) {
	project := Project{Dialect: "postgres", Sources: raw, Models: []Model{{Name: "m", SQL: "\uFEFFselect distinct id\r\nfrom {raw}"}}}
	wantVerdict(t, project.Prove(t, Unique("m", "id")), true)
}

func TestAModelOfAnotherProjectLendsItsTests(t *testing.T) {
	for _, path := range []string{"", "models/theirs.sql"} { // with a file, it is a view whose SQL is not known
		wantVerdict(t, Project{Given: []Test{Unique("theirs", "id")}, Models: []Model{
			{Name: "theirs", Materialized: "view", Fields: map[string]any{"original_file_path": path, "package_name": "other"}},
			{Name: "m", SQL: "select id from {theirs}"},
		}}.Prove(t, Unique("m", "id")), path == "")
	}
}

func TestADeclaredScalarFunctionReturnsNoRows(t *testing.T) {
	for _, c := range []struct {
		dialect, call, kind, returns string
		proved                       bool
	}{
		{"postgres", `"db"."main"."f"`, "scalar", "integer", true},
		{"postgres", `"db"."other"."f"`, "scalar", "integer", false},
		{"postgres", `"db"."main"."f"`, "table", "integer", false},
		{"postgres", `"db"."main"."f"`, "scalar", "SETOF integer", false},
		{"duckdb", `"db"."main"."f"`, "scalar", "integer", false}, // a macro may unnest
	} {
		wantVerdict(t, Project{Dialect: c.dialect, Sources: raw, Given: []Test{Unique("raw", "id")}, Models: []Model{
			{Name: "f", SQL: "select 1", Config: map[string]any{"materialized": "function", "type": c.kind},
				Fields: map[string]any{"resource_type": "function", "relation_name": nil, "returns": map[string]any{"data_type": c.returns}}},
			{Name: "m", SQL: "select id, " + c.call + "(id) as x from {raw} -- {f}"},
		}}.Prove(t, Unique("m", "id")), c.proved)
	}
}
