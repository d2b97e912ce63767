package prover_test

import (
	"testing"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/prover"
	. "github.com/dbtprove/dbtprove/prover/provertest"
)

func TestAGuesserRestsOnlyOnItsLastHypotheses(t *testing.T) {
	project := copies().Load(t, NotNull("b", "id").Named("goal"))
	a, goal := project.Manifest.Node("model.p.a"), project.Manifest.Node("test.p.goal")
	filled := func(column string) prover.Hypothesis {
		return prover.Hypothesis{ID: column, Parents: []*dbt.Node{a}, SQL: "select 1 from " + a.RelationName + " where " + column + " is null"}
	}
	id, kind, guesser := filled("id"), filled("kind"), project.Guesser(t.Context(), prover.Options{})
	for i, given := range [][]prover.Hypothesis{{id}, {kind}, {kind, id}, nil, {id}} {
		wantVerdict(t, guesser.Given(given).Test(goal), i%2 == 0)
	}
}
