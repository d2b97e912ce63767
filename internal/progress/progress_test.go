package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestShow(t *testing.T) {
	for took, want := range map[time.Duration]string{
		patience / 2:          "",
		patience + interval/2: clearLine + "Proving: 1 of 3 (0 s)" + clearLine + "Working (1 s)" + clearLine,
	} {
		synctest.Test(t, func(t *testing.T) {
			var terminal strings.Builder
			ctx, hide := show(t.Context(), &terminal, "Working")
			stage := Begin(ctx, "Proving", 3)
			stage.Step()
			time.Sleep(took)
			stage.End()
			time.Sleep(interval)
			hide()
			if got := terminal.String(); got != want {
				t.Errorf("after %v: got %q, want %q", took, got, want)
			}
		})
	}
}
