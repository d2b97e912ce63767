package skip

import "fmt"

// Kept says why a test runs although it is proved.
type Kept struct {
	Code    Code
	Message string // a clause
	Remedy  string // what would free the test, if anything would
}

// Code is a kind of reason. docs/skipping.md explains each.
type Code string

// The kinds of reason.
const (
	NotBuilt     Code = "not-built"
	Premise      Code = "premise"
	History      Code = "history"
	Changed      Code = "inputs-may-change"
	Declared     Code = "declared"
	SideEffect   Code = "side-effect"
	FailsOnEmpty Code = "fails-on-empty"
	MayRaise     Code = "may-raise"
	MayNotBind   Code = "may-not-bind"
	EmptyRun     Code = "empty-run"
	RunTimeSQL   Code = "run-time-sql"
	Selection    Code = "selection"
)

const (
	remedyBuilt  = "--results FILE or --assume built"
	remedyInside = "--mode inside"
)

func keep(code Code, remedy, format string, args ...any) *Kept {
	return &Kept{Code: code, Message: fmt.Sprintf(format, args...), Remedy: remedy}
}
