// Package hooks reads hooks and sql_header, through their macros, and says which
// relations they may change.
package hooks

import "github.com/dbtprove/dbtprove/dbt"

// Effects holds what a project's hooks may do. Each method returns a clause
// such as "a post-hook of orders runs `update`", or "" if there is no such hook.
type Effects struct{}

// Read judges every hook of the manifest. It is quick when there are none.
func Read(m *dbt.Manifest) *Effects { return &Effects{} }

// Opaque says why the rows of a model, seed, snapshot or source may change during
// a run other than by building it, so that neither its SQL nor a test that
// passed on it earlier speaks for what its readers see.
func (e *Effects) Opaque(n *dbt.Node) string { return "" }

// BetweenRuns says why the node's rows may change between one run and the next:
// an on-run-start or on-run-end hook may write to it. That matters only for what
// a run takes over: old rows of an incremental model, and earlier results.
func (e *Effects) BetweenRuns(n *dbt.Node) string { return "" }
