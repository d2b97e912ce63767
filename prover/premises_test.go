package prover_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dbtprove/dbtprove/prover"
	. "github.com/dbtprove/dbtprove/prover/provertest"
)

var raw = map[string]string{"raw": "id INTEGER, kind VARCHAR, amount DECIMAL(9,2)", "kinds": "kind VARCHAR, label VARCHAR"}

// copies is a project in which each model copies the one before it.
func copies(given ...Test) Project {
	return Project{Sources: raw, Given: given, Models: []Model{
		{Name: "a", SQL: "select * from {raw}"},
		{Name: "b", SQL: "select * from {a}"},
	}}
}

func wantVerdict(t *testing.T, got prover.Result, proved bool) {
	t.Helper()
	if (got.Verdict == prover.Proved) != proved {
		t.Fatalf("proved is %v, want %v: %+v %+v", !proved, proved, got.Proof, got.Reason)
	}
}

func wantReason(t *testing.T, got prover.Result, code string) {
	t.Helper()
	if got.Verdict != prover.Unknown || got.Reason.Code != code {
		t.Fatalf("got %v %+v %+v, want the reason %s", got.Verdict, got.Proof, got.Reason, code)
	}
}

func TestWhichTestsArePremises(t *testing.T) {
	unique := Unique("a", "id")
	for name, c := range map[string]struct {
		given  Test
		proved bool
	}{
		"on the parent's parent": {unique, true},
		"on the source":          {Unique("raw", "id"), true},
		"its twin":               {Unique("b", "id"), false},
		"warns only":             {unique.With("severity", "warn"), false},
		"tolerates failures":     {unique.With("error_if", "> 10"), false},
		"limit 0":                {unique.With("limit", 0), false},
		"sums its failures":      {unique.With("fail_calc", "sum(n_records)"), false},
		"covers some rows":       {unique.Where("kind = 'x'"), false},
		"selects a condition":    {Singular("select id > 0 from {a}"), false},
		"reads the model too":    {Singular("select 1 from {a} x join {b} y on true"), false},
	} {
		t.Run(name, func(t *testing.T) { wantVerdict(t, copies(c.given).Prove(t, Unique("b", "id")), c.proved) })
	}
}

func TestTwinRelationshipsDoNotProveEachOther(t *testing.T) {
	project := Project{Sources: raw, Models: []Model{
		{Name: "parent", SQL: "select kind from {kinds}"},
		{Name: "child", SQL: "select r.kind from {raw} r left join {parent} p on p.kind = r.kind"},
	}}
	test := Relationships("child", "kind", "parent", "kind")
	project.Given = []Test{test}
	wantVerdict(t, project.Prove(t, test), false)
	project.Given = []Test{Relationships("raw", "kind", "parent", "kind")}
	wantVerdict(t, project.Prove(t, test), true)
}

func TestProofNamesAllThatItRestsOn(t *testing.T) {
	proof := copies(NotNull("raw", "id"), Unique("raw", "id")).Prove(t, NotNull("b", "id")).Proof
	if len(proof.Premises) != 1 || proof.Premises[0].ID != "test.p.not_null_raw_id" || !strings.Contains(proof.Premises[0].Statement, "id is not null") {
		t.Errorf("premises: %+v", proof.Premises)
	}
	if models := slices.Sorted(slices.Values(proof.Models)); !slices.Equal(models, []string{"model.p.a", "model.p.b"}) {
		t.Errorf("models: %v", models)
	}
}

func TestSummaryCitesTheLineInTheFile(t *testing.T) {
	proof := Project{Sources: raw, Models: []Model{{
		Name: "m", SQL: "\nselect kind\nfrom {raw}\ngroup by kind",
		Fields: map[string]any{"raw_code": "{{ config(\n  materialized='table'\n) }}\nselect kind\nfrom {raw}\ngroup by kind"},
	}}}.Prove(t, Unique("m", "kind")).Proof
	if want := "m.kind is unique because line 6 keeps one row for each kind"; proof.Summary != want {
		t.Errorf("got %q, want %q", proof.Summary, want)
	}
}

func TestWhatATestsConfigChanges(t *testing.T) {
	const difference = "select abs(x.n - y.n) as diff from (select count(*) as n from {a}) x, (select count(*) as n from {%}) y"
	against := func(other string) Test { return Singular(strings.Replace(difference, "%", other, 1)) }
	wantVerdict(t, copies().Prove(t, against("b").With("fail_calc", "sum(coalesce(diff, 0))")), true)
	none := Singular("select id from {a} where id > 0 and id < 0")
	calculated := none.With("fail_calc", "count(*) + coalesce(abs(sum(id)), 0)")
	for _, condition := range []string{"!= 0", "!=0", "<> 0", ">5"} {
		wantVerdict(t, copies().Prove(t, calculated.With("error_if", condition)), true)
	}
	for _, test := range []Test{
		calculated.With("error_if", "! = 0"),
		calculated.With("warn_if", ">= 0"),
		none.With("fail_calc", "count(*) + 1"),
		none.With("fail_calc", "max(id)"),
		none.With("fail_calc", "coalesce(id, 0)"),
		against("kinds").With("fail_calc", "sum(coalesce(diff, 0))"),
		against("b").With("fail_calc", "sum(diff) + sum(1)"),
		against("b").With("fail_calc", "sum(diff)").With("error_if", "= 0"),
		against("b").With("error_if", "> 1"),
		Singular("select 1 from {a} where false").With("error_if", "< 1"),
	} {
		if got := copies().Prove(t, test); got.Verdict != prover.Unknown {
			t.Errorf("%v: got %v, want unknown", test.Config, got.Verdict)
		}
	}
	if got := copies().Prove(t, against("b")); got.Verdict != prover.AlwaysFails {
		t.Errorf("counting rows: got %v, want always fails", got.Verdict)
	}
}

func TestTheSummaryOfAForeignKeyNamesItsSource(t *testing.T) {
	got := copies().Prove(t, Relationships("b", "id", "a", "id"))
	const want = "every b.id has a match in a because each value comes from a row of a, where the test looks for it"
	if wantVerdict(t, got, true); got.Proof.Summary != want {
		t.Errorf("got %q, want %q", got.Proof.Summary, want)
	}
}
