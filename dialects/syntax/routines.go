package syntax

import "strings"

// preamble reads what Trino and Athena allow before a statement's query. It returns the names of
// the functions that it defines, and whether it changes settings.
func (p *parser) preamble() (functions []string, settings bool) {
	define := func() { functions = append(functions, strings.ToLower(p.ident().Text)) }
	for ok := p.acceptAll("using", "external", "function"); ok; ok = p.acceptAll(",", "external", "function") {
		define()
		p.signature()
		p.ident() // the service that runs it
		p.stringLiteral()
	}
	for p.word == "with" && isName(p.ahead(2)) && p.peek(2) != "as" && (p.peek(1) == "function" || p.peek(1) == "session") {
		p.next()
		for ok := p.accept("session"); ok; ok = p.accept(",") {
			settings = true
			p.path()
			p.expect("=")
			p.expr()
		}
		for ok := p.accept("function"); ok; ok = p.acceptAll(",", "function") {
			define()
			p.signature()
			p.routine()
		}
	}
	return functions, settings
}

func (p *parser) signature() {
	p.skipParens()
	p.expect("returns")
	p.typeName()
}

// routine passes over a function's characteristics and body, which can hold no query.
func (p *parser) routine() {
	for {
		switch {
		case p.accept("return"):
			p.expr()
			return
		case p.accept("as"):
			p.stringLiteral()
			return
		case p.accept("begin"):
			p.compound()
			return
		case p.word == "(":
			p.skipParens()
		case p.tok.kind == tokWord, p.tok.kind == tokString:
			p.next()
		default:
			p.expected("the function's body")
		}
	}
}

// compound moves past the END of the BEGIN just read. Any other END after a statement names what it
// ends, or has a semicolon after it.
func (p *parser) compound() {
	for last := ";"; p.tok.kind != tokEnd; {
		word := p.take()
		if last == ";" && word == "end" && !p.acceptAny("if", "case", "loop", "while", "repeat") && p.word != ";" {
			return
		}
		last = word
	}
	p.expected(`"END"`)
}
