// Package skip decides which tests a dbt run may leave out.
//
// The promise is that a skipped test would have passed, and that what a failing test would have held
// back is still held back. A verdict is about SQL, but a test reads tables. So [Run.Decide] proves
// the test afresh from only what is known of one run: the models that were built, with the SQL that
// built them, and the tests that returned no rows. That knowledge is either observed as dbt goes
// ([Observe]) or foreseen ([Predict]). To this package, SQL is only text to compare and hand on.
package skip

import (
	"cmp"
	"slices"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dbt/rendering"
	"github.com/dbtprove/dbtprove/prover"
)

// Setting is what is known of a run before it starts.
type Setting struct {
	Project *prover.Project
	// Options give the assumptions of proofs, and whether any test may be a premise.
	Options prover.Options
	Assume  Assumptions
	Flags   Flags
	// Selected holds the nodes that the run executes.
	Selected dbt.Set
	// Results are those of earlier runs, such that no other has touched their tables since.
	Results []*dbt.RunResults
	// SameJob says that they are earlier steps of this job, through which sources stay as they are.
	SameJob bool
	// Latest, which may be nil, only tells what tests cost and which tables have changed.
	Latest *dbt.RunResults
	// Vouched holds the models that earlier steps of the same job built, and the tests they passed.
	Vouched dbt.Set
}

// Assumptions are those that bear on skipping alone.
type Assumptions struct {
	StableSources bool // sources do not change during the run
	Built         bool // what the run does not build is as if it had
	History       bool // incremental tables were filled by today's SQL alone
	NoErrors      bool // no expression in a view raises an error
}

// Flags are dbt's.
type Flags struct {
	Builds                                           bool // the command is build, not test
	FullRefresh, Empty, Sample, Defer, StoreFailures bool
}

// Decision is the answer about one test.
type Decision struct {
	// Proof is set if the test can be skipped.
	Proof *prover.Proof
	// Kept is set if it is proved but must run.
	Kept *Kept
}

// Run is what is known of one invocation of dbt. It is not safe for concurrent use.
type Run struct {
	Setting
	manifest  *dbt.Manifest
	rendering *rendering.Checker
	ahead     bool

	// vouched and now are the last two moments; those before them are the earlier runs.
	vouched, now moment
	records      []record // by Node.Index
	rewritten    dbt.Set  // sources that are also the relation of a selected node
	settled      dbt.Set  // nodes for which Uncompiled has nothing more to ask
	view         *view
	withheld     *Kept // set by KeepAll
}

// Observe starts a run of which Record is told each outcome.
func Observe(s Setting) *Run {
	m := s.Project.Manifest
	r := &Run{
		Setting: s, manifest: m, rendering: rendering.New(m),
		records: make([]record, len(m.Nodes)), settled: m.NewSet(),
	}
	r.recallEarlierRuns()
	r.rewritten = r.rewrittenSources()
	return r
}

// attempts bounds the search for a proof that does without what stood in the way of the last.
const attempts = 4

// Decide says whether a data test with the given SQL can be skipped now.
func (r *Run) Decide(test *dbt.Node, sql string) Decision {
	r.Record(Outcome{Node: test, Status: Compiled, SQL: sql})
	decision := Decision{Kept: r.barred()}
	if decision.Kept == nil {
		decision = r.prove(test)
	} else if !r.ahead {
		decision.Kept = nil // it is not known to be proved
	}
	r.record(test).decision = &decision
	return decision
}

func (r *Run) prove(test *dbt.Node) Decision {
	var first *Kept
	var without []*dbt.Node
	for v := r.currentView(); len(without) < attempts; v = r.newView(without) {
		proof := v.prover.Test(test).Proof
		if proof == nil {
			break
		}
		if kept := cmp.Or(r.otherEffect(test), r.hazard(test)); kept != nil {
			return Decision{Kept: kept}
		}
		kept, culprit := r.obstacle(test, proof)
		if kept == nil {
			return Decision{Proof: proof}
		}
		first = cmp.Or(first, kept)
		if culprit == nil || slices.Contains(without, culprit) {
			break
		}
		without = append(without, culprit)
	}
	return Decision{Kept: first}
}

// barred says why the run as a whole allows no skipping, if it does not.
func (r *Run) barred() *Kept {
	switch {
	case r.Flags.Empty:
		return keep(EmptyRun, "", "with --empty, the point of a test is that its SQL is tried")
	case !r.Flags.Builds && !r.Assume.Built && len(r.Results) == 0 && r.Vouched.Len() == 0:
		return keep(NotBuilt, remedyBuilt, "`dbt test` builds nothing, so today's SQL says nothing of the tables")
	case r.ahead && r.Flags.Sample:
		return keep(RunTimeSQL, remedyInside, "--sample changes the SQL as it runs")
	}
	return nil
}

// otherEffect says what running a test would do other than pass, even if it returns no rows.
func (r *Run) otherEffect(test *dbt.Node) *Kept {
	if reason := r.manifest.SideEffect(test); reason != "" {
		return keep(SideEffect, "", "%s", reason)
	}
	if r.Flags.StoreFailures && test.Config.StoreFailures == nil {
		return keep(SideEffect, "drop --store-failures", "it stores its failures")
	}
	if reason := r.manifest.FailsOnEmpty(test); reason != "" {
		return keep(FailsOnEmpty, "", "no rows may not be a pass: %s", reason)
	}
	return nil
}

// obstacle says what in a proof does not hold of the tables. Another proof may do without the culprit.
func (r *Run) obstacle(test *dbt.Node, proof *prover.Proof) (kept *Kept, culprit *dbt.Node) {
	if len(proof.Declarations) > 0 {
		declaration := proof.Declarations[0]
		return keep(Declared, "", "nothing checks the declaration %s", declaration.Text), r.manifest.Node(declaration.Location.Node)
	}
	if model := r.withoutBaseCase(test, proof); model != nil {
		return keep(History, "--results FILE, --assume history, or dbt's --full-refresh",
			"%s is incremental, and may hold rows from other SQL or from inputs that failed their tests", model.Name), model
	}
	return r.inconsistency(test, proof)
}
