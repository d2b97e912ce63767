package syntax

// pivot reads what follows PIVOT in FROM.
func (p *parser) pivot(pos int32, s Source) Source {
	v := &Pivot{Source: s}
	p.expect("(")
	v.Aggregates = p.itemList()
	p.expect("for")
	for p.word != ")" && p.word != "group" && p.word != "default" {
		p.pivotKey(v)
	}
	if p.acceptAll("default", "on", "null") {
		p.primary()
	}
	if p.acceptAll("group", "by") {
		v.GroupBy = p.exprList()
	}
	p.expect(")")
	v.Span = p.since(pos)
	return v
}

// pivotKey reads a pivoted column and its values, if it lists them.
func (p *parser) pivotKey(v *Pivot) {
	v.For, v.Values = append(v.For, p.binary(precPredicate+1)), nil
	switch {
	case !p.accept("in"):
	case p.word != "(":
		p.path()
	case p.atQuery(1):
		p.parenQuery()
	case p.peek(1) == "any":
		p.skipParens()
	default:
		p.next()
		if values := p.labelledItems(); len(v.For) == 1 {
			v.Values = values
		}
		p.expect(")")
	}
}

// labelledItems reads items whose alias may be a number or a string.
func (p *parser) labelledItems() (items []Item) {
	for ok := true; ok; ok = p.more() {
		item := Item{Expr: p.expr()}
		if p.word == "as" && p.ahead(1).kind == tokNumber {
			p.next()
		}
		switch p.tok.kind {
		case tokNumber:
			item.Alias = Ident{Text: p.raw(), Pos: p.tok.pos}
			p.next()
		case tokString:
			item.Alias = p.aliasName()
		default:
			p.itemAlias(&item)
		}
		items = append(items, item)
	}
	return items
}

// unpivot reads what follows UNPIVOT in FROM.
func (p *parser) unpivot(pos int32, s Source) Source {
	u := &Unpivot{Source: s, KeepsNulls: p.acceptAll("include", "nulls")}
	p.acceptAll("exclude", "nulls")
	p.expect("(")
	u.Values = p.oneOrMoreIdents()
	p.expect("for")
	u.Names = p.oneOrMoreIdents()
	p.expect("in")
	p.expect("(")
	u.In = p.labelledItems()
	p.expect(")")
	p.expect(")")
	u.Span = p.since(pos)
	return u
}

func (p *parser) oneOrMoreIdents() []Ident {
	if p.word == "(" {
		return p.identList()
	}
	return []Ident{p.aliasName()}
}

// pivotStatement reads DuckDB's PIVOT t ON a USING sum(b) GROUP BY c.
func (p *parser) pivotStatement() Source {
	pos := p.tok.pos
	p.next()
	v := &Pivot{Source: p.joins(p.source())}
	for ok := p.accept("on"); ok; ok = p.more() {
		p.pivotKey(v)
	}
	if p.accept("using") {
		v.Aggregates = p.itemList()
	}
	if p.acceptAll("group", "by") {
		v.GroupBy = p.exprList()
	}
	v.Span = p.since(pos)
	return v
}

// unpivotStatement reads DuckDB's UNPIVOT t ON a, b INTO NAME n VALUE v.
func (p *parser) unpivotStatement() Source {
	pos := p.tok.pos
	p.next()
	u := &Unpivot{Source: p.joins(p.source()), Names: []Ident{{Text: "name", Pos: pos}}, Values: []Ident{{Text: "value", Pos: pos}}}
	p.expect("on")
	u.In = p.labelledItems()
	if p.acceptAll("into", "name") {
		u.Names, u.Values = []Ident{p.aliasName()}, nil
		if !p.acceptAny("value", "values") {
			p.expected("VALUE")
		}
		for ok := true; ok; ok = p.more() {
			u.Values = append(u.Values, p.oneOrMoreIdents()...)
		}
	}
	u.Span = p.since(pos)
	return u
}
