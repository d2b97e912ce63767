package prover_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/prover"
	. "github.com/dbtprove/dbtprove/prover/provertest"
)

func withCode(p *prover.Project, model string, code prover.Code) *prover.Project {
	return p.WithCode(func(n *dbt.Node) prover.Code {
		if n.Name != model {
			return prover.Code{SQL: n.CompiledCode}
		}
		return code
	})
}

func TestOtherCode(t *testing.T) {
	project := copies(NotNull("raw", "id")).Load(t, NotNull("b", "id").Named("goal"))
	goal, trusting := project.Manifest.Node("test.p.goal"), prover.Options{TrustTests: true}
	wantVerdict(t, project.Prover(trusting).Test(goal), true)
	wantReason(t, withCode(project, "a", prover.Code{Opaque: "was not built"}).Prover(trusting).Test(goal), "not-built")
	wantVerdict(t, withCode(project, "a", prover.Code{SQL: "select null as id"}).Prover(trusting).Test(goal), false)
}

func TestOneRunOfAnIncrementalModel(t *testing.T) {
	project := incremental(perID, perID, object{"unique_key": "id"}).Load(t, Unique("m", "id").Named("goal"), NotNull("m", "low").Named("other"))
	goal, other := project.Manifest.Node("test.p.goal"), project.Manifest.Node("test.p.other")
	for name, c := range map[string]struct {
		code   prover.Code
		proved bool
	}{
		"afresh":           {prover.Code{Branch: prover.FirstLoad}, true},
		"it passed before": {prover.Code{Branch: prover.NextRun, Base: []*dbt.Node{goal}, SameTypes: true}, true},
		"another passed":   {prover.Code{Branch: prover.NextRun, Base: []*dbt.Node{other}, SameTypes: true}, false},
		"unknown types":    {prover.Code{Branch: prover.NextRun, Base: []*dbt.Node{goal}}, false},
	} {
		t.Run(name, func(t *testing.T) {
			c.code.SQL = project.Manifest.Node("model.p.m").CompiledCode
			got := Decide(t, withCode(project, "m", c.code).Prover(prover.Options{}), goal)
			if wantVerdict(t, got, c.proved); c.proved && len(got.Proof.Incremental) > 0 {
				t.Errorf("it speaks of all runs: %v", got.Proof.Incremental)
			}
		})
	}
}

func TestOneRunKeepsAKeyOnlyInAColumnThatStoresItAsItIs(t *testing.T) {
	const printedAlike, unseen = true, false // by dbt, during the load
	for _, c := range []struct {
		dialect, batch, table string // the table's type is empty if it is not described
		sameTypes, proved     bool
	}{
		{"postgres", "integer", "", printedAlike, true},
		{"postgres", "text", "", printedAlike, false},
		{"postgres", "text", "text", printedAlike, true},
		{"postgres", "text", "text collate 7", printedAlike, false},
		{"postgres", "text collate 7", "text", printedAlike, false},
		{"postgres", "varchar(3)", "character varying(3)", printedAlike, true},
		{"postgres", "varchar(3)", "character(3)", printedAlike, false},
		{"postgres", "timestamp", "timestamp without time zone", printedAlike, true},
		{"postgres", "timestamp", "timestamp(0) without time zone", printedAlike, false},
		{"postgres", "time", "time(0) without time zone", printedAlike, false},
		{"postgres", "numeric[]", "numeric(3,0)[]", printedAlike, false},
		{"postgres", "uuid", "uuid", printedAlike, true},
		{"postgres", "numeric(9,2)", "numeric(9,2)", printedAlike, true},
		{"bigquery", "NUMERIC", "NUMERIC(9, 0)", printedAlike, false},
		{"snowflake", "TIMESTAMP_NTZ", "TIMESTAMP_NTZ", printedAlike, false},

		{"duckdb", "INTEGER", "", unseen, false},
		{"duckdb", "INTEGER", "BIGINT", unseen, true},
		{"duckdb", "INTEGER", "FLOAT", unseen, false},
		{"duckdb", "INTEGER", "BOOLEAN", unseen, false},
		{"duckdb", "VARCHAR", "VARCHAR", unseen, true},
		{"duckdb", "VARCHAR", "INTEGER", unseen, false},
		{"duckdb", "VARCHAR", "VARCHAR collate unknown", unseen, false},
		{"duckdb", "DECIMAL(9,2)", "DECIMAL(9,2)", unseen, true},
		{"duckdb", "DECIMAL(9,2)", "DECIMAL(9,1)", unseen, false},
		{"duckdb", "TIMESTAMP", "DATE", unseen, false},
		{"duckdb", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE", unseen, false},
		{"duckdb", "TIMESTAMP_NS", "TIMESTAMP", unseen, false},
		{"duckdb", "TIMESTAMP", "TIMESTAMP", unseen, true},
		{"duckdb", "TIMESTAMP", "TIMESTAMP_MS", unseen, false},
		{"duckdb", "TIMESTAMP", "TIMESTAMP_S", unseen, false},
		{"duckdb", "DOUBLE", "FLOAT", unseen, false},
		{"postgres", "text", "character varying(3)", unseen, false}, // it drops the blanks that do not fit
	} {
		const sql = "select distinct k from {raw} where k is not null"
		p := incremental(sql, sql, object{"unique_key": "k"})
		p.Dialect, p.Sources = c.dialect, map[string]string{"raw": "k " + c.batch}
		project := p.Load(t, Unique("m", "k").Named("goal"))
		goal := project.Manifest.Node("test.p.goal")
		code := prover.Code{SQL: goal.Parents[0].CompiledCode, Branch: prover.NextRun, Base: []*dbt.Node{goal}, SameTypes: c.sameTypes}
		if c.table != "" {
			code.Columns = []dbt.CatalogColumn{{Name: project.Binder().Fold("k"), Type: c.table}}
		}
		if got := withCode(project, "m", code).Prover(prover.Options{}).Test(goal); (got.Verdict == prover.Proved) != c.proved {
			t.Errorf("%+v: got %+v %+v", c, got.Proof, got.Reason)
		} else if c.proved && !strings.Contains(got.Proof.Summary, "passed before") {
			t.Errorf("it reads as if the test proved itself: %s", got.Proof.Summary)
		}
	}
}

// The test passed by its own alias. That the batch now has a column of that name says nothing of the old rows.
func TestOneRunListsOnlyColumnsThatTheTableHad(t *testing.T) {
	const sql = "select id, coalesce(id, 0) as total from {raw}"
	id, total := dbt.CatalogColumn{Name: "id", Type: "INTEGER"}, dbt.CatalogColumn{Name: "total", Type: "INTEGER"}
	for name, c := range map[string]struct {
		onChange string
		columns  []dbt.CatalogColumn
		proved   bool
	}{
		"it had the column": {"ignore", []dbt.CatalogColumn{id, total}, true},
		"it lacks it":       {"ignore", []dbt.CatalogColumn{id}, false},
		"it may":            {"ignore", nil, false},
		"it may be new":     {"append_new_columns", []dbt.CatalogColumn{id, total}, false},
	} {
		t.Run(name, func(t *testing.T) {
			project := incremental(sql, sql, object{"on_schema_change": c.onChange}).
				Load(t, Singular("select id + 1 as total from {m} where total is null").Named("goal"), NotNull("m", "total").Named("plain"))
			goal, plain := project.Manifest.Node("test.p.goal"), project.Manifest.Node("test.p.plain")
			code := prover.Code{SQL: goal.Parents[0].CompiledCode, Branch: prover.NextRun, Base: []*dbt.Node{goal}, Columns: c.columns}
			wantVerdict(t, withCode(project, "m", code).Prover(prover.Options{}).Test(goal), c.proved)
			if code.Base = []*dbt.Node{plain}; len(c.columns) != 1 {
				wantVerdict(t, withCode(project, "m", code).Prover(prover.Options{}).Test(plain), true)
			}
		})
	}
}

// Each change is proved with the cache that all before it have filled, and without one.
func TestTheCacheChangesNoResult(t *testing.T) {
	cache := prover.NewCache(100)
	project := copies(Unique("raw", "id"), Unique("b", "id"), NotNull("b", "id"), Unique("b", "amount"))
	for _, change := range []func(){
		func() {},
		func() { project.Models[0].SQL = "select * from {raw} where id > 0" },
		func() { project.Models[0].Fields = object{"raw_code": "{# moved #}\n" + project.Models[0].SQL} },
		func() { project.Given[0] = project.Given[0].With("severity", "warn") },
		func() { project.Given[0] = Unique("raw", "amount") },
		func() { project.Sources = map[string]string{"raw": "key INTEGER, amount DECIMAL(9,2)"} },
		func() {
			project.Models[0] = contracted("select amount from {raw}", "table", "decimal(9,2)")
			project.Models[0].Name = "a"
		},
		func() {
			project.Models[0] = contracted("select amount from {raw}", "table", "integer")
			project.Models[0].Name = "a"
		},
		func() {
			project.Models[0] = Model{Name: "a", SQL: perID, Batch: perID, Config: object{"unique_key": "id"}}
			project.Sources = raw
		},
		func() { project.Models[0].Config = object{"unique_key": "low"} },
	} {
		change()
		var results [2][]prover.Result
		for i, cache := range []*prover.Cache{nil, cache} {
			in := project.Input(t)
			in.Cache = cache
			loaded, err := prover.Load(in)
			if err != nil {
				t.Fatal(err)
			}
			for _, n := range in.Manifest.Nodes {
				if n.Kind == dbt.Test {
					results[i] = append(results[i], loaded.Prover(prover.Options{TrustTests: true}).Test(n))
				}
			}
		}
		if !reflect.DeepEqual(results[0], results[1]) {
			t.Fatalf("results differ for %+v", project.Models[0])
		}
	}
}

func TestTheCacheKeepsWhatAChangeDoesNotReach(t *testing.T) {
	cache := prover.NewCache(100)
	project := copies(Unique("raw", "id"), Unique("a", "id"))
	prove := func() *prover.Proof {
		in := project.Input(t)
		in.Cache = cache
		loaded, err := prover.Load(in)
		if err != nil {
			t.Fatal(err)
		}
		return loaded.Prover(prover.Options{TrustTests: true}).Test(in.Manifest.Node("test.p.unique_a_id")).Proof
	}
	before := prove()
	project.Models[1].SQL = strings.Replace(project.Models[1].SQL, "*", "id", 1)
	if after := prove(); before == nil || after != before {
		t.Error("the proof was made again")
	}
}
