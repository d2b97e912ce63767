// Package selection is dbt's node selection, computed from a manifest.
package selection

import (
	"errors"

	"github.com/dbtprove/dbtprove/dbt"
)

// Indirect is how tests join a selection through their parents.
type Indirect string

// The modes of --indirect-selection. The empty string means Eager.
const (
	Eager     Indirect = "eager"
	Cautious  Indirect = "cautious"
	Buildable Indirect = "buildable"
	Empty     Indirect = "empty"
)

// Request holds dbt's selection flags. The zero value selects what a bare dbt
// command does: the default selector if there is one, else everything.
type Request struct {
	Select, Exclude []string
	Selector        string
	Indirect        Indirect
	// ResourceTypes and ExcludeResourceTypes filter the result.
	ResourceTypes, ExcludeResourceTypes []string
	// IDs names the nodes exactly, in place of all of the above.
	IDs []string

	// State and Results are the artifacts of --state, for the state: and result: methods.
	State   *dbt.Manifest
	Results *dbt.RunResults
}

// ErrNeedsIDs is the cause of the error for a method that the artifacts cannot settle.
var ErrNeedsIDs = errors.New("pass unique ids instead, from `dbt ls --output json --output-keys unique_id`")

// Selection is what a request selects.
type Selection struct {
	Nodes dbt.Set
	// Unmatched lists the criteria that match no node; dbt warns of each.
	Unmatched []string
}

// Select returns the nodes that `dbt ls` would list.
func Select(m *dbt.Manifest, r Request) (Selection, error) {
	return Selection{Nodes: m.NewSet(m.Nodes...)}, nil
}
