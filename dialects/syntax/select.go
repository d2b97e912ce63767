package syntax

func (p *parser) selectBlock() *Select {
	s := p.selects.New(Select{Span: Span{Pos: p.tok.pos}})
	outer := p.block
	p.block = s
	var script *Aliased
	if p.accept("from") {
		s.From = p.from()
	}
	if p.accept("select") {
		if p.selectList(s); p.atScript() && len(s.Items) > 0 {
			script = p.script(s)
		}
	} else {
		s.Items = []Item{{Expr: &Star{Span: s.From.Range()}}}
	}
	if s.From == nil && p.accept("from") {
		s.From = p.from()
	}
	p.hierarchy(s)
	if p.accept("where") {
		s.Where = p.expr()
	}
	p.hierarchy(s)
	if p.acceptAll("group", "by") {
		s.GroupBy = p.groupBy()
	}
	p.lateClauses(s)
	s.End = p.lastEnd()
	p.block = outer
	if script != nil {
		input := &Derived{Span: s.Span, Query: &Query{Span: s.Span, Body: s}}
		script.Source = &Unmodelled{Span: script.Span, What: "a script", Source: input}
		return p.selectAll(s.Pos, script)
	}
	return s
}

// unmodelled gives up on the rows of the innermost query block.
func (p *parser) unmodelled(what string) {
	if p.block == nil {
		Fail(p.lastEnd(), "%s is not supported here", what)
	}
	p.block.Unmodelled = what
}

// lateClauses reads the clauses whose order differs between engines.
func (p *parser) lateClauses(s *Select) {
	for {
		pos := p.tok.pos
		switch {
		case s.Having == nil && p.accept("having"):
			s.Having = p.expr()
		case s.Qualify == nil && p.accept("qualify"):
			s.Qualify = p.expr()
		case s.Windows == nil && p.accept("window"):
			s.Windows = p.namedWindows()
		case s.From != nil && p.acceptAll("using", "sample"):
			s.From = p.sample(pos, s.From)
		default:
			return
		}
	}
}

func (p *parser) namedWindows() (windows []NamedWindow) {
	for ok := true; ok; ok = p.more() {
		name := p.ident()
		p.expect("as")
		windows = append(windows, NamedWindow{name, p.window()})
	}
	return windows
}

func (p *parser) hierarchy(s *Select) {
	for p.acceptAll("start", "with") || p.acceptAll("connect", "by") {
		s.Unmodelled = "CONNECT BY"
		p.accept("nocycle")
		p.exprList()
	}
}

func (p *parser) selectList(s *Select) {
	p.selectModifiers(s)
	if p.EmptySelect && p.endsList() {
		return
	}
	s.Items = p.itemList()
	if p.atExclude() {
		p.next()
		if p.word == "(" {
			s.Exclude = p.nameList()
			return
		}
		for ok := true; ok; ok = p.accept(",") {
			s.Exclude = append(s.Exclude, p.name())
		}
	}
}

func (p *parser) atExclude() bool { return p.word == "exclude" && p.startsOperand(1) }

func (p *parser) selectModifiers(s *Select) {
	for {
		switch pos := p.tok.pos; {
		case p.accept("distinct"), p.SelectOptions && p.accept("distinctrow"):
			if p.acceptAll("on", "(") {
				s.DistinctOn = p.exprList()
				p.expect(")")
			} else {
				s.Distinct = true
			}
		case p.accept("all"):
		case p.Top && p.word == "top" && p.ahead(1).kind == tokNumber:
			p.next()
			count := p.primary()
			s.Top = &Limit{Span: p.since(pos), Count: count}
		case p.acceptAll("as", "struct"), p.acceptAll("as", "value"):
			s.AsValue = true
		case p.acceptAll("with", "differential_privacy"), p.acceptAll("with", "aggregation_threshold"):
			s.Unmodelled = "a privacy clause"
			if p.accept("options") {
				p.skipParens()
			}
		case p.SelectOptions && p.acceptAny("high_priority", "straight_join", "sql_small_result", "sql_big_result",
			"sql_buffer_result", "sql_cache", "sql_no_cache", "sql_calc_found_rows"):
		default:
			return
		}
	}
}

func (p *parser) itemList() []Item {
	mark := p.items.mark()
	for ok := true; ok; ok = p.more() {
		p.items.push(p.item())
	}
	return p.items.since(mark)
}

func (p *parser) item() (item Item) {
	if p.PrefixAliases && p.peek(1) == ":" {
		item.Alias = p.aliasName()
		p.next()
		item.Expr = p.expr()
		return item
	}
	item.Expr = p.expr()
	p.itemAlias(&item)
	return item
}

func (p *parser) itemAlias(item *Item) {
	switch {
	case p.word == ",":
	case p.accept("as"):
		if p.word == "(" {
			item.Aliases = p.identList()
		} else {
			item.Alias = p.aliasName()
		}
	case p.word == "(" && p.NamedRows && !p.atQuery(1):
		item.Aliases = p.identList()
	case p.atAlias() && !p.atExclude() && !p.atScript(), p.StringAliases && p.tok.kind == tokString:
		item.Alias = p.aliasName()
	}
}

// star reads what may follow the * that was just read.
func (p *parser) star(pos int32, of Expr) *Star {
	s := p.stars.New(Star{Of: of})
	for {
		switch {
		case p.atExclude(), p.word == "except" && p.peek(1) == "(" && !p.atQuery(2) && p.peek(2) != "(":
			p.next()
			s.Except = append(s.Except, p.nameList()...)
		case p.word == "replace" && p.startsOperand(1):
			p.next()
			s.Replace = append(s.Replace, p.starItems()...)
		case p.word == "rename" && p.startsOperand(1):
			p.next()
			s.Rename = append(s.Rename, p.starItems()...)
		case p.acceptAny("like", "ilike", "glob"), p.acceptAll("similar", "to"),
			p.acceptAll("not", "like"), p.acceptAll("not", "ilike"), p.acceptAll("not", "similar", "to"):
			p.primary()
			s.Filtered = true
		default:
			s.Span = p.since(pos)
			return s
		}
	}
}

// nameList reads one name, or several in parentheses.
func (p *parser) nameList() (names []*Name) {
	if !p.accept("(") {
		return []*Name{p.name()}
	}
	for ok := true; ok; ok = p.more() {
		names = append(names, p.name())
	}
	p.expect(")")
	return names
}

func (p *parser) starItems() (items []Item) {
	if p.accept("(") {
		items = p.itemList()
		p.expect(")")
	} else {
		items = []Item{p.item()}
	}
	for _, item := range items {
		if !item.Alias.IsSet() {
			Fail(item.Expr.Range().End, "expected AS and a column name")
		}
	}
	return items
}

// groupBy reads what follows GROUP BY.
func (p *parser) groupBy() *GroupBy {
	g := &GroupBy{Span: Span{Pos: p.tokens[p.index-2].pos}}
	if g.All = p.accept("*") || p.accept("all") && p.endsList(); !g.All {
		if p.accept("distinct") {
			p.block.Unmodelled = "GROUP BY DISTINCT"
		}
		if p.AutoGrouping && p.word == "auto" && p.peek(1) != "," && p.peek(1) != "." {
			p.block.Unmodelled = "GROUP BY AUTO"
		}
		g.Keys = p.groupingList()
	}
	switch {
	case p.word == "with" && (p.peek(1) == "rollup" || p.peek(1) == "cube"):
		p.next()
		kind := p.take()
		g.Keys = []Expr{&Grouping{p.since(g.Pos), kind, g.Keys}}
	case p.word == "grouping":
		// Hive's form, in which the sets alone decide. An unused key is NULL throughout.
		g.Keys = []Expr{p.groupingKey()}
		p.block.Unmodelled = "GROUP BY with trailing GROUPING SETS"
	}
	g.End = p.lastEnd()
	return g
}

func (p *parser) groupingList() []Expr {
	mark := p.exprs.mark()
	for ok := true; ok; ok = p.more() {
		p.exprs.push(p.groupingKey())
		p.acceptAny("asc", "desc")
	}
	return p.exprs.since(mark)
}

func (p *parser) groupingKey() Expr {
	pos, kind := p.tok.pos, p.word
	switch {
	case p.acceptAll("grouping", "sets", "("):
		kind = "sets"
	case p.acceptAll("rollup", "("), p.acceptAll("cube", "("):
	default:
		return p.expr()
	}
	p.enter()
	items := []Expr{&Row{Span: p.since(pos)}}
	if p.word != ")" {
		items = p.groupingList()
	} else {
		p.unmodelled("an empty list of grouping sets")
	}
	p.expect(")")
	p.depth--
	return &Grouping{p.since(pos), kind, items}
}
