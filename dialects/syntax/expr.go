package syntax

func (p *parser) expr() Expr { return p.binary(precArrow) }

func (p *parser) exprList() []Expr {
	mark := p.exprs.mark()
	for ok := true; ok; ok = p.more() {
		p.exprs.push(p.expr())
	}
	return p.exprs.since(mark)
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
	mixed := isBareArithmetic(first, pos)
	for next := op; next == op; next, _ = p.infix() {
		p.next()
		start := p.tok.pos
		operand := p.binary(prec + 1)
		p.exprs.push(operand)
		mixed = mixed || isBareArithmetic(operand, start)
	}
	if mixed && op == "||" && p.Operators == UnclearConcat {
		return &Unknown{p.since(pos), "|| beside arithmetic without parentheses", p.exprs.since(mark)}
	}
	return p.chains.New(Chain{p.since(pos), op, p.exprs.since(mark)})
}

// isBareArithmetic reports whether an operand whose text starts at pos is an operation that no
// parentheses enclose.
func isBareArithmetic(operand Expr, pos int32) bool {
	operation, ok := operand.(*Binary)
	return ok && operation.Pos == pos
}

func (p *parser) operation(pos int32, left Expr, op string, prec int) Expr {
	p.next()
	switch {
	case op == "operator":
		p.skipParens()
	case op == "!":
		return &Unknown{p.since(pos), "a factorial", []Expr{left}}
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
