package syntax

// setOperator returns the set operator n tokens ahead, or "".
func (p *parser) setOperator(n int) string {
	switch word := p.peek(n); {
	case word == "union", word == "intersect", word == "except":
		return word
	case word == "minus" && p.Minus:
		return "except"
	}
	return ""
}

// setOpPrefix counts the words of BigQuery's FULL OUTER in FULL OUTER UNION.
func (p *parser) setOpPrefix() int {
	switch p.word {
	case "full", "left", "inner", "outer":
		if p.peek(1) == "outer" {
			return 2
		}
		return 1
	}
	return 0
}

func (p *parser) atPrefixedSetOp() bool {
	n := p.setOpPrefix()
	return n > 0 && p.setOperator(n) != ""
}

// setOps reads the operators that follow left; only INTERSECT if tight is set.
func (p *parser) setOps(left Body, tight bool) Body {
	var run *SetOp
	for {
		op := p.setOperator(p.setOpPrefix())
		if op == "" || tight && op != "intersect" {
			return left
		}
		if run == nil {
			left = p.markOperand(left)
		}
		at := p.tok.pos
		all, pairing := p.setQuantifier()
		right := p.markOperand(p.operand())
		if op != "intersect" && p.word == "intersect" {
			right = p.setOps(right, true)
		}
		if run == nil || run.Op != op || run.All != all || run.Pairing != pairing {
			run = &SetOp{Span: left.Range(), Op: op, All: all, Pairing: pairing, Operands: []Body{left}}
			left = run
		}
		run.Operands, run.At, run.End = append(run.Operands, right), append(run.At, at), p.lastEnd()
	}
}

// setQuantifier reads a set operator and returns what modifies it.
func (p *parser) setQuantifier() (all bool, pairing Pairing) {
	partial := p.word == "left" || p.word == "inner"
	padded := p.word == "full" || p.word == "outer"
	p.seek(p.index + p.setOpPrefix() + 1)
	all = p.accept("all")
	p.accept("distinct")
	strict := p.accept("strict")
	switch {
	case p.acceptAll("by", "name"):
	case p.accept("corresponding"):
		partial = partial || !padded && !strict
	default:
		return all, ByPosition
	}
	if p.acceptAny("on", "by") {
		p.skipParens()
		partial = true
	}
	if partial {
		return all, Unclear
	}
	return all, ByName
}

// markOperand hangs the markers between two operands on the first.
func (p *parser) markOperand(operand Body) Body {
	if p.tok.marked && p.setOperator(p.setOpPrefix()) != "" {
		return &Query{Span: operand.Range(), Body: operand, Markers: p.propertyMarkers()}
	}
	return operand
}
