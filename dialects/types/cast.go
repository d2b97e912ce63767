package types

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/plan"
)

const (
	// always is promised by every conversion.
	always = plan.Strict | plan.Deterministic
	exact  = always | plan.KeepsNonNull | plan.Injective | plan.Exact
)

// call applies a function of one argument.
func call(name string, promises plan.Promises, t plan.Type, arg *plan.Expr) *plan.Expr {
	return &plan.Expr{
		Op: plan.Call, Pos: arg.Pos, Type: t, Args: []*plan.Expr{arg},
		Function: &plan.Function{Name: name, Promises: promises},
	}
}

// The manners of converting, each of which names its Function.
const (
	casting = "cast"
	trying  = "try_cast"
	storing = "store"
)

// Cast is CAST(e AS name), e::name, and the typed literal name 'text'.
func (s *System) Cast(e *plan.Expr, name string, pos plan.Pos) *plan.Expr {
	return s.CastTo(e, s.Declared(name), false, pos)
}

// TryCast is TRY_CAST and SAFE_CAST.
func (s *System) TryCast(e *plan.Expr, name string, pos plan.Pos) *plan.Expr {
	return s.CastTo(e, s.Declared(name), true, pos)
}

// CastTo is Cast or TryCast to a type that has been read.
func (s *System) CastTo(e *plan.Expr, to plan.Type, try bool, pos plan.Pos) *plan.Expr {
	manner := casting
	if try {
		manner = trying
	}
	if to == anyInterval && IsString(e) {
		if step := s.Interval(e, "", pos); step.Op == plan.Literal {
			return step
		}
	}
	if to.Kind == plan.Text && s.Lengths == Unchecked {
		to.Size = 0
	}
	if to.Kind == plan.Text && strings.Contains(e.Type.Name, collated) { // the collation may stay
		to = oddText(Origin("cast "+describe(to), []*plan.Expr{e}))
	}
	result := s.convert(e, s.refine(e, to), manner)
	if result != e {
		result.Pos = pos
	}
	return result
}

// Store is e as it is read back from a column of a type that [System.Declared] gave.
func (s *System) Store(e *plan.Expr, column plan.Type) *plan.Expr {
	e = s.Output(e)
	if column.Kind == plan.Decimal && column.Size == 0 && s.MaxDigits != 0 && !Whole(e.Type) {
		return call(storing, s.keeps(e.Type, column, storing), column, e)
	}
	return s.convert(e, column, storing)
}

// Output is e as it is read back from a table or view that was created from a query. It is nearly
// always e itself.
func (s *System) Output(e *plan.Expr) *plan.Expr {
	switch {
	case e.Type == nullType:
		return s.convert(e, s.Scalar("a column of NULL"), storing)
	case s.Reshaped != nil && s.Reshaped(e.Type):
		return call(storing, plan.Deterministic|plan.KeepsNonNull, e.Type, e)
	}
	return e
}

// Loosen is e with a type that says nothing of its values beyond what the engine's type does. That
// is the type to give a column that also gets values from elsewhere, as a recursive query's does.
func (s *System) Loosen(e *plan.Expr) *plan.Expr { return s.convert(e, s.Loose(e.Type), casting) }

// Loose is the type that [System.Loosen] gives.
func (s *System) Loose(t plan.Type) plan.Type {
	switch t.Kind {
	case plan.Integer:
		return Int(max(magnitude(t)+1, s.Counter().Size))
	case plan.Decimal:
		return s.Bounded(-1, AnyScale, false)
	case plan.Text:
		t.Size = 0
	case plan.Interval:
		return anyInterval
	case plan.Float:
		t.Traits &^= plan.Finite
	case plan.Date, plan.Timestamp:
		t.Traits = t.Traits&^plan.Finite | s.Date.Traits&plan.Finite
		t.Scale = int16(max(t.Size-secondDigits, 0))
	default:
		if t == nullType {
			return s.Unknown("")
		}
	}
	return t
}

// Convert is the implicit conversion of e to a type that is already settled, as for the step of a
// recursive query. That type must come from [System.Loosen].
func (s *System) Convert(e *plan.Expr, to plan.Type) *plan.Expr {
	if e.Type.Kind == to.Kind && to.Kind != plan.Decimal || e.Type == nullType {
		return s.convert(e, to, storing)
	}
	return call(storing, s.keeps(e.Type, to, storing), to, e)
}

// Collate is e COLLATE name.
func (s *System) Collate(e *plan.Expr, name string, pos plan.Pos) *plan.Expr {
	name = strings.ToLower(name)
	to := s.collate(s.Text, name)
	switch {
	case to == s.Text && e.Type.Kind == plan.Text && e.Type.Name == "":
		return e
	case e.Type.Name != "":
		to = oddText(Origin(collated+" "+name, []*plan.Expr{e}))
	}
	result := call(collated, s.keeps(e.Type, to, casting), to, e)
	result.Pos = pos
	return result
}

func (s *System) collate(t plan.Type, collation string) plan.Type {
	if slices.Contains(s.Collations, collation) {
		return t
	}
	odd := oddText(collated + " " + collation + t.Name)
	odd.Size = t.Size
	return odd
}

// refine adds to the target of a cast what is known of the values that it will hold.
func (s *System) refine(e *plan.Expr, to plan.Type) plan.Type {
	from := e.Type
	switch {
	case (Dates | Timestamps).Has(to):
		finite, midnight := (Dates|Timestamps).Has(from) && from.Has(plan.Finite), (Dates|Timestamps).Has(from) && Daily(from)
		if IsString(e) {
			_, midnight, finite = readMoment(e.Text)
			midnight = midnight && finite
		}
		if finite {
			to.Traits |= plan.Finite
		}
		if midnight {
			to = AtMidnight(to)
		}
	case to.Kind == plan.Decimal && (Integers | Decimals).Has(from):
		if leading, scale, known := digits(from); to.Size == 0 && s.MaxDigits == 0 { // every digit is kept
			if !known {
				leading = -1
			}
			return s.Bounded(leading, scale, from.Has(plan.Finite))
		}
		if from.Has(plan.Finite) {
			to.Traits |= plan.Finite
		}
	case to.Kind == plan.Float && from.Kind == plan.Integer:
		to.Traits |= plan.Finite
	}
	return to
}

// convert wraps e in a conversion, unless that is the identity or can be done now.
func (s *System) convert(e *plan.Expr, to plan.Type, manner string) *plan.Expr {
	from := e.Type
	if from == to && identified(to) {
		return e
	}
	if folded := s.fold(e, to); folded != nil {
		return folded
	}
	promises, meaning := s.conversion(from, to, manner)
	if !(Numbers | Texts | Booleans).Has(to) && NamesTheClock(e) {
		promises &^= plan.Deterministic
	}
	name := manner
	if promises.Has(plan.Exact | plan.NeverRaises) {
		name = casting // the manner makes no difference
	}
	result := call(name, promises, to, e)
	result.Function.Meaning = meaning
	if (Booleans | Numbers | Texts | Dates | Timestamps).Has(to) && (to.Name == "" || !to.Numeric()) {
		result.Function.Map = func(text string) (string, bool) { return s.respell(text, from, to) }
	}
	return result
}

// conversion is what is known of converting between two types.
func (s *System) conversion(from, to plan.Type, manner string) (plan.Promises, plan.Meaning) {
	if from == nullType {
		return exact | plan.NeverRaises, plan.Convert
	}
	promises, meaning := s.keeps(from, to, manner), plan.Convert
	preserved, fits := s.preserves(from, to, manner)
	// What does not fit raises, or else gives NULL, or else wraps.
	faithful := fits || !s.Lenient || manner == trying
	switch {
	case preserved && fits:
		promises |= exact | plan.NeverRaises
	case preserved && promises.Has(plan.KeepsNonNull) && !s.Lenient:
		promises |= exact
	case preserved && faithful:
		promises |= plan.Injective
	case to.Kind == plan.Text && s.prints(from, to):
		promises |= plan.Injective
	case from.Kind == plan.Boolean && to.Kind == plan.Integer,
		from.Kind == plan.Decimal && to.Kind == plan.Float && to.Size == 64 && from.Size != 0 && from.Size <= 15:
		promises |= plan.Injective
	}
	if from.Numeric() && (Integers|Decimals).Has(to) && faithful && from.Kind != plan.Float ||
		from.Kind == plan.Float && !s.Lenient && (to.Kind == plan.Integer || to.Kind == plan.Decimal && from.Size == 64) ||
		to.Kind == plan.Float && from.Numeric() && promises.Has(plan.Injective) {
		meaning = plan.Round
	}
	if s.total(from, to) {
		promises |= plan.KeepsNonNull | plan.NeverRaises
	}
	return promises, meaning
}

// keeps is what any conversion between two types promises about NULL.
func (s *System) keeps(from, to plan.Type, manner string) plan.Promises {
	switch {
	case MayBeDocument(from) && s.NullCasts.Has(to), MayBeDocument(to) && s.Unwraps&Calling != 0:
		return always
	case manner == trying && (Booleans | Numbers | Texts | Dates | Timestamps).Has(to):
		return always | plan.NeverRaises
	case manner == trying:
	case !s.Lenient, to.Kind == plan.Text && from.Kind != plan.Other, from.Numeric() && (Integers | Floats).Has(to),
		(Dates | Timestamps).Has(from) && from.Has(plan.Finite) && (Dates | Timestamps).Has(to):
		return always | plan.KeepsNonNull
	}
	return always
}

// total reports whether a conversion that may change values always succeeds.
func (s *System) total(from, to plan.Type) bool {
	switch to.Kind {
	case plan.Text:
		return (Booleans | Numbers | Texts | Dates | Timestamps).Has(from) && to.Size == 0
	case plan.Float:
		return from.Kind == plan.Integer || from.Kind == plan.Decimal && s.MaxDigits != 0 && to.Size == 64
	case plan.Date:
		return from.Kind == plan.Timestamp && from.Name == "" && (from.Has(plan.Finite) || !s.Lenient)
	default:
		return false
	}
}

// preserves reports whether every value that is converted stays what it is, and whether all
// values can be converted.
func (s *System) preserves(from, to plan.Type, manner string) (preserved, fits bool) {
	switch {
	case from.Kind == plan.Integer && to.Kind == plan.Integer:
		return true, magnitude(from) <= magnitude(to) && (to.Name == "" || from.Name == unsigned)
	case (Integers | Decimals).Has(from) && (Integers | Decimals).Has(to):
		leading, scale, known := digits(from)
		room, toScale, limited := digits(to)
		if to.Kind == plan.Integer {
			room--
		}
		fits = known && limited && leading <= room && to.Name == "" && (from.Has(plan.Finite) || to.Kind == plan.Decimal) ||
			!limited && s.MaxDigits == 0
		return scale <= toScale, fits
	case to.Kind == plan.Float && from.Kind == plan.Float:
		return to.Size == 64 && from.Size != 0 || from.Size == to.Size && from.Name == to.Name && identified(to), true
	case to.Kind == plan.Float && Whole(from):
		leading, _, known := digits(from)
		return known && (leading <= 7 || leading <= 15 && to.Size == 64), true
	case from.Kind == plan.Text && to.Kind == plan.Text:
		fits = to.Size == 0 || from.Size != 0 && from.Size <= to.Size
		return from.Name == to.Name && identified(to) && (fits || s.Lengths == Refused || manner == storing && s.padsAll()), fits
	case (Dates | Timestamps).Has(from) && (Dates | Timestamps).Has(to):
		if !Daily(from) {
			return from.Name == to.Name && to.Kind == plan.Timestamp && from.Scale <= to.Scale, from.Size == to.Size
		}
		// A date may lie beyond the timestamps, but only where dates are unbounded.
		return to.Name == "" || to.Name == Zoned, from.Kind == to.Kind && from.Name == to.Name && from.Size == to.Size ||
			to.Kind == plan.Date || s.Date.Has(plan.Finite) && to.Name == "" && from.Name == ""
	case from.Kind == plan.Interval && to.Kind == plan.Interval:
		return true, true
	}
	return false, false
}

// padsAll reports whether all text ignores trailing blanks, the only thing that storing cuts off.
func (s *System) padsAll() bool { return !s.Text.Has(plan.Faithful) && !s.Lenient }

// prints reports whether the values of a type stay apart as text of type to.
func (s *System) prints(from, to plan.Type) bool {
	if to.Name != "" {
		return false
	}
	width := int32(0) // not known
	switch leading, scale, known := digits(from); {
	case (Integers | Decimals).Has(from) && known:
		width = leading + scale + int32(len("-0."))
	case from.Kind == plan.Date:
		width = int32(len("5874897-12-31 (BC)"))
	case from.Kind == plan.Boolean:
		width = int32(len("false"))
	case from.Kind == plan.Text:
		return from.Name == Padded && (to.Size == 0 || from.Size != 0 && from.Size <= to.Size)
	}
	if to.Size != 0 && s.Lengths == Cut && (width == 0 || width > to.Size) {
		return false
	}
	if from.Kind == plan.Timestamp {
		return Daily(from) || s.Prints.Has(from) && (from.Name == "" || !s.Lenient)
	}
	if from.Kind == plan.Other {
		return from.Has(plan.Faithful) && s.Prints.Has(plan.Type{})
	}
	return (Booleans | Integers | Decimals | Dates | s.Prints).Has(from) && !strings.Contains(from.Name, collated)
}
