package prover

import (
	"cmp"
	"slices"

	"github.com/dbtprove/dbtprove/dbt"
)

// byDepth orders nodes by their distance from the sources, so that neighbours in the list seldom
// wait for each other. The set must hold the ancestors of each.
func byDepth(set dbt.Set) []*dbt.Node {
	nodes := slices.Collect(set.All())
	depths := make(map[*dbt.Node]int, len(nodes))
	type ranked struct {
		depth int
		*dbt.Node
	}
	order := make([]ranked, len(nodes))
	for i, n := range nodes {
		order[i].Node = n
		for _, parent := range n.Parents {
			order[i].depth = max(order[i].depth, depths[parent]+1)
		}
		if len(n.Children) > 0 {
			depths[n] = order[i].depth
		}
	}
	slices.SortFunc(order, func(a, b ranked) int { return cmp.Or(a.depth-b.depth, a.Index-b.Index) })
	for i, r := range order {
		nodes[i] = r.Node
	}
	return nodes
}
