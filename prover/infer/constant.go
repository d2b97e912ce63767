package infer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dbtprove/dbtprove/plan"
)

// constant is a literal, with as much as its type lets us know of how it compares. Two constants
// may be the same, apart, or neither: 'a' and 'A' under an unknown collation are neither.
type constant struct {
	kind constantKind
	num  float64
	text string
}

type constantKind uint8

const (
	spelled constantKind = iota // equal to itself, and perhaps to anything else
	word                        // unequal to a word that differs beyond letter case
	exact                       // unequal to any other exact text
	ordered                     // a number, truth value or instant, placed by num
)

// Distinct decimals of this many digits stay distinct, and in order, as a float64 and a float32.
const (
	doubleDigits = 15
	singleDigits = 6
)

func number(n float64) constant { return constant{kind: ordered, num: n} }

// parseConstant reads the Text of a Literal. It refuses a NaN, which may not equal itself.
func parseConstant(text string, t *plan.Type) (constant, bool) {
	c := constant{text: text}
	switch t.Kind {
	case plan.Text:
		if t.Has(plan.Faithful) {
			c.kind = exact
		} else if t.Has(plan.Lettered) && isWord(text) {
			c.kind = word
		}
		return c, true
	case plan.Boolean:
		if n := slices.Index([]string{"false", "true"}, text); n >= 0 {
			c.kind, c.num = ordered, float64(n)
		}
	case plan.Integer, plan.Decimal, plan.Float:
		limit := doubleDigits
		if t.Kind == plan.Float {
			limit = singleDigits
		}
		n, err := strconv.ParseFloat(text, 64)
		digits, size := significantDigits(text), max(n, -n)
		if err == nil && digits <= limit && (digits == 0 && n == 0 || 1e-30 < size && size < 1e30) {
			c.kind, c.num = ordered, n
		}
	case plan.Date, plan.Timestamp:
		// A time of day in some zone may be skipped or repeated by a clock change.
		day := strings.TrimSuffix(text, " 00:00:00")
		at, err := time.Parse(time.DateOnly, day)
		if err != nil && t.Name == "" && len(text) == len(time.DateTime) {
			at, err = time.Parse(time.DateTime, text)
		}
		if err == nil {
			c.kind, c.num = ordered, float64(at.Unix())
		}
	}
	return c, c.kind != spelled || !strings.Contains(strings.ToLower(text), "nan")
}

func significantDigits(text string) int {
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		text = text[:e]
	}
	text = strings.Trim(text, "+-0.")
	return len(text) - strings.Count(text, ".")
}

func isWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	})
}

// compare sorts constants so that it gives 0 exactly for those that are known to be equal.
func (c constant) compare(d constant) int {
	switch {
	case c.kind == ordered && d.kind == ordered:
		return cmp.Compare(c.num, d.num)
	case c.kind == ordered:
		return -1
	case d.kind == ordered:
		return 1
	}
	return strings.Compare(c.text, d.text)
}

// apart reports whether two constants are known to be unequal.
func (c constant) apart(d constant) bool {
	if c.kind != d.kind || c.kind == spelled {
		return false
	}
	return c.identity() != d.identity()
}

// identity is equal for any two constants of one kind that are not apart.
func (c constant) identity() constant {
	switch c.kind {
	case ordered:
		return number(c.num)
	case word:
		return constant{kind: word, text: strings.ToLower(c.text)}
	case exact:
		return c
	}
	return constant{}
}

// literal spells the constant as a Literal of the given type.
func (c constant) literal(t *plan.Type) string {
	switch {
	case c.kind != ordered:
		return c.text
	case t.Kind == plan.Boolean:
		return strconv.FormatBool(c.num != 0)
	case t.Kind == plan.Date:
		return time.Unix(int64(c.num), 0).UTC().Format(time.DateOnly)
	case t.Kind == plan.Timestamp:
		return time.Unix(int64(c.num), 0).UTC().Format(time.DateTime)
	}
	return strconv.FormatFloat(c.num, 'f', -1, 64)
}
