package skip

import (
	"context"
	"slices"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/skip/evidence"
)

// Predict decides which tests a run that has yet to start may leave out, from a compiled manifest.
// Only the candidates are considered. It fails only if ctx ends.
func Predict(ctx context.Context, s Setting, candidates dbt.Set) (*Run, error) {
	r := newRun(evidence.Foresee(s))
	err := r.eachSelected(ctx, func(test *dbt.Node) {
		if test.Kind != dbt.Test {
			return
		}
		if r.state(test).status = "pass"; candidates.Has(test) {
			r.judge(r.consider(test))
		} else {
			r.runAlone(test, r.barToQueries(test))
		}
	})
	if err != nil {
		return nil, err
	}
	for test := range r.carriers().All() {
		if r.Decision(test).Way != Alone {
			r.withhold(test, evidence.Keep(Selection, "", "without it, dbt 2 may not run the ephemeral model that it reads"))
		}
	}
	r.leaveSomethingToRun()
	return r, nil
}

// carriers finds the tests that alone bring an ephemeral model into a run of dbt 2. Without that
// model, other tests would hold back less.
func (r *Run) carriers() dbt.Set {
	tests, found := r.manifest.NewSet(r.pending...), r.manifest.NewSet()
	if !r.manifest.Metadata.IsDBT2() {
		return found
	}
	run := r.manifest.WithInlined(r.known.Selected.Difference(tests))
	for test := range tests.All() {
		if slices.ContainsFunc(test.Parents, func(n *dbt.Node) bool { return n.Ephemeral() && !run.Has(n) }) {
			found.Add(test)
		}
	}
	return found
}

// Scannable lists the further tests that a predicted run may do without, if its caller sends their
// scans before `dbt test` or after `dbt build`. It rehearses that, so as to list only those that gain.
func (r *Run) Scannable(ctx context.Context) ([]*dbt.Node, error) {
	// After a build, the tests that no scan clears take another invocation, which would run the hooks again.
	hooked := slices.ContainsFunc(r.manifest.Nodes, func(n *dbt.Node) bool { return n.Kind == dbt.Operation })
	if r.withheld != nil || r.known.Flags.Builds && hooked {
		return nil, nil
	}
	carriers := r.carriers()
	tests := slices.DeleteFunc(slices.Clone(r.pending), func(test *dbt.Node) bool {
		return r.Decision(test).Way != Alone || !r.known.Detachable(test) || carriers.Has(test) || r.otherEffect(test) != nil ||
			test.Config.Value("compute") != nil || slices.ContainsFunc(connectionKeys, func(key string) bool { return test.Config.Value(key) != nil })
	})
	if len(tests) == 0 {
		return nil, nil
	}
	rehearsal := newRun(evidence.Rehearse(r.known.Setting))
	rehearsal.scannable = r.manifest.NewSet(tests...)
	if _, err := rehearsal.play(ctx); err != nil {
		return nil, err
	}
	tests = slices.DeleteFunc(tests, func(test *dbt.Node) bool { return rehearsal.Decision(test).Way == Alone })
	if len(tests) > 0 && !r.runsWithout(r.manifest.NewSet(tests...)) {
		tests = tests[1:]
	}
	return tests, nil
}

// runsWithout reports whether dbt has something to run without some further tests.
func (r *Run) runsWithout(tests dbt.Set) bool {
	for n := range r.known.Selected.Difference(tests).All() {
		if n.Stored() || n.Kind == dbt.UnitTest || n.Kind == dbt.Test && r.Decision(n).Way == Alone {
			return true
		}
	}
	return false
}

// leaveSomethingToRun keeps a test if the selection would otherwise be empty, which dbt warns of,
// and under --warn-error fails for.
func (r *Run) leaveSomethingToRun() {
	if len(r.pending) > 0 && !r.runsWithout(r.manifest.NewSet()) {
		r.withhold(r.pending[0], evidence.Keep(Selection, evidence.RemedyInside, "dbt would be left with nothing to run"))
	}
}

// KeepAll withdraws every decision to skip, for a run that has no exact means to leave tests out.
func (r *Run) KeepAll(reason, remedy string) {
	r.withheld = evidence.Keep(Selection, remedy, "%s", reason)
	for _, test := range r.pending {
		if r.Decision(test).Way != Alone {
			r.withhold(test, r.withheld)
		}
	}
}

func (r *Run) withhold(test *dbt.Node, why *Kept) {
	r.state(test).decision = &Decision{Finding: evidence.Finding{Kept: why}, Alone: why}
}
