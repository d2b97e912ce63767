package skip

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
)

// recallEarlierRuns fills the records from the results, oldest first, and then from what is vouched for.
func (r *Run) recallEarlierRuns() {
	runs := slices.Clone(r.Results)
	if r.Latest != nil && !slices.ContainsFunc(runs, func(run *dbt.RunResults) bool { return run.Metadata == r.Latest.Metadata }) {
		runs = append(runs, r.Latest)
	}
	slices.SortStableFunc(runs, func(a, b *dbt.RunResults) int { return strings.Compare(a.Metadata.GeneratedAt, b.Metadata.GeneratedAt) })
	r.vouched, r.now = moment(len(runs)+1), moment(len(runs)+2)
	for i, run := range runs {
		r.recall(run, moment(i+1), slices.Contains(r.Results, run))
	}
	for _, n := range r.manifest.Nodes {
		switch record := r.record(n); {
		case stored(n) && (r.Vouched.Has(n) || r.Assume.Built):
			r.write(n, r.vouched, true, "")
		case n.Kind == dbt.Test && r.Vouched.Has(n) && r.manifest.ShowsEmpty(n, "pass", nil):
			record.passed, record.passedEarlier = pass{at: r.vouched}, pass{at: r.vouched}
		}
	}
}

// recall reads one run. Even if it is no evidence, it tells which tables have changed.
func (r *Run) recall(run *dbt.RunResults, at moment, evidence bool) {
	command, _ := run.Args["which"].(string)
	if slices.Contains([]string{"compile", "generate", "show"}, command) {
		return
	}
	on := func(flag string) bool {
		value := run.Args[flag]
		return value != nil && value != false && value != ""
	}
	whole := slices.Contains([]string{"build", "run", "test", "seed", "snapshot"}, command) && !on("empty") && !on("sample")
	for _, result := range run.Results {
		n := r.manifest.Node(result.ID)
		switch {
		case n == nil || result.Status == "skipped":
		case n.Kind == dbt.Test:
			record := r.record(n)
			if result.Status != "pass" {
				record.passed = pass{}
			} else if evidence && whole && result.CompiledCode != "" && r.manifest.ShowsEmpty(n, result.Status, nil) {
				record.passed = pass{at, result.CompiledCode}
			}
			record.passedEarlier = record.passed
			if whole {
				record.cost = cmp.Or(costOf(result), record.cost)
			}
		case stored(n) && (result.RelationName == n.RelationName || result.RelationName == ""):
			built := evidence && whole && result.Status == "success" && result.CompiledCode != "" && result.RelationName != ""
			r.write(n, at, built, result.CompiledCode)
			if r.refreshes(n, on("full_refresh")) {
				r.record(n).load = FirstLoad
			}
		}
	}
}

// Uncompiled lists the nodes above a test that earlier runs built or passed, and whose SQL in this
// invocation is needed and not yet known. It lists a node only once, and only if compiling it is harmless.
func (r *Run) Uncompiled(test *dbt.Node) (nodes []*dbt.Node) {
	if len(r.Results) == 0 && !r.Assume.Built && r.Vouched.Len() == 0 {
		return nil
	}
	var visit func(n *dbt.Node)
	ask := func(n *dbt.Node) {
		if r.record(n).sql == "" && r.rendering.Unsteady(n) == "" {
			nodes = append(nodes, n)
		}
	}
	visit = func(n *dbt.Node) {
		if r.settled.Has(n) {
			return
		}
		r.settled.Add(n)
		for _, child := range n.Children {
			if child != test && !r.settled.Has(child) && r.record(child).passed.at == r.vouched && r.fresh(child, r.vouched) {
				r.settled.Add(child)
				ask(child)
			}
		}
		current := r.manifest.Storage(n).Form != dbt.Opaque && r.record(n).built && r.record(n).newest == r.record(n).written
		if current {
			ask(n)
		}
		if current || n.Ephemeral() {
			for _, parent := range n.Parents {
				visit(parent)
			}
		}
	}
	for _, parent := range test.Parents {
		visit(parent)
	}
	return nodes
}
