package prover_test

import (
	"slices"
	"testing"

	"github.com/dbtprove/dbtprove/prover"
	. "github.com/dbtprove/dbtprove/prover/provertest"
)

// readsKeyed is a project whose model m declares a constraint, and is read through a view.
func readsKeyed(dialect, sql string, constraint object, given ...Test) Project {
	return Project{Dialect: dialect, Sources: raw, Given: given, Models: []Model{
		contracted(sql, "table", "decimal(9,2)", constraint, object{"type": "not_null"}),
		{Name: "v", SQL: "select amount from {m}", Materialized: "view"},
		{Name: "reader", SQL: "select distinct amount from {v}"},
		{Name: "copy", SQL: "select amount from {reader}"},
	}}
}

func TestAKeyThatThePlannerBelievesMustBeShown(t *testing.T) {
	key, relied := object{"type": "primary_key"}, object{"type": "primary_key", "expression": "RELY"}
	for name, c := range map[string]struct {
		dialect    string
		constraint object
		proved     bool
	}{
		"redshift":             {"redshift", key, false},
		"redshift, a check":    {"redshift", object{"type": "check", "expression": "amount > 0"}, true},
		"bigquery":             {"bigquery", key, false},
		"snowflake":            {"snowflake", key, true},
		"snowflake, rely":      {"snowflake", relied, false},
		"snowflake, norely":    {"snowflake", object{"type": "primary_key", "expression": "norely"}, true},
		"snowflake, custom":    {"snowflake", object{"type": "custom", "expression": "unique\nrely"}, false},
		"databricks, rely":     {"databricks", relied, false},
		"postgres enforces it": {"postgres", key, true},
	} {
		t.Run(name, func(t *testing.T) {
			got := readsKeyed(c.dialect, "select amount from {raw}", c.constraint).Prove(t, Unique("copy", "amount"))
			if wantVerdict(t, got, c.proved); !c.proved {
				wantReason(t, got, prover.BelievedKey)
			}
		})
	}
}

func TestAProofListsWhatShowsABelievedKey(t *testing.T) {
	key, goal := object{"type": "unique"}, Unique("copy", "amount")
	tested := readsKeyed("redshift", "select amount from {raw}", key, Unique("m", "amount").Named("checked")).Prove(t, goal)
	if wantVerdict(t, tested, true); len(tested.Proof.Premises) != 1 || tested.Proof.Premises[0].Name != "checked" {
		t.Errorf("the premises are %+v, want the test of the key", tested.Proof.Premises)
	}
	derived := readsKeyed("redshift", "select cast(1 as decimal(9,2)) as amount", key).Prove(t, goal)
	if wantVerdict(t, derived, true); !slices.Contains(derived.Proof.Models, "model.p.m") {
		t.Errorf("the models are %v, want the one that makes the key", derived.Proof.Models)
	}
}
