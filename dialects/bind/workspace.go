package bind

import (
	"sync"

	"github.com/dbtprove/dbtprove/internal/slab"
	"github.com/dbtprove/dbtprove/plan"
)

// A workspace is the memory that binding needs and the plan does not, kept from query to query.
type workspace struct {
	planColumns []plan.Column
	columnSlab  slab.Slab[column]
	itemSlab    slab.Slab[item]
	scopeSlab   slab.Slab[scope]
	blockSlab   slab.Slab[block]
	tableSlab   slab.Slab[table]
	tableLists  slab.Slab[*table]
	seen        map[string]int
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// release gives a finished query a list of columns of its own, and the workspace to the next.
func (w *workspace) release(q *plan.Query) {
	const mostColumnsKept = 1 << 14
	used := q.Columns
	if cap(used) > mostColumnsKept {
		return
	}
	q.Columns, w.planColumns = append([]plan.Column(nil), used...), used[:0]
	clear(used)
	clear(w.seen)
	w.columnSlab.Reset()
	w.itemSlab.Reset()
	w.scopeSlab.Reset()
	w.blockSlab.Reset()
	w.tableSlab.Reset()
	w.tableLists.Reset()
	workspaces.Put(w)
}

// scratch returns an empty map, which the next call empties again.
func (w *workspace) scratch() map[string]int {
	const cheapToClear = 256
	if w.seen == nil || len(w.seen) > cheapToClear {
		w.seen = map[string]int{}
	}
	clear(w.seen)
	return w.seen
}
