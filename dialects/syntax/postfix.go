package syntax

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
	const longest = 32
	c := &Construct{Op: "index", Args: []Expr{x}}
	for p.next(); !p.accept("]"); {
		switch {
		case len(c.Detail) > longest:
			p.expected(`"]"`)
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
