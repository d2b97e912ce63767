// Package progress lets long work say how far it is, to a terminal if one is watching.
package progress

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mattn/go-colorable"
	"github.com/mattn/go-isatty"
)

// Stage is a part of the work. It is safe for concurrent use.
type Stage struct {
	doing   string
	total   int
	done    atomic.Int64
	current *atomic.Pointer[Stage] // nil if nobody watches
	outer   *Stage
}

type key struct{}

// Begin starts a stage of so many steps, or of none that can be counted. It hides the stage
// around it until it ends.
func Begin(ctx context.Context, doing string, total int) *Stage {
	s := &Stage{doing: doing, total: total}
	if s.current, _ = ctx.Value(key{}).(*atomic.Pointer[Stage]); s.current != nil {
		s.outer = s.current.Swap(s)
	}
	return s
}

// Step counts one step as done.
func (s *Stage) Step() { s.done.Add(1) }

// End ends the stage.
func (s *Stage) End() {
	if s.current != nil {
		s.current.CompareAndSwap(s, s.outer)
	}
}

func (s *Stage) String() string {
	if s.total == 0 {
		return s.doing
	}
	return fmt.Sprintf("%s: %d of %d", s.doing, s.done.Load(), s.total)
}

const (
	patience  = 500 * time.Millisecond // work that ends sooner shows nothing
	interval  = 100 * time.Millisecond
	clearLine = "\r\x1b[K"
)

// Show keeps one line of w up to date with the work done under the returned context, if w is a
// terminal that shows no other. Doing names the work between its stages. Calling hide erases the line.
func Show(ctx context.Context, w io.Writer, doing string) (_ context.Context, hide func()) {
	file, ok := w.(*os.File)
	if !ok || ctx.Value(key{}) != nil || !isatty.IsTerminal(file.Fd()) || os.Getenv("TERM") == "dumb" {
		return ctx, func() {}
	}
	return show(ctx, colorable.NewColorable(file), doing)
}

func show(ctx context.Context, terminal io.Writer, doing string) (_ context.Context, hide func()) {
	var (
		current atomic.Pointer[Stage]
		drawing sync.WaitGroup
	)
	current.Store(&Stage{doing: doing})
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
			fmt.Fprintf(terminal, "%s%s (%.0f s)", clearLine, current.Load(), time.Since(start).Seconds())
		}
	})
	return context.WithValue(ctx, key{}, &current), func() {
		close(hidden)
		drawing.Wait()
	}
}
