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

func (p *parser) expr() Expr { return p.binary(precArrow) }

func (p *parser) exprList() []Expr {
	mark := p.exprs.mark()
	for ok := true; ok; ok = p.more() {
		p.exprs.push(p.expr())
	}
	return p.exprs.since(mark)
}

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

// binary reads an expression whose operators bind at least as tightly as least.
func (p *parser) binary(least int) Expr {
	p.enter()
	pos := p.tok.pos
	left := p.unary()
	for last := precNone; ; {
		op, prec := p.infix()
		if prec < least {
			p.depth--
			return left
		}
		switch {
		case prec == precPredicate:
			// Engines group a = b IN (..) differently, and Redshift even a || b IS NULL.
			unclear := last == precPredicate && (op != "is" || !p.LooseIs) || last == precOther && op == "is" && !p.LooseIs
			if left = p.predicate(pos, left); unclear {
				left = &Unknown{p.since(pos), "comparisons chained without parentheses", []Expr{left}}
			}
		case op == "and", op == "or", op == "||":
			left = p.chain(pos, left, op, prec)
		case prec == precZone:
			left = p.zoneOrCollation(pos, left)
		default:
			if left = p.operation(pos, left, op, prec); prec == precArrow && op != ":=" {
				if prec = precOther; last != precNone && last < precOther {
					left = &Unknown{p.since(pos), "an arrow that versions of the engine group differently", []Expr{left}}
				}
			}
		}
		last = prec
	}
}

func (p *parser) chain(pos int32, first Expr, op string, prec int) Expr {
	mark := p.exprs.mark()
	p.exprs.push(first)
	for next := op; next == op; next, _ = p.infix() {
		p.next()
		p.exprs.push(p.binary(prec + 1))
	}
	return &Chain{p.since(pos), op, p.exprs.since(mark)}
}

func (p *parser) operation(pos int32, left Expr, op string, prec int) Expr {
	p.next()
	switch {
	case op == "operator":
		p.skipParens()
	case op == "->>" && p.LooseArrows:
		prec = precOther
	}
	if p.atQuantifier() {
		return p.quantified(pos, left, op)
	}
	right := p.binary(prec + 1)
	if op == "operator" || op == ":=" {
		return &Unknown{p.since(pos), "this operator", []Expr{left, right}}
	}
	return p.binaries.New(Binary{p.since(pos), op, left, right})
}

func (p *parser) zoneOrCollation(pos int32, x Expr) Expr {
	if p.accept("collate") {
		start := p.tok.pos
		for p.aliasName(); p.accept("."); {
			p.ident()
		}
		return &Collate{p.since(pos), x, p.src[start:p.lastEnd()]}
	}
	if p.acceptAll("at", "local") {
		return &Construct{Span: p.since(pos), Op: "at local", Args: []Expr{x}}
	}
	p.expect("at")
	p.expect("time")
	p.expect("zone")
	zone := p.binary(precUnary)
	return &Binary{p.since(pos), "at time zone", x, zone}
}

func (p *parser) unary() Expr {
	pos, op, prec := p.tok.pos, p.word, precUnary
	switch op {
	case "not":
		prec = precNot
	case "!":
		if op = "not"; p.BangIsNot {
			prec = precNot
		}
	case "-", "+":
	case "~", "@", "|/", "||/", "!!", "@@":
		if p.CustomOperators {
			prec = precOther + 1
		}
	case "binary", "prior", "connect_by_root":
		if !isName(p.ahead(1)) && p.ahead(1).kind != tokString || !p.startsOperand(1) || !p.prefixWordApplies() {
			return p.postfix(pos, p.primary())
		}
	default:
		return p.postfix(pos, p.primary())
	}
	p.next()
	x := p.binary(prec)
	return &Unary{p.since(pos), op, x}
}

// prefixWordApplies tells BINARY x and PRIOR x from a column with an alias.
func (p *parser) prefixWordApplies() bool {
	switch p.word {
	case "binary":
		return p.BinaryPrefix
	case "prior":
		return p.block != nil && p.block.Unmodelled != ""
	}
	return true
}

// postfix reads the casts, subscripts and fields after x.
func (p *parser) postfix(pos int32, x Expr) Expr {
	for p.tok.kind == tokSymbol {
		switch p.word {
		case "::", "?::":
			try := p.take() == "?::"
			typ := p.typeName()
			x = p.casts.New(Cast{p.since(pos), x, typ, try})
		case "[":
			x = p.subscript(pos, x)
		case ".":
			x = p.member(pos, x)
		case ":":
			if !p.ColonPaths || !isName(p.ahead(1)) && p.peek(1) != "[" {
				return x
			}
			p.next()
			key := ""
			if p.word != "[" {
				key = p.raw()
				p.next()
			}
			x = &Construct{p.since(pos), "path", key, []Expr{x}}
		default:
			return x
		}
	}
	return x
}

func (p *parser) member(pos int32, x Expr) Expr {
	p.next()
	switch {
	case p.accept("*"):
		return p.star(pos, x)
	case p.tok.kind == tokParam:
		p.next()
		return &Unknown{p.since(pos), "a column given by position", nil}
	case p.peek(1) == "(":
		call := p.call(pos, []Ident{p.ident()})
		call.Args = append([]Expr{x}, call.Args...)
		return call
	}
	field := p.raw()
	p.aliasName()
	return &Construct{p.since(pos), "field", field, []Expr{x}}
}

func (p *parser) subscript(pos int32, x Expr) Expr {
	c := &Construct{Op: "index", Args: []Expr{x}}
	for p.next(); !p.accept("]"); {
		switch {
		case p.word == ":", p.word == "::", p.word == "*", p.word == "-" && p.peek(1) == ":":
			c.Op = "slice"
			c.Detail += p.take()
		case p.peek(1) == "(" && isSubscriptMode(p.word):
			c.Detail += p.take()
			c.Args = append(c.Args, p.primary())
		default:
			c.Args = append(c.Args, p.expr())
			if c.Detail += "_"; p.word != ":" && p.word != "]" {
				p.expected(`"]"`)
			}
		}
	}
	c.Span = p.since(pos)
	return c
}

func isSubscriptMode(word string) bool {
	return word == "offset" || word == "ordinal" || word == "safe_offset" || word == "safe_ordinal"
}
