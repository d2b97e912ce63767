package skip

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/prover"
)

// A proof speaks of one state of each relation, but its premises, its tables and its test each read
// that relation at their own time. A source that passes a test today says nothing of the table that
// was made from it yesterday. So each relation must be known not to change between its reads.

// read is one statement's look at a relation.
type read struct {
	by *dbt.Node // a test, or a table as it is built
	at moment
}

// reads follows a proof's statements to the relations that they read.
type reads struct {
	*Run
	relied dbt.Set // the models whose SQL the proof relies on
	first  map[*dbt.Node]read
	seen   map[[2]*dbt.Node]bool // relation and reader
}

// inconsistency says why two statements of a proof may have seen different rows, if they may.
func (r *Run) inconsistency(test *dbt.Node, proof *prover.Proof) (kept *Kept, culprit *dbt.Node) {
	if kept, culprit = r.compareReads(test, proof, false); kept == nil {
		return nil, nil
	}
	// A premise that has now passed again may also have passed when the tables were built.
	if earlier, _ := r.compareReads(test, proof, true); earlier == nil {
		return nil, nil
	}
	return kept, culprit
}

func (r *Run) compareReads(test *dbt.Node, proof *prover.Proof, earlier bool) (kept *Kept, culprit *dbt.Node) {
	w := reads{r, r.manifest.NewSet(), map[*dbt.Node]read{}, map[[2]*dbt.Node]bool{}}
	for _, id := range proof.Models {
		w.relied.Add(r.manifest.Node(id))
	}
	statements := []read{{test, r.now}}
	for _, premise := range proof.Premises {
		// A premise that is not admitted is the base case of an incremental table.
		if n := r.manifest.Node(premise.ID); n != nil && r.admits(n) {
			passed := r.record(n).passed
			if before := r.record(n).passedEarlier; earlier && r.sameTest(n, before) && r.fresh(n, before.at) {
				passed = before
			}
			statements = append(statements, read{n, passed.at})
		} else if n != nil && (len(n.Parents) != 1 || !slices.Contains(r.base(n.Parents[0]), n)) {
			return keep(Premise, "", "the test %s is out of date", n.Name), n
		}
	}
	for _, statement := range statements {
		if kept, culprit = w.follow(statement.by, statement); kept != nil {
			return kept, culprit
		}
	}
	return nil, nil
}

// follow notes a statement's reads of the parents of a node: its own, or those of a view under it.
func (w reads) follow(n *dbt.Node, statement read) (kept *Kept, culprit *dbt.Node) {
	for _, parent := range n.Parents {
		if w.seen[[2]*dbt.Node{parent, statement.by}] {
			continue
		}
		w.seen[[2]*dbt.Node{parent, statement.by}] = true
		first, again := w.first[parent]
		if again {
			if kept := w.mayChange(parent, first.at, statement.at); kept != nil {
				return kept, statement.by
			}
		} else {
			w.first[parent] = statement
		}
		switch {
		case isView(parent):
			kept, culprit = w.follow(parent, statement)
		case !again && w.relied.Has(parent):
			kept, culprit = w.follow(parent, read{parent, w.record(parent).written})
		}
		if kept != nil {
			return kept, culprit
		}
	}
	return nil, nil
}

func isView(n *dbt.Node) bool { return n.Ephemeral() || n.Config.Materialized == "view" }

// mayChange says why two statements may find different rows in a relation, or different SQL in a view.
func (r *Run) mayChange(n *dbt.Node, a, b moment) *Kept {
	a, b = min(a, b), max(a, b)
	written, oneJob := r.record(n).written, a == b || a >= r.vouched
	live := n.Kind == dbt.Source || isView(n) // a view may read tables and files that the DAG does not show
	// An earlier step's SQL has its own copy of an ephemeral model, and a parallel one may rebuild a table.
	oneJob = oneJob || r.SameJob && live && !n.Ephemeral() && (written > 0 || n.Kind == dbt.Source)
	switch {
	case live && !r.Assume.StableSources:
		return keep(Changed, "drop --no-assume stable-sources", "%s may change during the run", n.Name)
	case r.rewritten.Has(n):
		return keep(Changed, "read it with ref()", "this run rebuilds the source %s, in no set order", n.Name)
	case written > a || !oneJob && (live || written == 0):
		return keep(Changed, "", "%s may have changed since an earlier run read it", n.Name)
	case a != b && r.betweenRuns(n) != "":
		return keep(Changed, "--assume hooks", "%s may change between runs: %s", n.Name, r.betweenRuns(n))
	}
	return nil
}

// rewrittenSources finds the sources that name a relation which the run, or the job, writes. No edge
// of the DAG puts their readers after it.
func (r *Run) rewrittenSources() dbt.Set {
	place := func(n *dbt.Node) string { return strings.ToLower(n.Schema + "." + n.Alias) }
	written := map[string]bool{}
	for _, n := range r.manifest.Nodes {
		if stored(n) && (r.Flags.Builds && r.Selected.Has(n) || r.Vouched.Has(n) || r.SameJob && r.record(n).written > 0) {
			written[place(n)] = true
		}
	}
	sources := r.manifest.NewSet()
	for _, n := range r.manifest.Nodes {
		if n.Kind == dbt.Source && written[place(n)] {
			sources.Add(n)
		}
	}
	return sources
}
