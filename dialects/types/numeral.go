package types

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/dbtprove/dbtprove/plan"
)

// numeral is a decimal number, without leading zeros.
type numeral struct {
	negative        bool
	whole, fraction string
}

func readNumeral(text string) (n numeral, ok bool) {
	text, n.negative = strings.CutPrefix(text, "-")
	n.whole, n.fraction, _ = strings.Cut(text, ".")
	ok = n.whole+n.fraction != "" && strings.Trim(n.whole+n.fraction, "0123456789") == ""
	n.whole = strings.TrimLeft(n.whole, "0")
	return n, ok && (!n.negative || n.significant() > 0)
}

func (n numeral) String() string {
	text := n.whole
	if text == "" {
		text = "0"
	}
	if n.fraction != "" {
		text += "." + n.fraction
	}
	if n.negative {
		return "-" + text
	}
	return text
}

// shifted is n times a power of ten.
func (n numeral) shifted(by int) numeral {
	all, point := n.whole+n.fraction, len(n.whole)+by
	all = strings.Repeat("0", max(-point, 0)) + all + strings.Repeat("0", max(point-len(all), 0))
	point = max(point, 0)
	return numeral{n.negative, strings.TrimLeft(all[:point], "0"), all[point:]}
}

func (n numeral) significant() int { return len(strings.Trim(n.whole+n.fraction, "0")) }

// as spells n as a value of type t, if it is one.
func (n numeral) as(t plan.Type) (string, bool) {
	written := n.String()
	n.fraction = strings.TrimRight(n.fraction, "0")
	switch {
	case t.Kind == plan.Integer:
		value, err := strconv.ParseInt(n.String(), 10, int(min(magnitude(t)+1, 64)))
		return n.String(), err == nil && (value >= 0 || t.Name != unsigned)
	case t.Kind == plan.Decimal:
		leading, scale, known := digits(t)
		if len(written) > len(n.String()) && t.Has(plan.Faithful) {
			written = n.String()
		}
		return written, len(n.fraction) <= int(scale) && (!known || len(n.whole) <= int(leading))
	case t.Kind == plan.Float && t.Size == 64:
		const kept = 15 // decimals of this length have doubles of their own
		return written, n.significant() <= kept && len(n.whole) <= kept && len(n.fraction) <= kept
	case t.Kind == plan.Float:
		const kept = 7
		if n.fraction == "" && len(n.whole) <= kept { // below 2^24
			return written, true
		}
		value, _ := new(big.Rat).SetString(written)
		_, exact := value.Float32()
		return written, exact && n.significant() <= kept
	}
	return "", false
}
