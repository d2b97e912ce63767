package skip

import (
	"context"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/prover/scan"
	"github.com/dbtprove/dbtprove/skip/evidence"
)

// Rehearse plays a run from a compiled manifest as the dbt module would report it, on one thread, if
// every table were built afresh and every test passed. It returns the statements that stand for
// tests, hollow ones too.
func Rehearse(ctx context.Context, s Setting) (r *Run, scans []*Scan, err error) {
	r = newRun(evidence.Rehearse(s))
	r.queries = true
	scans, err = r.play(ctx)
	return r, scans, err
}

func (r *Run) play(ctx context.Context) (scans []*Scan, err error) {
	err = r.eachSelected(ctx, func(n *dbt.Node) {
		o := evidence.Outcome{Node: n, Status: "success", SQL: n.CompiledCode, Load: evidence.FirstLoad}
		if n.Kind == dbt.Test {
			scans = append(scans, r.rehearse(n)...)
			if o.Status = "pass"; r.Decision(n).Way == Alone {
				o.Failures = new(int64)
			}
		}
		r.Record(Outcome{Outcome: o})
	})
	return scans, err
}

func (r *Run) rehearse(test *dbt.Node) (scans []*Scan) {
	if !test.Compiled() {
		r.runAlone(test, evidence.Keep(evidence.RunTimeSQL, "run `dbt compile`", "the manifest does not hold its SQL"))
		return nil
	}
	for {
		switch step := r.Decide(test, test.CompiledCode, nil); {
		case step.Query != nil && step.Query.Scan != nil:
			query := step.Query
			scans, query.read = append(scans, query.Scan), func(Reply) {
				for _, member := range query.Scan.Tests {
					r.clear(member, query.Scan)
				}
			}
		case step.Decision != nil && step.Decision.Hollow != "":
			hollow := &scan.Scan{SQL: step.Decision.Hollow, Tests: []*dbt.Node{test}, Hollow: true}
			return append(scans, &Scan{hollow, r.home(test)})
		case step.Decision != nil:
			return scans
		}
	}
}
