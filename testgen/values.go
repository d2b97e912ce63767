package testgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/testgen/evidence"
	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
	"github.com/dbtprove/dbtprove/testgen/reading"
)

// decideValues settles accepted_values for a column.
func (c *column) decideValues() {
	var sets []claim
	for _, said := range c.says(reading.Values) {
		// A list of the table's columns says what this one is made from.
		if !slices.ContainsFunc(said.Values, func(value string) bool { return c.table.Column(value) == nil }) && strings.Contains(strings.Join(said.Values, ""), "_") {
			continue
		}
		sets = append(sets, said)
	}
	var d *decision
	switch open := c.says(reading.OpenEnded); {
	case len(sets) > 0 && len(open) > 0:
		d = refuse(Illustration, append(sets, open...), "the list of values is said to be incomplete")
	case len(sets) > 0:
		d = agreeOnValues(sets)
	case len(c.says(reading.Examples)) > 0:
		d = refuse(Illustration, c.says(reading.Examples), "the values are examples, not all that there are")
	case len(c.says(reading.Expression)) > 0:
		d = refuse(IsExpression, c.says(reading.Expression), "the list holds expressions, not values")
	case slices.ContainsFunc(c.says(reading.Range), func(said claim) bool { return said.Bounds.Min != "" && said.Bounds.Max != "" }):
		d = refuse(IsRange, c.says(reading.Range), "the numbers are the ends of a range, not a list")
	}
	c.decisions[AcceptedValues] = d
}

// agreeOnValues accepts the longest list. A shorter one on the same page is a summary of it; any
// other difference is a conflict.
func agreeOnValues(sets []claim) *decision {
	longest := slices.MaxFunc(sets, func(a, b claim) int { return len(a.Values) - len(b.Values) })
	for _, said := range sets {
		summary := said.citation.Place.Name == longest.citation.Place.Name && subset(said.Values, longest.Values)
		if !summary && !sameSet(said.Values, longest.Values) {
			return refuse(Conflict, []claim{longest, said}, "its values are documented both as %s and as %s", quoted(longest.Values), quoted(said.Values))
		}
	}
	return accept(Arguments{Values: longest.Values}, sets...)
}

// decideRange settles accepted_range for a column. Two sentences may give one bound each.
func (c *column) decideRange() {
	claims := c.says(reading.Range)
	if len(claims) == 0 {
		return
	}
	bounds := claims[0].Bounds
	for _, said := range claims[1:] {
		other := said.Bounds
		bounds.Min, bounds.Max = cmp.Or(bounds.Min, other.Min), cmp.Or(bounds.Max, other.Max)
		if other.Min != "" && other.Min != bounds.Min || other.Max != "" && other.Max != bounds.Max {
			c.decisions[AcceptedRange] = refuse(Conflict, claims, "it is documented with two different ranges")
			return
		}
		bounds.Exclusive = bounds.Exclusive && other.Exclusive
	}
	c.decisions[AcceptedRange] = accept(Arguments{Bounds: bounds}, claims...)
}

func quoted(values []string) string { return "(" + strings.Join(values, ", ") + ")" }

// unsafeValue finds what dbt would take for Jinja or a call, or what engines escape differently.
var unsafeValue = pattern.New(`[{}\\\pC\x{FFFD}]|\w\s*\(.*\)`)

// checkFit returns the refusal of an accepted test that the column cannot take, or nil.
func (c *column) checkFit(kind Kind, d *decision) *decision {
	objection := func(reason Reason, format string, args ...any) *decision {
		return &decision{reason: reason, evidence: d.evidence, message: fmt.Sprintf(format, args...)}
	}
	family := evidence.FamilyOf(c.Type)
	if !safeName().MatchString(c.Name) || d.Field != nil && !safeName().MatchString(d.Field.Name) {
		return objection(UnsafeName, "dbt cannot quote the column's name safely")
	}
	switch kind {
	case AcceptedValues:
		if slices.ContainsFunc(d.Values, unsafeValue().MatchString) {
			return objection(IsExpression, "a value would be read as code")
		}
		if i := slices.IndexFunc(d.Values, func(value string) bool { return !family.Holds(value) }); i >= 0 {
			return objection(TypeMismatch, "%q is not a value of its type, %s", d.Values[i], c.Type)
		}
	case AcceptedRange:
		if family != evidence.Number && family != evidence.Unknown {
			return objection(TypeMismatch, "a range of numbers does not fit its type, %s", c.Type)
		}
	case Relationships:
		if other := evidence.FamilyOf(d.Field.Type); family != other && family != evidence.Unknown && other != evidence.Unknown {
			return objection(TypeMismatch, "it is of type %s, and %s of type %s", c.Type, d.target(), d.Field.Type)
		}
	}
	return nil
}
