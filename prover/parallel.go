package prover

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/progress"
)

// parallel calls do with each index below n, in about that order, until ctx ends. A panic comes
// back on the caller's goroutine.
func parallel(ctx context.Context, doing string, n int, do func(i int)) {
	var (
		next    atomic.Int64
		fault   atomic.Pointer[any]
		workers sync.WaitGroup
	)
	stage := progress.Begin(ctx, doing, n)
	defer stage.End()
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			defer func() {
				if caught := recover(); caught != nil {
					fault.Store(&caught)
				}
			}()
			for i := next.Add(1); i <= int64(n) && ctx.Err() == nil; i = next.Add(1) {
				do(int(i - 1))
				stage.Step()
			}
		})
	}
	workers.Wait()
	if caught := fault.Load(); caught != nil {
		panic(*caught)
	}
}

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
