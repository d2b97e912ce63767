package skip

import (
	"cmp"
	"context"
	"slices"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/prover"
)

// Predict decides the tests of a run that has yet to start, from a compiled manifest. It takes each
// selected node to succeed. That is safe, since whatever does not holds back all that a test which
// rests on it would: a model is one of the test's ancestors, and a premise fails on any bad row and
// reads only those and the test's parents.
//
// Only the tests that have a proof in proofs are considered. It fails only if ctx ends.
func Predict(ctx context.Context, s Setting, proofs map[*dbt.Node]*prover.Proof) (*Run, error) {
	r := Observe(s)
	r.ahead = true
	var tests []*dbt.Node
	for _, n := range r.manifest.Nodes {
		record := r.record(n)
		record.sql = n.CompiledCode
		switch {
		case !r.Selected.Has(n):
		case stored(n):
			r.write(n, r.now, true, "")
			if r.refreshes(n, r.Flags.FullRefresh) {
				record.load = FirstLoad
			}
		case n.Kind == dbt.Test:
			record.status, record.passed, record.ran = "pass", pass{}, proofs[n] == nil && n.Compiled()
			if r.Flags.Builds && n.Compiled() && r.manifest.Distrust(n) == "" && r.unforeseeable(n) == nil {
				record.passed = pass{r.now, n.CompiledCode}
			} else if !r.Flags.Builds {
				record.passed = record.passedEarlier
			}
			if proofs[n] != nil {
				tests = append(tests, n)
			}
		}
	}
	// A test that is kept may meet the hazards of those beside and below it.
	slices.SortStableFunc(tests, func(a, b *dbt.Node) int { return depth(a) - depth(b) })
	for _, test := range tests {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		decision := Decision{Kept: r.unforeseeable(test)}
		if decision.Kept == nil {
			decision = r.Decide(test, test.CompiledCode)
		}
		if decision.Proof == nil && decision.Kept == nil {
			decision.Kept = r.missing(test, proofs[test])
		}
		r.record(test).decision, r.record(test).ran = &decision, decision.Kept != nil
	}
	r.leaveSomethingToRun(tests)
	return r, nil
}

// depth orders tests so that those on a model come before those on its descendants.
func depth(test *dbt.Node) (index int) {
	for _, parent := range test.Parents {
		index = max(index, parent.Index)
	}
	return index
}

// unforeseeable says why the manifest may not show the SQL that a node runs, or ran. Where a result
// gives that SQL, it is compared instead.
func (r *Run) unforeseeable(n *dbt.Node) *Kept {
	if !r.ahead || r.record(n).builtSQL != "" {
		return nil
	}
	if word := r.rendering.Unsteady(n); word != "" {
		return keep(RunTimeSQL, remedyInside, "%s uses %s, and so may render differently when it runs", n.Name, word)
	}
	for _, parent := range n.Parents {
		if r.Flags.Defer && stored(parent) && !r.Selected.Has(parent) {
			return keep(RunTimeSQL, remedyInside, "%s may read %s from the deferred state", n.Name, parent.Name)
		}
	}
	return nil
}

// missing says what a verdict's proof uses that the run does not supply.
func (r *Run) missing(test *dbt.Node, proof *prover.Proof) *Kept {
	for _, id := range proof.Models {
		if _, kept := r.code(r.manifest.Node(id)); kept != nil {
			return kept
		}
	}
	for _, premise := range proof.Premises {
		switch n := r.manifest.Node(premise.ID); {
		case n == nil || r.admits(n):
		case !r.Flags.Builds:
			return keep(Premise, "--results FILE", "it rests on %s, which `dbt test` does not run first", n.Name)
		default:
			return cmp.Or(r.unforeseeable(n), keep(Premise, "select it", "it rests on %s, which this run leaves out", n.Name))
		}
	}
	// The columns of a model, and their types, come from all the SQL above it.
	for _, n := range slices.Backward(slices.Collect(r.manifest.Ancestors(test).All())) {
		if _, kept := r.code(n); kept != nil {
			return kept
		}
	}
	return keep(History, "--assume history, or dbt's --full-refresh", "the tests that an incremental table has passed do not carry it over one more load")
}

// leaveSomethingToRun keeps a test if the selection would otherwise be empty, which dbt warns of,
// and under --warn-error fails for.
func (r *Run) leaveSomethingToRun(tests []*dbt.Node) {
	for n := range r.Selected.All() {
		if stored(n) || n.Kind == dbt.UnitTest || n.Kind == dbt.Test && r.Decision(n).Proof == nil {
			return
		}
	}
	if len(tests) > 0 {
		r.record(tests[0]).decision = &Decision{Kept: keep(Selection, remedyInside, "dbt would be left with nothing to run")}
	}
}

// KeepAll withdraws every decision to skip, for a run that has no exact means to leave tests out.
func (r *Run) KeepAll(reason, remedy string) {
	r.withheld = keep(Selection, remedy, "%s", reason)
	for i := range r.records {
		if decision := r.records[i].decision; decision != nil && decision.Proof != nil {
			*decision = Decision{Kept: r.withheld}
		}
	}
}
