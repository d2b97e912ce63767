package server

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"connectrpc.com/connect"
)

// PanicError is the cause of the INTERNAL status that a request gets when it panics.
type PanicError struct {
	Value any
	// Stack holds no input, unlike Value, and so may be logged.
	Stack []byte
}

func (e *PanicError) Error() string {
	return fmt.Sprintf("a bug in dbtprove stopped this request: %v", e.Value)
}

// recoverInto, when deferred, turns a panic into an error.
func recoverInto(err *error) {
	if value := recover(); value != nil {
		*err = connect.NewError(connect.CodeInternal, &PanicError{Value: value, Stack: debug.Stack()})
	}
}

// invalid blames the request for err, unless it is nil or has a status or the call was stopped.
func invalid(err error) error {
	switch {
	case err == nil || hasStatus(err):
		return err
	case errors.Is(err, context.Canceled):
		return connect.NewError(connect.CodeCanceled, err)
	case errors.Is(err, context.DeadlineExceeded):
		return connect.NewError(connect.CodeDeadlineExceeded, err)
	}
	return connect.NewError(connect.CodeInvalidArgument, err)
}

func hasStatus(err error) bool {
	_, ok := errors.AsType[*connect.Error](err)
	return ok
}
