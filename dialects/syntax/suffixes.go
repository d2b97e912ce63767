package syntax

import "strings"

// atSuffix reports whether something that modifies a source starts here.
func (p *parser) atSuffix() bool {
	next := p.peek(1)
	switch p.word {
	case "tablesample", "match_recognize":
		return true
	case "pivot", "partition":
		return next == "("
	case "resample":
		return next == "(" && p.peek(2) == "using"
	case "watermark":
		return p.peek(2) == "delay"
	case "unpivot":
		return next == "(" || next == "include" || next == "exclude"
	case "sample":
		return next == "(" && p.ahead(2).kind != tokWord ||
			next == "bernoulli" || next == "row" || next == "system" || next == "block"
	case "at", "before", "changes":
		return next == "(" && p.peek(3) == "=>"
	case "use", "force", "ignore":
		return next == "index" || next == "key"
	case "version", "timestamp", "system_time", "system_version":
		return next == "as" && p.peek(2) == "of"
	case "for":
		return next == "system_time" || next == "version" || next == "timestamp" || next == "system"
	case "with":
		return next == "offset" || next == "("
	}
	return false
}

// suffixes reads the aliases and modifiers after a source, in any order.
func (p *parser) suffixes(s Source) Source {
	for named := false; ; {
		pos := p.tok.pos
		switch {
		case p.atSuffix():
			named = named && p.word != "pivot" && p.word != "unpivot" && p.word != "match_recognize" && p.word != "resample"
			s = p.suffix(s)
		case !named && (p.accept("as") || p.atTableAlias()):
			named = true
			s = p.tableAlias(s)
		case named && p.word == "at" && isName(p.ahead(1)):
			p.next()
			s = withOffset(s, p.ident())
		case !named && p.word == "(" && isPivot(s):
			named = true
			columns := p.identList()
			s = &Aliased{Span: p.since(pos), Source: s, Columns: columns}
		default:
			return s
		}
	}
}

func isPivot(s Source) bool {
	_, ok := s.(*Pivot)
	return ok
}

func (p *parser) tableAlias(s Source) Source {
	a := p.aliases.New(Aliased{Span: s.Range(), Source: s})
	if p.word != "(" {
		a.Name = p.aliasName()
	}
	if p.accept("(") {
		for ok := true; ok; ok = p.more() {
			a.Columns = append(a.Columns, p.aliasName())
			if p.tok.kind == tokWord {
				p.typeName()
			}
		}
		p.expect(")")
	}
	return a
}

func (p *parser) suffix(s Source) Source {
	pos := p.tok.pos
	switch word := p.take(); word {
	case "tablesample", "sample":
		return p.sample(pos, s)
	case "pivot":
		return p.pivot(pos, s)
	case "unpivot":
		return p.unpivot(pos, s)
	case "match_recognize", "resample":
		p.skipParens()
		return &Unmodelled{Span: p.since(pos), What: strings.ToUpper(word), Source: s}
	case "watermark":
		p.ident()
		p.next()
		p.expect("of")
		p.primary()
		return vary(s, "a watermark")
	case "partition":
		p.skipParens()
		return &Sample{p.since(pos), s}
	case "use", "force", "ignore":
		for p.word != "(" && p.tok.kind != tokEnd {
			p.next()
		}
		p.skipParens()
		return s
	case "with":
		if p.word == "(" {
			p.skipParens()
			return vary(s, "read options")
		}
		name := p.ident()
		if p.accept("as") || p.atTableAlias() {
			if p.peek(1) == "(" { // Redshift names the element and its position after the clause
				return p.tableAlias(withOffset(s, name))
			}
			name = p.ident()
		}
		return withOffset(s, name)
	case "at", "before", "changes":
		p.skipParens()
		if p.word == "end" && p.peek(1) == "(" {
			p.next()
			p.skipParens()
		}
	default:
		p.period()
	}
	return vary(s, "time travel")
}

// period reads the times at which a table is read.
func (p *parser) period() {
	for !p.acceptAny("of", "between", "from") {
		if p.accept("all") {
			return
		}
		if p.tok.kind != tokWord {
			p.expected("AS OF")
		}
		p.next()
	}
	for ok := true; ok; ok = p.acceptAny("and", "to") {
		if p.word == "transaction" && p.startsOperand(1) {
			p.next()
		}
		p.comparand()
	}
}

// vary records that a read differs from a plain read of its table.
func vary(s Source, how string) Source {
	switch s := s.(type) {
	case *Table:
		s.Variant = how
	case *Aliased:
		s.Source = vary(s.Source, how)
	default:
		return &Unmodelled{Span: s.Range(), What: how, Source: s}
	}
	return s
}

// withOffset adds the position of each element to an expanded array.
func withOffset(s Source, name Ident) Source {
	switch s := s.(type) {
	case *TableCall:
		s.Offset = name
	case *Aliased:
		s.Source = withOffset(s.Source, name)
	case *Table:
		call := &Call{Span: s.Span, Name: "unnest", Args: []Expr{&Name{s.Span, s.Name}}}
		return &TableCall{Span: s.Span, Call: call, Offset: name}
	default:
		return &Unmodelled{Span: s.Range(), What: "an element's position", Source: s}
	}
	return s
}

// sample reads a sampling method and size, neither of which yields a fact.
func (p *parser) sample(pos int32, s Source) Source {
	if p.tok.kind == tokNumber {
		p.next()
		p.acceptAny("%", "percent", "rows")
		if p.word == "(" {
			p.skipParens()
		}
	} else {
		if p.word != "(" {
			p.ident()
		}
		p.skipParens()
	}
	if p.peek(1) == "(" && p.acceptAny("repeatable", "seed") {
		p.skipParens()
	}
	return &Sample{p.since(pos), s}
}
