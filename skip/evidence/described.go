package evidence

import (
	"slices"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/skip/warehouse"
)

// Undescribed lists the relations above a test whose columns no SQL gives, and of which the warehouse
// has not been asked. The test's ancestors must have ended.
func (r *Run) Undescribed(tests ...*dbt.Node) (nodes []*dbt.Node) {
	follows := func(n *dbt.Node) bool {
		_, kept := r.code(n)
		return kept == nil && r.manifest.Storage(n).Form != dbt.Opaque
	}
	for n := range above(&dbt.Node{Parents: tests}, func(n *dbt.Node) bool { return n.Kind == dbt.Test || follows(n) }) {
		loaded := r.manifest.Storage(n).Form == dbt.Incremental && r.record(n).load != FirstLoad
		if n.RelationName != "" && n.Kind != dbt.Test && !r.record(n).lookedUp && (loaded || !follows(n)) && r.describable(n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// describable reports whether a relation's columns are now what they were for each build that read it.
func (r *Run) describable(n *dbt.Node) bool {
	record := r.record(n)
	beforeTheRun := record.touched < r.start && r.exposed(n) // it is then judged below, as any source is
	if record.touched > record.written && !beforeTheRun || r.rewritten.Has(n) || r.doubt != nil {
		return false
	}
	if r.Flags.Defer && n.Stored() && record.written < r.start { // SQL may read the deferred state's instead
		return false
	}
	builtEarlier := func(child *dbt.Node) bool {
		record := r.record(child)
		if build := r.builtEarlier(child); build != nil && !slices.Contains(build.reshaped, n) {
			return false
		}
		return record.built && record.written < r.start && !r.outdated(child, record.begun) && !child.IsView()
	}
	return !r.exposed(n) || !r.recalls() || !slices.ContainsFunc(slices.Collect(r.manifest.Downstream([]*dbt.Node{n}, dbt.AnyDepth).All()), builtEarlier)
}

// Describe notes what the warehouse reported of the relations that it was asked about, at a moment.
func (r *Run) Describe(asked []*dbt.Node, at Moment, found map[*dbt.Node]*warehouse.Description) {
	for _, n := range asked {
		record := r.record(n)
		if record.lookedUp = true; r.changed(n) <= at {
			record.description, record.describedAt = found[n], at
			r.noticeChange(n)
		}
	}
}

// Inputs lists the relations that the run reads and does not build, if it has tests. Those are likely to ask about them.
func (r *Run) Inputs() []*dbt.Node {
	inputs, tests := r.manifest.NewSet(), false
	for n := range r.Selected.All() {
		tests = tests || n.Kind == dbt.Test
		for _, parent := range n.Parents {
			if isRelation(parent) && (parent.Kind == dbt.Source || !r.Flags.Builds || !r.Selected.Has(parent)) {
				inputs.Add(parent)
			}
		}
	}
	if !tests {
		return nil
	}
	return slices.Collect(inputs.All())
}

// NoteFirstDescriptions keeps what the warehouse reported as the run began, until a test wants it.
func (r *Run) NoteFirstDescriptions(found map[*dbt.Node]*warehouse.Description) {
	r.firstDescriptions = found
}

// DescribeAsAtFirst takes those for the relations above a test. Whatever was missing then, or may
// have changed since, is left to a new question.
func (r *Run) DescribeAsAtFirst(test *dbt.Node) {
	if len(r.firstDescriptions) > 0 && !r.setAside {
		outdated := func(n *dbt.Node) bool { return r.firstDescriptions[n] == nil || r.changed(n) >= r.start }
		r.Describe(slices.DeleteFunc(r.Undescribed(test), outdated), r.start, r.firstDescriptions)
	}
}

func (r *Run) described(n *dbt.Node) *warehouse.Description {
	if r.changed(n) > r.record(n).describedAt {
		return nil
	}
	return r.record(n).description
}

// Unread returns a relation that a test reads, and that is not known to be a table which can be
// read. It may be a view whose SQL raises an error.
func (r *Run) Unread(test *dbt.Node) *dbt.Node {
	for n := range r.read(test) {
		if d := r.described(n); r.exposed(n) && (d == nil || !d.Table) {
			return n
		}
	}
	return nil
}

// Unreadable says why the engine may refuse to read a test's relations although each was built, if it may.
func (r *Run) Unreadable(test *dbt.Node) string {
	if r.mayBeDenied() {
		return "a hook may have taken away the right to read its tables"
	}
	for n := range r.read(test) {
		if r.vantage == Watching && n.IsView() && r.mayNotBind(n) {
			return "what the view " + n.Name + " reads may have other columns than when it was built"
		}
	}
	return ""
}

// mayNotBind reports whether a view from before this job may no longer be valid. Most engines bind it anew at
// each read, and let any column under it be dropped, added or given another type.
func (r *Run) mayNotBind(view *dbt.Node) bool {
	if build := r.builtEarlier(view); build != nil {
		return len(build.reshaped) > 0
	}
	record := r.record(view)
	return record.built && record.written < r.vouched && !r.SameJob && slices.ContainsFunc(slices.Collect(r.read(view)), r.exposed)
}

// MayLoseView reports whether a test may read a view that this run drops, along with something on
// which the view stands. What a source or a view of unknown making stands on is not known.
func (r *Run) MayLoseView(test *dbt.Node) bool {
	if !warehouse.Cascades(r.manifest.Metadata.Adapter) || !r.Flags.Builds && r.interfered == 0 && !r.strayed {
		return false
	}
	for n := range r.read(test) {
		if n.IsView() && (!n.Ephemeral() && r.outdated(n, r.record(n).begun) || r.Seen().ReadsOutside(n)) {
			return true
		}
	}
	return r.Unread(test) != nil
}
