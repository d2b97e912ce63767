package syntax

import "strings"

// interval reads an interval, or returns nil for a column or function of that name.
func (p *parser) interval() Expr {
	pos := p.tok.pos
	signed := (p.peek(1) == "-" || p.peek(1) == "+") && (p.AnyIntervals || isUnit(p.peek(3)))
	if !signed && !p.startsOperand(1) || p.ahead(1).kind == tokWord && !p.AnyIntervals && !isUnit(p.peek(2)) && p.peek(2) != "(" {
		return nil
	}
	p.next()
	var value Expr
	if p.tok.kind == tokString {
		value = p.stringLiteral()
	} else {
		value = p.binary(precAdd)
	}
	unit := p.intervalUnit()
	if _, text := value.(*Literal); unit == "" && !text {
		return &Unknown{p.since(pos), "INTERVAL without a unit", []Expr{value}}
	}
	var sum Expr = &Interval{p.since(pos), value, unit}
	for unit != "" && p.atIntervalPart() {
		value = p.unary()
		unit = p.take()
		sum = &Binary{p.since(pos), "+", sum, &Interval{p.since(pos), value, unit}}
	}
	return sum
}

// atIntervalPart reports whether one more amount and its unit follow.
func (p *parser) atIntervalPart() bool {
	n := 0
	if p.SignedIntervals && (p.word == "-" || p.word == "+") {
		n++
	}
	kind := p.ahead(n).kind
	return (kind == tokNumber || kind == tokString) && isUnit(p.peek(n+1))
}

func (p *parser) intervalUnit() string {
	if !isUnit(p.word) {
		return ""
	}
	unit := p.take()
	if p.word == "to" && isUnit(p.peek(1)) {
		p.next()
		unit += " to " + p.take()
	}
	if p.word == "(" && p.ahead(1).kind == tokNumber {
		p.skipParens()
	}
	return unit
}

func isUnit(word string) bool {
	first, _, _ := strings.Cut(word, "_") // DAY_HOUR
	switch strings.TrimSuffix(first, "s") {
	case "year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond",
		"nanosecond", "decade", "century", "centurie", "millennium", "millennia":
		return true
	}
	return false
}
