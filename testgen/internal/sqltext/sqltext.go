// Package sqltext writes names and values so that a dialect reads them as such, or standard SQL if
// the dialect is not known. They must hold no backslash, and names no quote: the suggester refuses those.
package sqltext

import (
	"strings"

	"github.com/dbtprove/dbtprove/dialects"
)

// Escape returns what must stand between single quotes to mean value.
func Escape(value, dialect string) string {
	if analyzer, err := dialects.For(dialect); err == nil {
		return strings.ReplaceAll(value, "'", analyzer.Apostrophe())
	}
	return strings.ReplaceAll(value, "'", "''")
}

// Quote returns name as a quoted identifier.
func Quote(name, dialect string) string {
	if analyzer, err := dialects.For(dialect); err == nil {
		return analyzer.Quote(name)
	}
	return `"` + name + `"`
}
