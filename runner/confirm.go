package runner

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/progress"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
)

// confirm decides each test that was left out, from the SQL that ran and the tests that passed, and
// runs those that neither a proof nor a scan clears. p is nil unless scans were sent before the run.
func (r *Runner) confirm(ctx context.Context, p *replay, left absent, planned *pb.SkipSummary, status int) (Result, error) {
	if status != 0 {
		switch results := r.newResults(); {
		case results == nil: // dbt stopped before it ran anything
			return Result{Status: status}, nil
		case abandoned(results):
			if !r.Verify {
				r.warnOfRetry(r.completeResults(left.all(), "error", "", nil, nil))
			}
			return Result{Status: status}, nil
		}
	}
	var heldBack, doubtful []string
	var cleared map[string]*pb.DecideResponse
	p, err := r.replay(p, left.scanned)
	if err == nil {
		heldBack, doubtful, err = r.sort(ctx, p, left)
	}
	if err == nil {
		cleared = p.cleared
	} else {
		r.warn("cannot confirm the proofs: %v", err)
		p, doubtful = nil, slices.DeleteFunc(left.all(), func(id string) bool { return slices.Contains(heldBack, id) })
	}

	result, late := Result{Status: status}, ""
	if !r.Verify {
		if len(doubtful) > 0 && r.interrupted == nil {
			r.warn("running %d tests after all, since neither a proof nor a scan has cleared them", len(doubtful))
			lateStatus, err := r.runLate(doubtful)
			if err != nil {
				return Result{}, err
			}
			result.Status, late = cmp.Or(status, lateStatus), r.late("run_results.json")
		}
		if len(left.all()) > 0 {
			r.warnOfRetry(r.completeResults(slices.Concat(heldBack, doubtful), "skipped", late, left.scanned, cleared))
		}
	}
	if result.Unaided = true; p == nil {
		return result, nil
	}
	for _, outcome := range cmp.Or(r.newResults(), p.results).Results {
		if slices.Contains(doubtful, outcome.ID) {
			p.tell(outcome)
		}
	}
	if result.Report, err = p.finish(ctx); err != nil {
		r.warn("the nodes that ran were not checked: %v", err)
		return result, nil
	}
	result.Unaided = false
	result.Report.Summary.Kept, result.Report.Summary.Barred = planned.GetKept(), planned.GetBarred()
	return result, nil
}

// abandoned reports whether dbt 2 gave up the run, as --fail-fast may make it. It then gives every node
// the same error, whatever became of it.
func abandoned(results *dbt.RunResults) bool {
	return results.Metadata.IsDBT2() && len(results.Results) > 0 && !slices.ContainsFunc(results.Results, func(result dbt.Result) bool {
		return result.Status != "error" || result.Message != "Compilation Error"
	})
}

func (r *Runner) warnOfRetry(err error) {
	if err != nil {
		r.warn("`dbt retry` will not know of the tests that were left out: %v", err)
	}
}

// sort tells the prover of the run, and finds the tests that were left out and that dbt would not have
// reached, and those that it would have and that nothing clears.
func (r *Runner) sort(ctx context.Context, p *replay, left absent) (heldBack, doubtful []string, err error) {
	planned, skipped := r.planned, left.all()
	ctx, hide := progress.Show(ctx, r.Stderr, "Confirming the proofs")
	defer hide()
	outcomes := map[string]dbt.Result{}
	for _, id := range skipped {
		outcomes[id] = dbt.Result{ID: id, Status: "pass", CompiledCode: planned.Node(id).CompiledCode}
	}
	for _, result := range p.results.Results {
		if _, wasSkipped := outcomes[result.ID]; wasSkipped { // it ran to be verified
			outcomes[result.ID] = result
		} else {
			p.tell(result)
		}
	}
	blocked := p.manifest.NewSet()
	if r.in.Command == "build" || p.manifest.Metadata.IsDBT2() {
		blocked = blockedBy(p.manifest, p.results)
	}
	var proved, scanned []string
	for i, id := range skipped {
		switch n := p.manifest.Node(id); {
		case n != nil && blocked.Has(n) || outcomes[id].Status == "skipped":
			heldBack = append(heldBack, id)
			p.tell(dbt.Result{ID: id, Status: "skipped"})
		case !sameDefinition(planned.Node(id), n):
			doubtful = append(doubtful, id)
		case i < len(left.proved):
			proved = append(proved, id)
		default:
			scanned = append(scanned, id)
		}
	}
	// A scannable test may rest on a proved one, and the other way round.
	if proved, err = p.bearOut(ctx, proved, planned, outcomes); err == nil && len(scanned) > 0 && r.interrupted == nil {
		if err = r.scan(ctx, p, scanned); err == nil {
			scanned = slices.DeleteFunc(scanned, func(id string) bool {
				if p.cleared[id] != nil {
					p.tell(outcomes[id])
				}
				return p.cleared[id] != nil
			})
			proved, err = p.bearOut(ctx, proved, planned, outcomes)
		}
	}
	return heldBack, slices.Concat(doubtful, proved, scanned), err
}

// bearOut tells the outcomes of the tests whose proofs hold, and returns the others.
func (p *replay) bearOut(ctx context.Context, tests []string, planned *dbt.Manifest, outcomes map[string]dbt.Result) (_ []string, err error) {
	// One test may rest on another, and most are borne out in the order of the DAG.
	slices.SortFunc(tests, func(a, b string) int { return lastParent(planned.Node(a)) - lastParent(planned.Node(b)) })
	for before := -1; len(tests) != before && err == nil; {
		before = len(tests)
		tests = slices.DeleteFunc(tests, func(id string) bool {
			var response *pb.DecideResponse
			if err == nil {
				response, err = p.ask(ctx, id, planned)
			}
			holds := response.GetWay() == pb.Way_WAY_PROVED
			if holds {
				p.tell(outcomes[id])
			}
			return holds
		})
	}
	return tests, err
}

// sameDefinition reports whether a test, which the run did not compile, is still the one that was planned for.
func sameDefinition(planned, ran *dbt.Node) bool {
	return ran != nil && ran.RawCode == planned.RawCode && ran.Config.Where == planned.Config.Where
}

func lastParent(test *dbt.Node) (index int) {
	for _, parent := range test.Parents {
		index = max(index, parent.Index)
	}
	return index
}

// blockedBy returns the nodes that a run with these results does not reach: all below a node that
// did not succeed, and all below the nodes that wait for a test that did not. A node that succeeded waited for none.
func blockedBy(m *dbt.Manifest, results *dbt.RunResults) dbt.Set {
	run, succeeded := m.NewSet(), m.NewSet()
	for _, result := range results.Results {
		if n := m.Node(result.ID); n != nil {
			if run.Add(n); result.Status == "success" {
				succeeded.Add(n)
			}
		}
	}
	var stopped []*dbt.Node
	for _, result := range results.Results {
		n := m.Node(result.ID)
		switch {
		case n == nil || !slices.Contains([]string{"error", "fail", "skipped", "partial success"}, result.Status):
		case n.ContinuesOnError():
		case result.Status == "skipped" && (n.Kind == dbt.Test || n.Kind == dbt.UnitTest || n.Ephemeral()):
			// What made dbt skip it blocks no less. And dbt 2 says so of every ephemeral model.
		case n.Kind == dbt.Test:
			stopped = append(stopped, m.Gated(n, run)...)
		case n.Kind == dbt.UnitTest: // the result of an ephemeral model does not show that it was held back
			stopped = append(stopped, slices.DeleteFunc(slices.Clone(n.Parents), func(model *dbt.Node) bool { return !model.Ephemeral() || !run.Has(model) })...)
		default:
			stopped = append(stopped, n)
		}
	}
	stops, blocked := m.NewSet(stopped...).Difference(succeeded), m.NewSet()
	for _, n := range m.Nodes { // parents first
		if !succeeded.Has(n) && slices.ContainsFunc(n.Parents, func(parent *dbt.Node) bool { return stops.Has(parent) || blocked.Has(parent) }) {
			blocked.Add(n)
		}
	}
	return blocked
}

func (r *Runner) late(name string) string { return filepath.Join(r.scratch, "late", name) }

// runLate runs some tests, and leaves the run's own artifacts as they are.
func (r *Runner) runLate(tests []string) (int, error) {
	dir, err := r.writeList("doubtful", tests)
	if err != nil {
		return 0, err
	}
	r.seedParse(r.late(""))
	args := r.in.Only("test", dir, slices.Concat(notForTest, typeFilters, []string{"target-path", "defer"})...)
	// They read only what the run has built, which --favor-state would now pass over.
	return r.dbt(append(args, "--no-defer", "--target-path", r.late("")))
}
