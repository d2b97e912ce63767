// Package selection is dbt's node selection, computed from a manifest.
package selection

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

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

	// State is the manifest of --state, for the state: methods.
	State *dbt.Manifest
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
	if len(r.IDs) > 0 {
		return selectIDs(m, r.IDs)
	}
	kinds, err := resourceTypes(r)
	if err != nil {
		return Selection{}, err
	}
	p := parser{selectors: m.Selectors(), indirect: cmp.Or(r.Indirect, Eager)}
	root, err := p.request(r)
	if err != nil {
		return Selection{}, err
	}
	e := evaluator{m: m, state: r.State}
	found, err := e.evaluate(root)
	if err != nil {
		return Selection{}, err
	}
	selection := Selection{Nodes: m.NewSet(), Unmatched: e.unmatched}
	for n := range found.direct.All() {
		if kinds[n.Kind] {
			selection.Nodes.Add(n)
		}
	}
	return selection, nil
}

func selectIDs(m *dbt.Manifest, ids []string) (Selection, error) {
	nodes := m.NewSet()
	for _, id := range ids {
		n := m.Node(id)
		if n == nil {
			return Selection{}, fmt.Errorf("the manifest has no enabled node with the id %q", id)
		}
		nodes.Add(n)
	}
	return Selection{Nodes: nodes}, nil
}

var defaultKinds = []dbt.Kind{
	dbt.Model, dbt.Snapshot, dbt.Seed, dbt.Test, dbt.Source, dbt.Exposure,
	dbt.Metric, dbt.SavedQuery, dbt.SemanticModel, dbt.UnitTest, dbt.Function,
}

func resourceTypes(r Request) (map[dbt.Kind]bool, error) {
	include := r.ResourceTypes
	if len(include) == 0 {
		include = []string{"default"}
	}
	kinds := map[dbt.Kind]bool{}
	for i, name := range slices.Concat(include, r.ExcludeResourceTypes) {
		named := []dbt.Kind{dbt.Kind(name)}
		switch {
		case name == "default":
			named = defaultKinds
		case name == "all":
			named = append(slices.Clip(defaultKinds), dbt.Analysis)
		case named[0] != dbt.Analysis && !slices.Contains(defaultKinds, named[0]):
			return nil, fmt.Errorf("%q is not a resource type", name)
		}
		for _, kind := range named {
			kinds[kind] = i < len(include)
		}
	}
	return kinds, nil
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
