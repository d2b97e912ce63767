package syntax

import "fmt"

// Error is SQL that cannot be read, and where.
type Error struct {
	Offset int32
	Cause  string
}

func (e *Error) Error() string { return e.Cause }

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
