// Package progress lets long work say how far it is, to a terminal if one is watching.
package progress

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// Stage is a part of the work whose steps can be counted. It is safe for concurrent use.
type Stage struct {
	doing   string
	total   int
	done    atomic.Int64
	current *atomic.Pointer[Stage] // nil if nobody watches
}

type key struct{}

// Begin starts a stage of so many steps.
func Begin(ctx context.Context, doing string, total int) *Stage {
	s := &Stage{doing: doing, total: total}
	if s.current, _ = ctx.Value(key{}).(*atomic.Pointer[Stage]); s.current != nil {
		s.current.Store(s)
	}
	return s
}

// Step counts one step as done.
func (s *Stage) Step() { s.done.Add(1) }

// End ends the stage.
func (s *Stage) End() {
	if s.current != nil {
		s.current.CompareAndSwap(s, nil)
	}
}

const (
	patience  = 500 * time.Millisecond // work that ends sooner shows nothing
	interval  = 100 * time.Millisecond
	clearLine = "\r\x1b[K"
)

// Show keeps one line of a terminal up to date with the work done under the returned context.
// Calling hide erases it.
func Show(ctx context.Context, terminal io.Writer) (_ context.Context, hide func()) {
	var (
		current atomic.Pointer[Stage]
		drawing sync.WaitGroup
	)
	start, hidden := time.Now(), make(chan struct{})
	drawing.Go(func() {
		for wait := patience; ; wait = interval {
			select {
			case <-hidden:
				if wait == interval {
					fmt.Fprint(terminal, clearLine)
				}
				return
			case <-time.After(wait):
			}
			doing := "Working"
			if s := current.Load(); s != nil {
				doing = fmt.Sprintf("%s: %d of %d", s.doing, s.done.Load(), s.total)
			}
			fmt.Fprintf(terminal, "%s%s (%.0f s)", clearLine, doing, time.Since(start).Seconds())
		}
	})
	return context.WithValue(ctx, key{}, &current), func() {
		close(hidden)
		drawing.Wait()
	}
}
