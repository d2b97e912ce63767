package template

import "strconv"

func operator(name string, operands ...*Expr) *Expr {
	return &Expr{Kind: Operator, Name: name, Args: operands}
}

// tuple parses one item, or several separated by commas.
func (p *parser) tuple(item func() *Expr) *Expr {
	first := item()
	if !p.at(",") {
		return first
	}
	tuple := &Expr{Kind: Tuple, Args: []*Expr{first}}
	for p.accept(",") && !p.at(")", "}}", "%}") {
		tuple.Args = append(tuple.Args, item())
	}
	return tuple
}

// list parses items up to a closing symbol, allowing a trailing comma.
func (p *parser) list(closing string, item func()) {
	for !p.at(closing) {
		if item(); !p.accept(",") {
			break
		}
	}
	p.expect(closing)
}

// restoreDepth undoes what a chain such as a ~ b ~ c descended, each link of which
// makes the tree deeper.
func (p *parser) restoreDepth(depth int) { p.depth = depth }

func (p *parser) expression() *Expr {
	defer p.restoreDepth(p.depth)
	p.descend()
	e := p.or()
	for p.accept("if") {
		p.descend()
		if e = (&Expr{Kind: Conditional, Args: []*Expr{p.or(), e, nil}}); p.accept("else") {
			e.Args[2] = p.expression()
		}
	}
	return e
}

func (p *parser) chain(operand func() *Expr, names ...string) *Expr {
	defer p.restoreDepth(p.depth)
	e := operand()
	for p.at(names...) {
		p.descend()
		name := p.take().text
		e = operator(name, e, operand())
	}
	return e
}

func (p *parser) or() *Expr      { return p.chain(p.and, "or") }
func (p *parser) and() *Expr     { return p.chain(p.not, "and") }
func (p *parser) sum() *Expr     { return p.chain(p.concat, "+", "-") }
func (p *parser) concat() *Expr  { return p.chain(p.product, "~") }
func (p *parser) product() *Expr { return p.chain(p.power, "*", "/", "//", "%") }
func (p *parser) power() *Expr   { return p.chain(p.filtered, "**") }

func (p *parser) not() *Expr {
	if !p.accept("not") {
		return p.comparison()
	}
	defer p.restoreDepth(p.depth)
	p.descend()
	return operator("not", p.not())
}

// comparison parses one comparison. A chain such as a < b < c is refused.
func (p *parser) comparison() *Expr {
	left := p.sum()
	switch {
	case p.at("==", "!=", "<", "<=", ">", ">=", "in"):
		name := p.take().text
		return operator(name, left, p.sum())
	case p.accept("not"):
		p.expect("in")
		return operator("not", operator("in", left, p.sum()))
	}
	return left
}

func (p *parser) filtered() *Expr {
	defer p.restoreDepth(p.depth)
	for e := p.unary(); ; p.descend() {
		switch {
		case p.accept("|"):
			if e = (&Expr{Kind: Filter, Name: p.name(), Args: []*Expr{e}}); p.at("(") {
				e.Args = append(e.Args, p.arguments()...)
			}
		case p.accept("is"):
			e = p.test(e)
		default:
			return e
		}
	}
}

func (p *parser) test(subject *Expr) *Expr {
	negated := p.accept("not")
	e := &Expr{Kind: Test, Name: p.name(), Args: []*Expr{subject}}
	if p.at("(") {
		e.Args = append(e.Args, p.arguments()...)
	} else if (p.current().kind != tokenSymbol || p.at("[", "{")) && !p.at("else", "or", "and") {
		e.Args = append(e.Args, p.postfix(p.primary()))
	}
	if negated {
		return operator("not", e)
	}
	return e
}

func (p *parser) unary() *Expr {
	if !p.at("-", "+") {
		return p.postfix(p.primary())
	}
	p.descend()
	sign := p.take().text
	return operator(sign, &Expr{Value: 0}, p.unary())
}

func (p *parser) postfix(e *Expr) *Expr {
	for ; ; p.descend() {
		switch {
		case p.at("("):
			e = &Expr{Kind: Call, Args: append([]*Expr{e}, p.arguments()...)}
		case p.accept("["):
			e = p.subscript(e)
		case !p.accept("."):
			return e
		case p.current().kind == tokenInteger:
			e = &Expr{Kind: Index, Args: []*Expr{e, p.primary()}}
		default:
			e = &Expr{Kind: Attribute, Name: p.name(), Args: []*Expr{e}}
		}
	}
}

func (p *parser) subscript(object *Expr) *Expr {
	e := &Expr{Kind: Slice, Args: []*Expr{object, nil, nil, nil}}
	for i := 1; ; i++ {
		if !p.at(":", "]") {
			e.Args[i] = p.expression()
		}
		if i == 3 || !p.accept(":") {
			if i == 1 {
				e.Kind, e.Args = Index, e.Args[:2]
			}
			p.expect("]")
			return e
		}
	}
}

func (p *parser) arguments() (args []*Expr) {
	p.expect("(")
	p.list(")", func() {
		if p.at("*", "**") {
			splat := p.take().text
			args = append(args, &Expr{Kind: Keyword, Name: splat, Args: []*Expr{p.expression()}})
			return
		}
		arg := p.expression()
		if arg.Kind == Variable && p.accept("=") {
			arg = &Expr{Kind: Keyword, Name: arg.Name, Args: []*Expr{p.expression()}}
		}
		args = append(args, arg)
	})
	return args
}

var constants = map[string]any{"true": true, "True": true, "false": false, "False": false, "none": nil, "None": nil}

func (p *parser) primary() *Expr {
	t, e := p.take(), &Expr{}
	switch {
	case t.kind == tokenName:
		if value, constant := constants[t.text]; constant {
			e.Value = value
		} else {
			e.Kind, e.Name = Variable, t.text
		}
	case t.kind == tokenString:
		text := []byte(t.text)
		for p.current().kind == tokenString {
			text = append(text, p.take().text...)
		}
		e.Value = string(text)
	case t.kind == tokenInteger:
		n, err := strconv.ParseInt(t.text, 0, 32)
		if err != nil {
			return &Expr{Kind: Float, Name: t.text} // too large to compute with
		}
		e.Value = int(n)
	case t.kind == tokenFloat:
		e.Kind, e.Name = Float, t.text
	case t.text == "(":
		if e.Kind = Tuple; !p.at(")") {
			e = p.tuple(p.expression)
		}
		p.expect(")")
	case t.text == "[":
		e.Kind = List
		p.list("]", func() { e.Args = append(e.Args, p.expression()) })
	case t.text == "{":
		e.Kind = Dict
		p.list("}", func() {
			key := p.expression()
			p.expect(":")
			e.Args = append(e.Args, key, p.expression())
		})
	default:
		p.failAt(t.line, "expected a value")
	}
	return e
}
