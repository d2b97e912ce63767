package types

import (
	"strconv"
	"strings"

	"github.com/dbtprove/dbtprove/plan"
)

// The Names of intervals that count in one kind of unit.
const (
	Months  = "months"
	Days    = "days"
	Seconds = "seconds"
)

var anyInterval = plan.Type{Kind: plan.Interval}

// AnyInterval is the type of intervals of which nothing more is known.
func AnyInterval() plan.Type { return anyInterval }

// Step is the type of a whole number of some unit, such as "weeks", in any case.
func Step(unit string) plan.Type {
	t := plan.Type{Kind: plan.Interval, Traits: plan.Ordered | plan.Finite}
	switch strings.TrimSuffix(strings.ToLower(unit), "s") {
	case "year", "quarter", "month":
		t.Scale, t.Name = plan.WholeDays, Months
	case "week", "day":
		t.Scale, t.Name = plan.WholeDays, Days
	case "hour", "minute", "second":
		t.Name = Seconds
	default:
		return anyInterval
	}
	return t
}

// Interval is INTERVAL amount unit. The unit is empty if the amount is a string that holds it.
func (s *System) Interval(amount *plan.Expr, unit string, pos plan.Pos) *plan.Expr {
	if IsString(amount) && unit == "" {
		if number, word, ok := strings.Cut(strings.TrimSpace(amount.Text), " "); ok && Step(strings.TrimSpace(word)) != anyInterval {
			amount, unit = s.String(number, pos), strings.TrimSpace(word)
		}
	}
	unit = strings.ToLower(unit)
	t := Step(unit)
	if amount.Op == plan.Literal {
		if n, err := strconv.ParseInt(amount.Text, 10, 32); err == nil && t != anyInterval {
			return literal(t, strconv.FormatInt(n, 10)+" "+strings.TrimSuffix(unit, "s"), pos)
		}
	}
	promises := always
	if !Whole(amount.Type) {
		t = anyInterval
	} else if t != anyInterval && (!s.Lenient || amount.Type == Int(32)) {
		promises |= plan.Injective
	}
	if amount.Op == plan.Literal || s.keeps(amount.Type, s.Counter(), casting).Has(plan.KeepsNonNull) {
		promises |= plan.KeepsNonNull
	}
	result := call("interval "+unit, promises, t, amount)
	result.Pos = pos
	return result
}

// Stride is the number of units in an interval literal that [System.Interval] made, or 0.
func Stride(e *plan.Expr) int64 {
	if e.Op != plan.Literal || e.Type.Kind != plan.Interval || e.Type.Name == "" {
		return 0
	}
	number, _, _ := strings.Cut(e.Text, " ")
	n, _ := strconv.ParseInt(number, 10, 64)
	return n
}
