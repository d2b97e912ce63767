package syntax

// pipes rewrites each |> operator as a query over the one before it.
func (p *parser) pipes(input *Query) *Query {
	depth := p.depth
	for p.word == "|>" {
		p.enter()
		pos := p.tok.pos
		p.next()
		input = p.pipe(pos, input)
		input.Span = p.since(pos)
	}
	p.depth = depth
	return input
}

func (p *parser) pipe(pos int32, input *Query) *Query {
	s := p.selectAll(pos, &Derived{Span: input.Span, Query: input, Piped: true})
	q, star := &Query{Body: s}, s.Items[0].Expr.(*Star)
	outer := p.block
	p.block = s
	switch {
	case p.accept("select"):
		p.selectList(s)
		p.lateClauses(s)
	case p.acceptAny("extend", "window"):
		s.Items = append(s.Items, p.itemList()...)
		p.lateClauses(s)
	case p.accept("set"):
		for ok := true; ok; ok = p.more() {
			name := p.ident()
			p.expect("=")
			star.Replace = append(star.Replace, Item{Alias: name, Expr: p.expr()})
		}
	case p.accept("drop"):
		for ok := true; ok; ok = p.more() {
			star.Except = append(star.Except, p.name())
		}
	case p.accept("rename"):
		star.Rename = p.itemList()
	case p.accept("as"):
		s.From = &Aliased{Span: s.Span, Source: s.From, Name: p.ident()}
	case p.accept("where"):
		// Like QUALIFY, it may hold window functions.
		s.Qualify = p.expr()
	case p.accept("distinct"):
		s.Distinct = true
	case p.accept("aggregate"):
		p.pipeAggregate(s)
	case p.word == "order", p.word == "limit", p.word == "offset":
		p.queryClauses(q)
	case p.setOperator(p.setOpPrefix()) != "":
		set := &SetOp{Span: s.Span, Op: p.setOperator(p.setOpPrefix()), Operands: []Body{input}}
		set.All, set.Pairing = p.setQuantifier()
		for ok := true; ok; ok = p.more() {
			set.Operands, set.At = append(set.Operands, p.operand()), append(set.At, pos)
		}
		q.Body = set
	case p.accept("with"):
		// The input is bound within these CTEs here, but cannot see them in the engine.
		p.with(q)
		q.Body, q.Unmodelled = p.pipes(input), "WITH in a pipe"
	case p.accept("assert"):
		p.exprList()
		s.Unmodelled = "ASSERT in a pipe"
	case p.atJoin():
		s.From = p.join(s.From)
	case p.accept("call"):
		p.primary()
		s.From = p.suffixes(&Unmodelled{Span: p.since(pos), What: "a table function", Source: s.From})
	case p.atSuffix():
		s.From = p.suffixes(s.From)
	default:
		p.expected("a pipe operator")
	}
	p.block = outer
	s.End = p.lastEnd()
	return q
}

// pipeAggregate reads AGGREGATE, whose output is its keys and then its aggregates.
func (p *parser) pipeAggregate(s *Select) {
	var aggregates []Item
	if p.word != "group" {
		aggregates = p.orderedItems()
	}
	s.Items, s.GroupBy = nil, &GroupBy{Span: s.Span}
	if p.acceptAll("group", "by") || p.acceptAll("group", "and", "order", "by") {
		s.Items = p.orderedItems()
	}
	for _, key := range s.Items {
		switch e := key.Expr.(type) {
		case *Literal, *Row:
			s.Unmodelled = "this grouping in a pipe"
		case *Call:
			if e.Name == "rollup" || e.Name == "cube" {
				s.Unmodelled = "this grouping in a pipe"
			}
		}
	}
	s.GroupBy.Leading = len(s.Items)
	s.Items = append(s.Items, aggregates...)
}

func (p *parser) orderedItems() (items []Item) {
	for ok := true; ok; ok = p.more() {
		item := Item{Expr: p.expr()}
		if p.word != "asc" && p.word != "desc" {
			p.itemAlias(&item)
		}
		p.direction()
		items = append(items, item)
	}
	return items
}
