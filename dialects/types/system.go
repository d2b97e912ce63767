// Package types gives expressions their types, and makes each conversion of an engine explicit.
package types

import (
	"strconv"

	"github.com/dbtprove/dbtprove/plan"
)

// System is one engine's types and coercions. It is safe for concurrent use. No method changes an
// expression or slice that it is given.
type System struct{}

// Parse reads a type's name as SQL, a catalog or a contract spells it, in any case. A name that it
// does not know gives a type of which nothing is claimed.
func (s *System) Parse(name string) plan.Type { return plan.Type{} }

// Unknown is the type of a column that nothing describes. Columns of one origin have one type; an
// empty origin is like no other.
func (s *System) Unknown(origin string) plan.Type { return plan.Type{Name: origin} }

// Element is the type of an array's elements.
func (s *System) Element(array plan.Type) plan.Type { return plan.Type{} }

// Counter is the type of positions and counts: WITH ORDINALITY, GROUPING().
func (s *System) Counter() plan.Type { return plan.Type{Kind: plan.Integer, Size: 64} }

// Null is the literal NULL.
func (s *System) Null(pos plan.Pos) *plan.Expr { return &plan.Expr{Op: plan.Null, Pos: pos} }

// Bool is the literal TRUE or FALSE.
func (s *System) Bool(value bool, pos plan.Pos) *plan.Expr {
	return &plan.Expr{Op: plan.Literal, Pos: pos, Type: plan.Type{Kind: plan.Boolean}, Text: strconv.FormatBool(value)}
}

// Number is a numeric literal, as it was written.
func (s *System) Number(text string, pos plan.Pos) *plan.Expr {
	return &plan.Expr{Op: plan.Literal, Pos: pos, Type: s.Counter(), Text: text}
}

// String is a string literal, given its characters.
func (s *System) String(text string, pos plan.Pos) *plan.Expr {
	return &plan.Expr{Op: plan.Literal, Pos: pos, Type: plan.Type{Kind: plan.Text}, Text: text}
}

// Interval is INTERVAL amount unit. The unit is empty if the amount is a string that holds it.
func (s *System) Interval(amount *plan.Expr, unit string, pos plan.Pos) *plan.Expr {
	return &plan.Expr{Pos: pos}
}

// Cast is CAST(e AS name), e::name, and the typed literal name 'text'.
func (s *System) Cast(e *plan.Expr, name string, pos plan.Pos) *plan.Expr {
	return &plan.Expr{Pos: pos}
}

// TryCast is TRY_CAST and SAFE_CAST.
func (s *System) TryCast(e *plan.Expr, name string, pos plan.Pos) *plan.Expr {
	return &plan.Expr{Pos: pos}
}

// Store is e as it is read back from a column that was declared with the given type.
func (s *System) Store(e *plan.Expr, column plan.Type) *plan.Expr { return &plan.Expr{Type: column} }

// Output is e as it is read back from a table or view that was created from a query. It is nearly
// always e itself.
func (s *System) Output(e *plan.Expr) *plan.Expr { return e }

// Collate is e COLLATE name.
func (s *System) Collate(e *plan.Expr, name string, pos plan.Pos) *plan.Expr {
	return &plan.Expr{Pos: pos}
}

// Condition is e where a condition is wanted.
func (s *System) Condition(e *plan.Expr) *plan.Expr { return e }

// Compare is the comparison Equal, Less, LessOrEqual, Same or In of operands of any types.
func (s *System) Compare(op plan.Op, pos plan.Pos, operands ...*plan.Expr) *plan.Expr {
	return plan.Condition(op, pos, operands...)
}

// IsNull is e IS NULL.
func (s *System) IsNull(e *plan.Expr, pos plan.Pos) *plan.Expr {
	return plan.Condition(plan.IsNull, pos, e)
}

// IsNotNull is e IS NOT NULL, which for a row value need not be the opposite of IS NULL.
func (s *System) IsNotNull(e *plan.Expr, pos plan.Pos) *plan.Expr {
	return plan.Condition(plan.Not, pos, s.IsNull(e, pos))
}

// Case is a searched CASE over condition, result, ..., and optionally an ELSE result.
func (s *System) Case(pos plan.Pos, args ...*plan.Expr) *plan.Expr { return &plan.Expr{Pos: pos} }

// Coalesce is COALESCE, and the merged column of a full join.
func (s *System) Coalesce(pos plan.Pos, args ...*plan.Expr) *plan.Expr { return &plan.Expr{Pos: pos} }

// Union converts the values that make one column of a set operation, VALUES or UNPIVOT to their
// common type. A value that needs no conversion is returned as it is.
func (s *System) Union(values []*plan.Expr) ([]*plan.Expr, plan.Type) { return values, plan.Type{} }

// Convert is the implicit conversion of e to a type that is already settled, as for the step of a
// recursive query.
func (s *System) Convert(e *plan.Expr, to plan.Type) *plan.Expr { return &plan.Expr{Type: to} }
