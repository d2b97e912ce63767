package syntax

// Precedences, from loosest to tightest.
const (
	precNone = iota
	precArrow
	precOr
	precXor
	precAnd
	precNot
	precPredicate
	precOther // also |
	precBitXor
	precBitAnd
	precShift
	precAdd
	precMultiply
	precPower
	precZone
	precUnary
)

// infix returns the operator at the current token, if any, and its precedence.
func (p *parser) infix() (op string, prec int) {
	switch op = p.word; op {
	case "", ",", ")", "as":
		return "", precNone
	case "or":
		return op, precOr
	case "and":
		return op, precAnd
	case "=", "==", "<>", "!=", "<", "<=", ">", ">=", "is", "in", "between", "like", "isnull", "notnull":
		return op, precPredicate
	case "not":
		if next := p.peek(1); next == "in" || next == "between" || next == "null" || isMatcher(next) {
			return op, precPredicate
		}
	case "+", "-":
		return op, precAdd
	case "*", "/", "//":
		return op, precMultiply
	case "%":
		if next := p.ahead(1); next.kind != tokEnd && p.peek(1) != ")" && p.peek(1) != ";" && p.peek(1) != "offset" { // LIMIT 10%
			return op, precMultiply
		}
	case "collate":
		return op, precZone
	case "at":
		if p.peek(1) == "time" || p.peek(1) == "local" {
			return op, precZone
		}
	case "div", "mod", "xor", "operator", "overlaps", "member", "sounds":
		return p.wordOperator()
	default:
		if p.tok.kind == tokSymbol {
			return p.symbolOperator()
		}
		if isMatcher(op) && (p.startsOperand(1) || p.peek(1) == "[") {
			return op, precPredicate
		}
	}
	return "", precNone
}

// wordOperator handles the operators whose names may also be aliases.
func (p *parser) wordOperator() (string, int) {
	switch op := p.word; {
	case !p.startsOperand(1) && p.peek(1) != "-" && op != "sounds":
	case op == "div", op == "mod":
		return op, precMultiply
	case op == "xor":
		return op, precXor
	case op == "operator":
		return op, precOther
	case op == "overlaps", op == "member" && p.peek(1) == "of", op == "sounds" && p.peek(1) == "like":
		return op, precPredicate
	}
	return "", precNone
}

func (p *parser) symbolOperator() (string, int) {
	op := p.word
	switch {
	case classes[op[0]] != classOperator && op != ":=", op == "=>", op == "|>":
		return "", precNone
	case op == ":=", p.LooseArrows && (op == "->" || op == "->>"):
		return op, precArrow
	case p.Operators == StandardOperators:
		if op == "^" || op == "**" {
			return op, precPower
		}
		return op, precOther
	}
	switch op {
	case "<=>":
		return op, precPredicate
	case "||":
		switch p.Operators {
		case LogicalPipes:
			return "or", precOr
		case MultiplicativeConcat:
			return op, precMultiply
		case UnclearConcat:
			return op, precShift
		}
		return op, precAdd
	case "&&":
		if p.Operators == LogicalPipes {
			return "and", precAnd
		}
	case "|":
		return op, precOther
	case "^":
		if p.Operators == LogicalPipes {
			return op, precPower
		}
		return op, precBitXor
	case "&":
		return op, precBitAnd
	case "<<", ">>", ">>>":
		return op, precShift
	case "->", "->>":
		return op, precUnary
	}
	return "", precNone
}
