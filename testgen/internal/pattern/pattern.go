// Package pattern holds regular expressions that cost nothing at start-up.
package pattern

import (
	"regexp"
	"sync"
)

// New returns a case-blind expression that is compiled on first use, so that commands which read
// no documentation do not pay for it.
func New(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + expr) })
}
