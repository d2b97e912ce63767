package evidence

import (
	"strings"

	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
)

// Family is a group of SQL types whose values are written alike.
type Family int

// The families.
const (
	Unknown Family = iota
	Text
	Number
	Boolean
	Time
	Nested // arrays, structs and JSON
)

var (
	nestedType  = pattern.New(`^(?:array|struct|record|map|row|object|variant|jsonb?|super)\b|\[\d*\]$`)
	textType    = pattern.New(`^(?:n?(?:var)?char\w*|bpchar|character|\w*text|string)\b`)
	numberType  = pattern.New(`^(?:u?(?:tiny|small|medium|big|huge|byte)?int(?:eger|\d*)|(?:big)?(?:numeric|decimal)|number|float\d*|double|real|long|fixed)\b`)
	booleanType = pattern.New(`^bool`)
	timeType    = pattern.New(`^(?:date|time)`)
	decimal     = pattern.New(`^-?(?:0|[1-9]\d*)(?:\.\d+)?$`)
)

// FamilyOf returns the family of a type as any warehouse spells it.
func FamilyOf(sqlType string) Family {
	switch sqlType = strings.TrimSpace(sqlType); {
	case sqlType == "":
		return Unknown
	case nestedType.MatchString(sqlType):
		return Nested
	case textType.MatchString(sqlType):
		return Text
	case numberType.MatchString(sqlType):
		return Number
	case booleanType.MatchString(sqlType):
		return Boolean
	case timeType.MatchString(sqlType):
		return Time
	}
	return Unknown
}

// Holds reports whether a column of the family can hold a value that is documented so.
func (f Family) Holds(value string) bool {
	switch f {
	case Number:
		return decimal.MatchString(value)
	case Boolean:
		return strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
	}
	return f == Text || f == Unknown
}
