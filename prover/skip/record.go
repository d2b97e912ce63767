package skip

import (
	"github.com/dbtprove/dbtprove/dbt"
)

// moment orders what is known: the earlier runs from 1, then the steps that are vouched for, then
// this run. Zero is before all of them. Within a moment, dbt's order holds: parents come first.
type moment int

// record is what is known of one node.
type record struct {
	// sql is what the node compiles to in this invocation, if that is known.
	sql string

	// Of a relation:
	written  moment // when it was last written to
	previous moment // the same, before this run
	newest   moment // when it or any ancestor last was
	built    bool   // whether the last write was a whole, successful build
	builtSQL string // the SQL of that build; empty if it is only vouched for
	load     Load

	// Of a test:
	passed, passedEarlier pass
	ran                   bool // in this run, and in the warehouse, it evaluates its SQL without error
	status                string
	decision              *Decision
	cost                  *Cost
}

// pass says when a test was seen to return no rows.
type pass struct {
	at  moment
	sql string // empty if it is only vouched for
}

func (r *Run) record(n *dbt.Node) *record { return &r.records[n.Index] }

// Load is what was seen of an incremental model's table as the model ran.
type Load uint8

// The kinds of load.
const (
	AnyLoad   Load = iota
	FirstLoad      // the table was made afresh
	SameTypes      // the table was there, and its columns had the batch's names and types
)

// Compiled is the status of a node that was compiled but not run.
const Compiled = "compiled"

// Outcome is what became of a node in this run.
type Outcome struct {
	Node   *dbt.Node
	Status string // as in run_results.json, or Compiled
	SQL    string
	// Failures is what a test's fail_calc gave, if it ran and that was seen.
	Failures *int64
	Load     Load
}

// Record notes an outcome. A node's comes before any question about a test that it lies above.
func (r *Run) Record(o Outcome) {
	n, record := o.Node, r.record(o.Node)
	if o.SQL != "" {
		record.sql = o.SQL
	}
	switch {
	case o.Status == Compiled || o.Status == "skipped" || n.Ephemeral():
	case n.Kind == dbt.Test:
		record.status, record.passed = o.Status, pass{}
		if o.SQL != "" && r.manifest.ShowsEmpty(n, o.Status, o.Failures) {
			record.passed = pass{r.now, o.SQL}
		}
		skipped := o.Failures == nil && record.decision != nil && record.decision.Proof != nil
		if skipped && o.Status == "pass" {
			record.passed = pass{r.now, record.sql}
		}
		record.ran = !skipped && (o.Status == "pass" || o.Status == "warn" || o.Status == "fail")
	case stored(n):
		r.write(n, r.now, o.Status == "success" && o.SQL != "", o.SQL)
		record.load = o.Load
		if r.refreshes(n, r.Flags.FullRefresh) {
			record.load = FirstLoad
		}
	}
	r.noticeChange(n)
}

// stored reports whether running the node writes a relation.
func stored(n *dbt.Node) bool {
	return n.Kind == dbt.Model && !n.Ephemeral() || n.Kind == dbt.Seed || n.Kind == dbt.Snapshot
}

// write notes that a relation was written to, which dates all that was made from it before.
func (r *Run) write(n *dbt.Node, at moment, built bool, sql string) {
	record := r.record(n)
	if at < r.now {
		record.previous = at
	}
	record.written, record.built, record.builtSQL, record.load = at, built, sql, AnyLoad
	r.date(n, at)
}

func (r *Run) date(n *dbt.Node, at moment) {
	if record := r.record(n); record.newest < at {
		record.newest = at
		for _, child := range n.Children {
			r.date(child, at)
		}
	}
}

// refreshes reports whether an incremental model is made afresh, given dbt's --full-refresh.
func (r *Run) refreshes(n *dbt.Node, flag bool) bool {
	if own := r.manifest.Storage(n).Update.FullRefresh; own != nil {
		return *own
	}
	return flag
}

// SQL returns what a node was compiled to in this invocation, or "" if it was not.
func (r *Run) SQL(n *dbt.Node) string { return r.record(n).sql }

// Executed returns the nodes that have run, but for the tests that were empty, in which there is nothing to find.
func (r *Run) Executed() dbt.Set {
	executed := r.manifest.NewSet()
	for _, n := range r.manifest.Nodes {
		if record := r.record(n); record.written == r.now || record.status != "" && record.passed.at != r.now || n.Ephemeral() && record.sql != "" && r.Selected.Has(n) {
			executed.Add(n)
		}
	}
	return executed
}
