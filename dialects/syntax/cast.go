package syntax

import "strings"

func (p *parser) cast() Expr {
	c := p.casts.New(Cast{Span: Span{Pos: p.tok.pos}})
	c.Try = p.take() != "cast"
	p.next()
	c.X = p.expr()
	p.expect("as")
	c.Type = p.typeName()
	return p.finishCast(c)
}

// finishCast reads to the closing parenthesis, past a format or a character set.
func (p *parser) finishCast(c *Cast) Expr {
	if c.Type != "" && p.accept(")") {
		c.End = p.lastEnd()
		return c
	}
	if p.tok.kind != tokWord {
		p.expected(`")"`)
	}
	mark := p.exprs.mark()
	p.exprs.push(c.X)
	p.irregularArguments()
	p.expect(")")
	return &Unknown{p.since(c.Pos), "a cast with options", p.exprs.since(mark)}
}

func (p *parser) convert() Expr {
	c := &Cast{Span: Span{Pos: p.tok.pos}}
	p.seek(p.index + 2)
	if p.TypeFirstConvert {
		c.Type = p.typeName()
		p.expect(",")
		c.X = p.expr()
	} else if c.X = p.expr(); p.accept(",") {
		c.Type = p.typeName()
	}
	return p.finishCast(c)
}

// typeName reads a type and returns its text. What it means is the dialect's affair.
func (p *parser) typeName() string {
	first, word := p.index, p.word
	p.ident()
	for p.word == "." && isName(p.ahead(1)) && !p.ColonPaths {
		p.seek(p.index + 2)
	}
	for p.typeSuffix(word) {
	}
	return p.typeText(first)
}

// typeSuffix reads one more piece of the type that began with first.
func (p *parser) typeSuffix(first string) bool {
	switch p.word {
	case "(":
		p.skipParens()
		return true
	case "<":
		if first == "array" || first == "struct" || first == "map" || first == "range" {
			p.skipAngles()
			return true
		}
	case "[":
		if p.ahead(1).kind == tokNumber && p.peek(2) == "]" && !p.ColonPaths {
			p.seek(p.index + 3)
			return true
		}
		return p.acceptAll("[", "]")
	case "precision":
		return first == "double" && p.accept("precision")
	case "varying", "unsigned":
		p.next()
		return true
	case "array":
		return p.CustomOperators && p.accept("array")
	case "int", "integer":
		return (first == "signed" || first == "unsigned") && p.acceptAny("int", "integer")
	case "char", "character":
		return first == "national" && p.acceptAny("char", "character")
	case "with", "without":
		return p.acceptAll(p.word, "time", "zone") || p.acceptAll("with", "local", "time", "zone")
	}
	return first == "interval" && p.intervalUnit() != ""
}

func (p *parser) skipAngles() {
	for depth := 0; ; {
		if p.tok.kind == tokEnd {
			p.expected(`">"`)
		}
		if word := p.take(); strings.Trim(word, "<>") == "" {
			depth += strings.Count(word, "<") - strings.Count(word, ">")
		}
		if depth <= 0 {
			return
		}
	}
}

// typeText joins the tokens from first on, with one space wherever there was any.
func (p *parser) typeText(first int) string {
	tokens := p.tokens[first:p.index]
	if len(tokens) == 1 {
		return p.lower[tokens[0].pos:tokens[0].end]
	}
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && t.pos > tokens[i-1].end {
			text.WriteByte(' ')
		}
		text.WriteString(p.lower[t.pos:t.end])
	}
	return text.String()
}
