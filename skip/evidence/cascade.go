package evidence

import (
	"slices"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/skip/warehouse"
)

// dbt drops what it replaces with CASCADE, which on some engines takes along all that stands on it.
// So whatever a write outdates may also be gone. A write outdates what lies below it in the DAG or,
// if the warehouse says that more stands on it than views, everything: see [hooks.Seen.Cascades].

// mayBeDropped reports whether a view may have gone with something that this run has replaced, or is replacing.
func (r *Run) mayBeDropped(view *dbt.Node) bool {
	record, stood := r.record(view), r.start-1
	if record.written > 0 {
		stood = record.begun
	}
	isView := func(n *dbt.Node) bool { return n.IsView() || r.record(n).versions.first.View }
	running := func(n *dbt.Node) bool { return r.running[n] != nil }
	return isView(view) && !view.Ephemeral() && (r.outdated(view, stood) || slices.ContainsFunc(slices.Collect(above(view, isView)), running))
}

// AssumesNoErrors reports whether that assumption covers a test. It speaks of the views as they stand,
// and so of none that may be dropped, or of which it is not known what they stand on.
func (r *Run) AssumesNoErrors(test *dbt.Node) bool {
	cascades := warehouse.Cascades(r.manifest.Metadata.Adapter) && (r.Flags.Builds || r.interfered != 0 || r.strayed)
	atRisk := func(n *dbt.Node) bool { return r.mayBeDropped(n) || n.IsView() && r.Seen().ReadsOutside(n) }
	return r.Assume.Has(NoErrors) && (!cascades || r.Unread(test) == nil && !slices.ContainsFunc(slices.Collect(r.read(test)), atRisk))
}
