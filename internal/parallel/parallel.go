// Package parallel spreads work over the processors.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/dbtprove/dbtprove/internal/progress"
)

// Each calls do with each index below n, in about that order, until ctx ends. A panic comes
// back on the caller's goroutine. Doing names the work to whoever watches its progress.
func Each(ctx context.Context, doing string, n int, do func(i int)) {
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
