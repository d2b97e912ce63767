package skip

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dbt/jinja"
	"github.com/dbtprove/dbtprove/prover"
)

// This file turns the records into what the prover may use: the SQL that speaks for each model,
// and the tests that are premises.

// code returns the SQL that stands behind a node or, for a model that none speaks for, the reason.
func (r *Run) code(n *dbt.Node) (prover.Code, *Kept) {
	record := r.record(n)
	switch {
	case n.Kind == dbt.Test && record.sql == "":
		return prover.Code{SQL: record.passedEarlier.sql}, nil
	case n.Kind != dbt.Model:
		return prover.Code{SQL: record.sql}, nil
	}
	code, kept := prover.Code{SQL: record.sql}, r.unforeseeable(n)
	switch {
	case kept != nil:
	case !n.Ephemeral():
		code, kept = r.storedCode(n)
	case r.rendering.Unsteady(n) != "":
		code.SQL = "" // two readers may each have compiled it, so it is read where it is inlined
	}
	if kept != nil {
		return prover.Code{Opaque: strings.TrimPrefix(kept.Message, n.Name+" ")}, kept
	}
	return code, nil
}

func (r *Run) storedCode(n *dbt.Node) (prover.Code, *Kept) {
	record, storage := r.record(n), r.manifest.Storage(n)
	code, load := prover.Code{SQL: record.sql}, record.load
	switch {
	case !record.built:
		return code, keep(NotBuilt, remedyBuilt, "%s is not built by this run", n.Name)
	case r.ahead && record.written == r.now && n.ContinuesOnError():
		return code, keep(NotBuilt, remedyInside, "%s may fail and leave its old table, since its on_error is continue", n.Name)
	case record.newest > record.written:
		return code, keep(NotBuilt, "select it", "%s was built before something that it reads", n.Name)
	case storage.Update.Batched:
		return code, keep(RunTimeSQL, "", "%s runs in batches, each with its own SQL", n.Name)
	case record.written < r.now && r.betweenRuns(n) != "":
		return code, keep(Changed, "--assume hooks", "%s may have changed since it was built: %s", n.Name, r.betweenRuns(n))
	case record.sql == "":
		return code, keep(RunTimeSQL, "", "%s was built earlier, from SQL that cannot be compiled again", n.Name)
	case record.builtSQL != "" && record.builtSQL != record.sql:
		if !r.wasFirstLoad(n) {
			return code, keep(NotBuilt, "select it", "%s was built from other SQL", n.Name)
		}
		code.SQL, load = record.builtSQL, FirstLoad
	}
	// Ahead of the run, the compiled branch need not be the one that runs.
	executed := !r.ahead || record.builtSQL != ""
	switch {
	case storage.Form != dbt.Incremental:
	case load == FirstLoad && executed:
		code.Branch = prover.FirstLoad
	case load != FirstLoad && !r.Assume.History && record.written == r.now && len(r.base(n)) > 0:
		code.Branch, code.Base, code.SameTypes = prover.NextRun, r.base(n), load == SameTypes
		if !executed {
			code.SQL = ""
		}
	}
	return code, nil
}

// wasFirstLoad reports whether an incremental model was built from the first-run branch of today's code.
func (r *Run) wasFirstLoad(n *dbt.Node) bool {
	if r.manifest.Storage(n).Form != dbt.Incremental {
		return false
	}
	branches, err := jinja.New(r.manifest).BranchesOf(n, r.record(n).sql)
	return err == nil && slices.Equal(strings.Fields(branches.Full), strings.Fields(r.record(n).builtSQL))
}

// base lists the tests that an incremental table passed as it stood before this run.
func (r *Run) base(n *dbt.Node) (tests []*dbt.Node) {
	record := r.record(n)
	retypesOldRows := r.manifest.Storage(n).Update.OnSchemaChange == "sync_all_columns" && record.load != SameTypes
	if retypesOldRows || r.betweenRuns(n) != "" {
		return nil
	}
	for _, test := range n.Children {
		if passed := r.record(test).passedEarlier; len(test.Parents) == 1 && passed.at >= record.previous && r.sameTest(test, passed) {
			tests = append(tests, test)
		}
	}
	return tests
}

// withoutBaseCase returns an incremental model whose old rows the proof takes on trust, if there is one.
func (r *Run) withoutBaseCase(test *dbt.Node, proof *prover.Proof) *dbt.Node {
	if r.Assume.History {
		return nil
	}
	trusted := slices.Clone(proof.Incremental)
	for _, premise := range proof.Premises {
		if premise.Kind == prover.ConstraintPremise { // dbt adds none to a table that is already there
			trusted = append(trusted, premise.Location.Node)
		}
	}
	for _, id := range trusted {
		n := r.manifest.Node(id)
		if r.manifest.Storage(n).Form != dbt.Incremental || r.record(n).load == FirstLoad {
			continue
		}
		if r.record(n).written < r.now && (r.wasFirstLoad(n) && r.record(n).builtSQL != r.record(n).sql || slices.Contains(r.base(n), test)) {
			continue
		}
		return n
	}
	return nil
}

// admits reports whether a test is known to return no rows on what it reads, as that now stands.
func (r *Run) admits(test *dbt.Node) bool {
	passed := r.record(test).passed
	return r.Options.TrustTests && r.sameTest(test, passed) && r.fresh(test, passed.at)
}

// sameTest reports whether a pass is that of the SQL that the prover is given for the test.
func (r *Run) sameTest(test *dbt.Node, passed pass) bool {
	today := r.record(test).sql
	if passed.sql == "" {
		return passed.at != 0 && today != "" && r.rendering.Unsteady(test) == ""
	}
	return today == "" || today == passed.sql
}

// fresh reports whether nothing that a test reads was written to after a moment.
func (r *Run) fresh(test *dbt.Node, at moment) bool {
	return r.record(test).newest <= at &&
		(at == r.now || !slices.ContainsFunc(test.Parents, func(n *dbt.Node) bool { return r.betweenRuns(n) != "" }))
}

func (r *Run) betweenRuns(n *dbt.Node) string {
	if r.Options.Assume&prover.Hooks != 0 {
		return ""
	}
	return r.Project.Effects().BetweenRuns(n)
}
