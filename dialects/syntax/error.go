package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Error is SQL that cannot be read, and where.
type Error struct {
	Offset int32
	Cause  string
}

func (e *Error) Error() string { return e.Cause }

// Position turns a byte offset into a line and a column, both from 1.
func Position(sql string, offset int32) (line, column int) {
	before := sql[:min(max(int(offset), 0), len(sql))]
	start := strings.LastIndexByte(before, '\n') + 1
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[start:]) + 1
}

// Fail unwinds to the nearest Catch, which keeps error plumbing out of the grammar.
func Fail(offset int32, format string, args ...any) {
	panic(&Error{Offset: offset, Cause: fmt.Sprintf(format, args...)})
}

// Catch, when deferred, stores what Fail raised. Any other panic carries on.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}
