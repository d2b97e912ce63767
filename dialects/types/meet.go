package types

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dbtprove/dbtprove/plan"
)

// meet converts values to the type in which an engine compares or merges them.
func (s *System) meet(where Contexts, values []*plan.Expr) ([]*plan.Expr, plan.Type) {
	common, ok := s.commonType(where, values)
	if !ok {
		return s.meetBlindly(where, values)
	}
	converted := make([]*plan.Expr, len(values))
	for i, v := range values {
		converted[i] = s.join(where, v, common, values)
	}
	return converted, common
}

// commonType finds the type in which values meet, if it can be told.
func (s *System) commonType(where Contexts, values []*plan.Expr) (plan.Type, bool) {
	common, ok := nullType, true
	for _, v := range values {
		if v.Op != plan.Literal && v.Op != plan.Null && ok {
			common, ok = s.widen(where, common, v.Type)
		}
	}
	// Other literals bend to the values that vary, and strings bend to all.
	for _, strings := range [...]bool{false, true} {
		for _, v := range values {
			if v.Op == plan.Literal && IsString(v) == strings && ok {
				common, ok = s.admit(where, common, v)
			}
		}
	}
	for _, v := range values { // a NULL with a type has its say, but holds no value
		if v.Op == plan.Null && v.Type != common && ok {
			common, ok = s.widen(where, common, v.Type)
		}
	}
	return common, ok
}

// admit is the type in which a literal meets values of type t.
func (s *System) admit(where Contexts, t plan.Type, lit *plan.Expr) (plan.Type, bool) {
	comparing := where&Comparisons != 0
	if IsString(lit) && t != nullType {
		return s.admitString(where, t, lit)
	}
	_, fits := s.respell(lit.Text, lit.Type, t)
	switch {
	case t.Kind == plan.Symbolic && lit.Type.Numeric():
		number := s.SomeNumber(Origin("number", []*plan.Expr{{Type: t}}))
		_, small := s.respell(lit.Text, lit.Type, number)
		if s.Closed&Numbers == 0 { // the literal's type may matter, and a document may stay one
			small = small && lit.Type.Kind == plan.Integer && (comparing || !MayBeDocument(t) || s.Unwraps&where != 0)
		}
		// Beside a float, great integers are rounded. That shows in a value, but not in its order.
		small = small && (comparing || lit.Type.Kind != plan.Float)
		return number, small && s.StaysNumeric&where != 0
	case t.Kind == plan.Decimal && lit.Type.Kind == plan.Float && s.FloatLiterals:
		_, fits = s.respell(lit.Text, t, t)
		return t, fits
	case fits && t.Numeric() && lit.Type.Numeric() && (t.Kind == plan.Float && t.Size != 32 || comparing && lit.Type.Kind != plan.Float && t.Name != rounded),
		fits && comparing && (t.Kind == lit.Type.Kind || t.Kind == plan.Boolean && s.NumericBooleans):
		return t, true
	}
	return s.widen(where, t, lit.Type)
}

// admitString is the type in which a string literal meets values of type t.
func (s *System) admitString(where Contexts, t plan.Type, lit *plan.Expr) (plan.Type, bool) {
	adopts := s.Adopts&where != 0
	text, fits := s.respell(lit.Text, lit.Type, t)
	switch {
	case t.Kind == plan.Text:
		if !fits || where&Comparisons == 0 && t.Name == Padded {
			t.Size = 0
		}
		return t, t.Name != Padded || !strings.HasSuffix(lit.Text, " ")
	case t.Kind == plan.Symbolic || t.Kind == plan.Other:
		if adopts && (s.Unwraps&Calling == 0 || !MayBeDocument(t)) {
			return t, true
		}
		return s.withStrings(where, t), true
	case fits && where&Comparisons != 0:
		// Where text is not adopted, these still compare as they would if it were.
		const longest = 15
		plain := (Booleans|Dates).Has(t) && len(lit.Text) == len(text) || t.Kind == plan.Integer && text == lit.Text && len(text) <= longest
		return t, adopts || plain || t.Kind == plan.Timestamp && where == Comparing
	case fits || t.Kind == plan.Integer && s.Word > 64:
		return t, adopts && fits
	case t.Kind == plan.Decimal: // the string may be rounded, or may widen the type
		return t, false
	}
	return s.Loose(t), adopts
}

// withStrings is the type in which values of an unknown type meet strings that do not adopt it.
func (s *System) withStrings(where Contexts, t plan.Type) plan.Type {
	suffix := " with strings"
	if s.Adopts&where == 0 {
		suffix += " " + strconv.Itoa(int(s.rules(where)))
	}
	name := t.Name
	if name != "" && !strings.HasSuffix(name, suffix) {
		name += suffix
	}
	if MayBeDocument(t) && s.Unwraps&where == 0 && !s.Lenient {
		return s.Unknown(name)
	}
	return s.Scalar(name)
}

// rules is the context whose rules apply in another.
func (s *System) rules(where Contexts) Contexts {
	if where == Listing && s.ListsMerge {
		return Merging
	}
	return where
}

// rounded names a decimal in which others meet at the cost of digits.
const rounded = "rounded"

// widen is the type in which values of two types meet.
func (s *System) widen(where Contexts, a, b plan.Type) (plan.Type, bool) {
	if a == nullType || b == nullType {
		if a == nullType {
			a = b
		}
		return a, true
	}
	if a.Kind > b.Kind {
		a, b = b, a
	}
	traits := traitsOf(a) & traitsOf(b)
	switch {
	case a.Kind == plan.Integer && b.Kind == plan.Integer:
		if a.Name == b.Name {
			a.Size = max(a.Size, b.Size)
			return a, true
		}
		return Int(max(magnitude(a), magnitude(b)) + 1), where != Listing || !s.Lenient
	case (Integers | Decimals).Has(a) && b.Kind == plan.Decimal:
		return s.widenDecimals(a, b), true
	case a == b:
		return a, identified(a)
	case a.Numeric() && b.Kind == plan.Float:
		traits = traits&plan.Finite | s.Double.Traits
		if a.Kind == plan.Float && a.Size == 64 || b.Size == 64 {
			return Float(64, traits), true
		}
		name := Origin("float "+strconv.Itoa(int(where)), []*plan.Expr{{Type: a}, {Type: b}})
		return s.SomeNumber(name), name != "" && a.Name == "" && b.Name == ""
	case a.Kind == plan.Text && b.Kind == plan.Text:
		if a.Size == 0 || b.Size == 0 {
			a.Size = 0
		} else {
			a.Size = max(a.Size, b.Size)
		}
		return a, a.Name == b.Name && identified(a)
	case a.Kind == plan.Date && b.Kind == plan.Date:
		return Date(traits), true
	case (Dates | Timestamps).Has(a) && b.Kind == plan.Timestamp:
		if a.Kind == plan.Date {
			a = AtMidnight(b)
		}
		a.Traits, a.Size, a.Scale = traits, max(a.Size, b.Size), max(a.Scale, b.Scale)
		if a.Name != b.Name && Daily(a) { // midnight is midnight either way
			a.Name = Zoned
			return a, where&Comparisons != 0
		}
		return a, a.Name == b.Name
	case a.Kind == plan.Interval && b.Kind == plan.Interval:
		return anyInterval, true
	case a.Kind == plan.Symbolic && (Booleans | Texts).Has(b) && s.Closed.Has(b) && b.Name == "":
		b.Size = 0
		return b, true
	case a.Kind == plan.Boolean && b.Kind == plan.Integer && s.NumericBooleans:
		return b, true
	case where == Comparing && a.Kind == plan.Integer && b.Kind == plan.Text && s.TextYields.Has(a):
		t := s.Bounded(-1, AnyScale, true)
		t.Name = "text with " + describe(a)
		return t, true
	case where == Comparing && a.Kind == plan.Text && s.TextYields.Has(b):
		return s.Loose(b), true
	}
	return a, false
}

func traitsOf(t plan.Type) plan.Traits {
	if t.Kind == plan.Integer {
		return Solid
	}
	return t.Traits
}

func (s *System) widenDecimals(a, b plan.Type) plan.Type {
	if a == b && a.Size != 0 {
		return a
	}
	leadingA, scaleA, knownA := digits(a)
	leadingB, scaleB, knownB := digits(b)
	leading := max(leadingA, leadingB)
	if !knownA || !knownB {
		leading = -1
	}
	t := s.Bounded(leading, max(scaleA, scaleB), a.Has(plan.Finite) && b.Has(plan.Finite))
	if s.DropsScale && (scaleA > 0 && s.leading(b)+scaleA > s.MaxDigits || scaleB > 0 && s.leading(a)+scaleB > s.MaxDigits) {
		t.Scale, t.Name = AnyScale, rounded
	}
	return t
}

// leading bounds the digits before the point that the engine's own type has.
func (s *System) leading(t plan.Type) int32 {
	leading, scale, known := digits(t)
	switch {
	case known:
		return leading
	case s.Lenient || scale >= s.MaxDigits:
		return s.MaxDigits
	}
	return s.MaxDigits - scale
}

// join converts one of the values that meet to their common type.
func (s *System) join(where Contexts, v *plan.Expr, common plan.Type, all []*plan.Expr) *plan.Expr {
	switch {
	case v.Op == plan.Null:
		return s.fold(v, common)
	case IsString(v) && (common.Kind == plan.Symbolic || common.Kind == plan.Other):
		// Where a string is cast to the other's type and fails, it is NULL.
		if NamesTheClock(v) || s.ListsMerge && where == Comparing {
			return s.convert(v, common, casting)
		}
		return literal(common, v.Text, v.Pos)
	case v.Op == plan.Literal && v.Type.Kind == plan.Float && common.Kind == plan.Decimal:
		return literal(common, v.Text, v.Pos)
	case common.Name == rounded && !Whole(v.Type) && (v.Type != common || count(all, varies) > 1):
		if v.Op == plan.Literal && where&Comparisons != 0 && !s.Lenient { // a comparison raises instead
			return literal(common, v.Text, v.Pos)
		}
		result := call(casting, s.keeps(v.Type, common, casting), common, v)
		result.Function.Meaning = plan.Round
		return result
	case v.Type == common:
		return v
	case v.Type.Kind == plan.Symbolic || v.Type.Kind == plan.Other && v.Type != nullType:
		if common.Kind != plan.Symbolic && (s.Closed.Has(common) || common.Numeric() && s.Closed&Numbers != 0) {
			return call(casting, exact, common, v)
		}
		return call(casting, s.blindPromises(where, v, all), common, v)
	}
	result := s.convert(v, common, casting)
	// A number that is not rounded cannot fail to fit a type that was chosen for it.
	if result.Op == plan.Call && (Integers | Decimals).Has(v.Type) && common.Kind == plan.Decimal && (common.Name != rounded || !s.Lenient) {
		result.Function.Promises |= exact
		result.Function.Meaning = plan.Round
	}
	return result
}

func varies(e *plan.Expr) bool { return e.Op != plan.Literal && e.Op != plan.Null }

func count(values []*plan.Expr, holds func(*plan.Expr) bool) (n int) {
	for _, v := range values {
		if holds(v) {
			n++
		}
	}
	return n
}

// meetBlindly converts values to a type of which it is known only that their types decide it.
func (s *System) meetBlindly(where Contexts, values []*plan.Expr) ([]*plan.Expr, plan.Type) {
	var (
		names     []string
		anonymous int
		kinds     Kinds
		documents bool
	)
	for _, v := range values {
		if v.Type == nullType {
			continue
		}
		if !identified(v.Type) {
			anonymous++
		}
		name := describe(v.Type)
		if IsString(v) {
			name = "string"
		}
		names = append(names, name)
		kinds |= 1 << v.Type.Kind
		documents = documents || MayBeDocument(v.Type)
	}
	slices.Sort(names)
	name := compose("meet "+strconv.Itoa(int(s.rules(where))), slices.Compact(names))
	tainted := strings.Contains(name, collated)
	if anonymous > 0 {
		name = ""
	}
	common := s.Scalar(name)
	switch {
	case kinds == Texts || tainted:
		common = oddText(name)
	case documents && (kinds&(Arrays|1<<plan.Row) == 0 || where&Comparisons == 0 && s.Closed == 0):
		common = s.Unknown(name)
	case kinds&(Arrays|1<<plan.Row) != 0:
		common = plan.Type{Kind: plan.Array, Name: name}
		if kinds&Arrays == 0 {
			common.Kind = plan.Row
		}
	}
	converted := make([]*plan.Expr, len(values))
	for i, v := range values {
		if v.Op == plan.Null {
			converted[i] = s.fold(v, common)
			continue
		}
		promises := s.blindPromises(where, v, values)
		// The conversion has no name to tell it by, unless the value's own type is all that is unknown.
		if anonymous > 1 || anonymous == 1 && (identified(v.Type) && varies(v) || count(values, varies) > 1) ||
			NamesTheClock(v) {
			promises &^= plan.Deterministic
		}
		converted[i] = call(casting, promises, common, v)
	}
	return converted, common
}

// blindPromises is what is known of converting v to whatever type it meets others in.
func (s *System) blindPromises(where Contexts, v *plan.Expr, all []*plan.Expr) plan.Promises {
	promises := always
	if mayBeOneType(all) {
		promises |= plan.ExactIfSameType
	}
	switch {
	case MayBeDocument(v.Type) && s.Unwraps&where != 0:
	case s.Lenient && s.rules(where)&Comparisons != 0 && (v.Op != plan.Literal || IsString(v)):
	case s.Lenient && s.DropsScale && (Symbolics | Integers | Decimals).Has(v.Type) && varies(v) && count(all, mayHaveScale) > 1:
	default:
		promises |= plan.KeepsNonNull
	}
	return promises
}

func mayHaveScale(e *plan.Expr) bool {
	return varies(e) && (Symbolics | Integers | Decimals).Has(e.Type)
}

// mayBeOneType reports whether the values could have one type, were their unknown types known.
func mayBeOneType(values []*plan.Expr) bool {
	var known *plan.Type
	unknown := false
	for _, v := range values {
		switch {
		case v.Type == nullType || IsString(v):
		case Uncertain(v.Type):
			unknown = true
		case known == nil:
			known = &v.Type
		case known.Kind != v.Type.Kind || known.Name != v.Type.Name:
			return false
		}
	}
	return unknown && (known == nil || !strings.Contains(known.Name, collated))
}
