// Package functions applies an engine's built-in functions and operators, each with what it promises.
package functions

import (
	"github.com/dbtprove/dbtprove/dialects/types"
	"github.com/dbtprove/dbtprove/plan"
)

// Class is what a function does to rows.
type Class uint8

// The classes.
const (
	// Unknown is no built-in that the table lists. It may be of any class.
	Unknown Class = iota
	// Scalar gives one value for each row.
	Scalar
	// Aggregate reduces rows to a value. With OVER it is a window function.
	Aggregate
	// Window needs OVER.
	Window
	// SetReturning gives any number of rows.
	SetReturning
)

// Table is one engine's built-ins. It is safe for concurrent use. Names are in lower case, with
// their qualifiers joined by dots: safe.parse_date, pg_catalog.lower.
type Table struct {
	Types *types.System
}

// Class classifies a function by its name.
func (t *Table) Class(name string) Class { return Unknown }

// Niladic reports whether the bare word is a call, such as current_date.
func (t *Table) Niladic(name string) bool { return false }

// Keyword reports whether a bare word, as the argument at index of a call with count arguments,
// is no column but a date part or the like. Such a word is passed as a string literal.
func (t *Table) Keyword(name string, index, count int, word string) bool { return false }

// Call applies a scalar function. A call that the table does not know gives an Unknown expression.
func (t *Table) Call(name string, pos plan.Pos, args ...*plan.Expr) *plan.Expr {
	return &plan.Expr{Pos: pos, Text: "the function " + name, Args: args}
}

// Operator applies a prefix or infix operator other than a comparison, AND, OR and NOT. It is
// spelled as in SQL, in lower case with single spaces: +, ||, ->>, div, like, at time zone. A
// subscript is [], a slice [:], a variant path : and an array literal array.
func (t *Table) Operator(op string, pos plan.Pos, args ...*plan.Expr) *plan.Expr {
	return &plan.Expr{Pos: pos, Text: "the operator " + op, Args: args}
}

// Modifiers are the clauses of an aggregate or window call that bear on what it promises.
type Modifiers struct {
	IgnoreNulls bool
	// Order is the keys of an ORDER BY among the arguments, or of WITHIN GROUP.
	Order []*plan.Expr
	// Other is set for any other clause but DISTINCT and FILTER: LIMIT, HAVING MAX, ON OVERFLOW.
	Other bool
}

// Reduction is a call of an aggregate or window function, for a [plan.Reduction].
type Reduction struct {
	Function *plan.Function
	Args     []*plan.Expr
	Type     plan.Type
}

// Reduce applies an aggregate or window function, known or not. count(*) has no arguments.
func (t *Table) Reduce(name string, pos plan.Pos, args []*plan.Expr, modifiers Modifiers) Reduction {
	return Reduction{Function: &plan.Function{Name: name}, Args: args}
}

// Series recognises a call that counts in even steps, as rows (generate_series in FROM) or as an
// array to be unnested (generate_date_array). The caller gives the node its column, of the type
// returned. It returns nil for any other call.
func (t *Table) Series(name string, pos plan.Pos, args ...*plan.Expr) (*plan.Series, plan.Type) {
	return nil, plan.Type{}
}
