package syntax

import "strings"

// from reads what follows FROM.
func (p *parser) from() Source { return p.fromRest(p.source()) }

func (p *parser) fromRest(first Source) Source {
	left := p.joins(first)
	for {
		pos := p.tok.pos
		if !p.more() {
			return left
		}
		right := p.source()
		if p.Commas == LooseCommas {
			right = p.joins(right)
		}
		comma := &Join{Span: p.since(pos), Left: left, Right: right}
		if left = p.joins(comma); p.Commas == UnclearCommas && p.block != nil && padsSince(left, comma) {
			p.block.Unmodelled = "a right or full join after a comma"
		}
	}
}

// padsSince reports whether a later join of a chain pads the given one.
func padsSince(chain Source, since *Join) bool {
	for j, ok := chain.(*Join); ok && j != since; j, ok = j.Left.(*Join) {
		if j.Kind == RightJoin || j.Kind == FullJoin {
			return true
		}
	}
	return false
}

func (p *parser) joins(left Source) Source {
	for {
		switch {
		case p.atJoin():
			left = p.join(left)
			if p.word == "pivot" || p.word == "unpivot" {
				left = p.suffixes(left)
			}
		case p.word == "lateral" && p.peek(1) == "view":
			left = p.lateralView(left)
		default:
			return left
		}
	}
}

func (p *parser) atJoin() bool {
	const longest = 5 // NATURAL LEFT OUTER DIRECTED JOIN
	for n := range longest {
		switch p.peek(n) {
		case "join", "straight_join":
			return true
		case "natural", "inner", "cross", "left", "right", "outer":
		case "full":
			if p.NoFullJoins {
				return false
			}
		case "semi", "anti":
			if !p.SemiJoins {
				return false
			}
		case "asof":
			if !p.AsofJoins {
				return false
			}
		case "positional":
			if !p.PositionalJoins {
				return false
			}
		case "directed", "hash":
			if n == 0 {
				return false
			}
		default:
			return false
		}
	}
	return false
}

func (p *parser) join(left Source) Source {
	j := &Join{Span: Span{Pos: p.tok.pos}, Left: left, Marker: p.joinMarker()}
	conditional := p.joinKind(j)
	j.Right = p.source()
	if conditional && p.NestedJoins && p.atJoin() {
		j.End = p.lastEnd()
		p.enter()
		chain := p.joins(j)
		if p.depth--; p.word != "on" && (p.word != "using" || p.peek(1) != "(") {
			return chain // this join has no condition
		}
		p.nest(j, chain)
	}
	if p.acceptAll("match_condition", "(") {
		j.Match = p.expr()
		p.expect(")")
	}
	switch {
	case p.accept("on"):
		j.On = p.expr()
	case p.word == "using" && p.peek(1) == "(":
		p.next()
		j.Using = p.identList()
	}
	j.End = p.lastEnd()
	return j
}

// nest turns the joins that were read after j into its right side, now that a condition for j follows them.
func (p *parser) nest(j *Join, chain Source) {
	for next, ok := chain.(*Join); ok; next, ok = next.Left.(*Join) {
		if next.Left == Source(j) {
			next.Left, j.Right = j.Right, chain
			return
		}
	}
	p.expected("the end of the joins")
}

// joinKind reads the keywords of a join, and reports whether it needs a condition.
func (p *parser) joinKind(j *Join) bool {
	for cross := false; ; {
		switch word := p.take(); word {
		case "join", "straight_join":
			return !cross && !j.Natural && j.Kind != PositionalJoin
		case "cross":
			cross = true
		case "natural":
			j.Natural = true
		case "asof":
			j.Asof = true
		case "left":
			j.Kind = LeftJoin
		case "right":
			j.Kind = RightJoin
		case "full":
			j.Kind = FullJoin
		case "positional":
			j.Kind = PositionalJoin
		case "outer":
			if j.Kind == InnerJoin {
				Fail(j.Pos, "expected LEFT, RIGHT or FULL before OUTER")
			}
		case "semi", "anti":
			if j.Kind != InnerJoin && j.Kind != LeftJoin {
				Fail(j.Pos, "only left semi and anti joins are supported")
			}
			j.Kind = SemiJoin
			if word == "anti" {
				j.Kind = AntiJoin
			}
		}
	}
}

func (p *parser) lateralView(left Source) Source {
	j := &Join{Span: Span{Pos: p.tok.pos}, Left: left}
	p.acceptAll("lateral", "view")
	if p.accept("outer") {
		j.Kind = LeftJoin
	}
	call := p.call(p.tok.pos, p.path())
	view := &Aliased{Span: call.Span, Source: &TableCall{Span: call.Span, Call: call, View: true}}
	if p.atTableAlias() {
		view.Name = p.ident()
	}
	for ok := p.accept("as") || p.atTableAlias(); ok; ok = p.accept(",") {
		view.Columns = append(view.Columns, p.ident())
	}
	j.Right, j.End = view, p.lastEnd()
	return j
}

// source reads one source with its alias and whatever else modifies it.
func (p *parser) source() Source {
	p.enter()
	var s Source
	if p.PrefixAliases && p.peek(1) == ":" {
		name := p.aliasName()
		p.next()
		s = p.bareSource()
		s = &Aliased{Span: s.Range(), Source: s, Name: name}
	} else {
		s = p.bareSource()
	}
	s = p.suffixes(s)
	p.depth--
	return s
}

func (p *parser) bareSource() Source {
	pos := p.tok.pos
	lateral := p.accept("lateral")
	switch {
	case p.word == "(":
		return p.parenSource(lateral)
	case p.word == "values" && p.atQuery(0):
		values := p.values()
		return &Derived{Span: values.Span, Query: &Query{Span: values.Span, Body: values}}
	case p.acceptAll("table", "("):
		s := p.source()
		p.expect(")")
		return s
	case p.word == "only" && p.startsOperand(1):
		p.next()
		return vary(p.source(), "ONLY")
	case p.word == "stream" && p.Streams && (p.peek(1) == "(" || p.peek(2) == "."):
		p.next()
		return vary(p.source(), "STREAM")
	case p.acceptAll("rows", "from"):
		p.skipParens()
		p.acceptAll("with", "ordinality")
		return &Unmodelled{Span: p.since(pos), What: "ROWS FROM"}
	case p.word == "unpivot" && p.peek(2) == ".":
		p.next()
		p.expr()
		return &Unmodelled{Span: p.since(pos), What: "UNPIVOT of an object"}
	case p.tok.kind == tokString, p.tok.kind == tokParam:
		return p.external()
	case neverName(p.word) || p.startsClause():
		p.expected("a table")
	}
	return p.table()
}

func (p *parser) parenSource(lateral bool) Source {
	pos := p.tok.pos
	if p.atQuery(1) {
		q := p.parenQuery()
		return &Derived{Span: p.since(pos), Query: q, Lateral: lateral}
	}
	p.next()
	s := p.source()
	if d, ok := s.(*Derived); ok {
		d.Lateral = d.Lateral || lateral
		if p.continuesQuery() {
			d.Query = p.continueQuery(d.Query)
		}
	}
	s = p.fromRest(s)
	p.expect(")")
	return s
}

// external reads a file, a stage or a table named by a variable.
func (p *parser) external() Source {
	pos := p.tok.pos
	// Elsewhere a string or a variable may name any table.
	file := p.FileTables && strings.ContainsAny(p.raw(), "./") || strings.HasPrefix(strings.TrimPrefix(p.raw(), "'"), "@")
	for p.next(); p.touching() && p.word != ")" && p.word != "," && p.word != ";" && p.word != "("; {
		p.next()
	}
	if p.word == "(" {
		p.skipParens()
	}
	return &Unmodelled{Span: p.since(pos), What: "a file or a table named by a value", File: file}
}

// table reads a table's name or a function call.
func (p *parser) table() Source {
	pos := p.tok.pos
	name := p.tableName()
	if p.word == "!" && p.touching() {
		p.next()
		name = append(name, p.ident())
	}
	if p.word != "(" {
		t := &Table{Name: name}
		if p.touching() && p.tok.kind == tokParam {
			p.next()
			t.Variant = "time travel"
		}
		if p.accept("*") && p.DottedBackticks {
			name[len(name)-1].Text += "*"
		}
		t.Span = p.since(pos)
		return t
	}
	switch what := strings.ToUpper(name[len(name)-1].Text); what {
	case "JSON_TABLE", "XMLTABLE", "SEMANTIC_VIEW", "GRAPH_TABLE":
		p.skipParens()
		return &Unmodelled{Span: p.since(pos), What: what}
	}
	call := &TableCall{Call: p.call(pos, name)}
	call.Ordinality = p.acceptAll("with", "ordinality")
	call.Span = p.since(pos)
	return call
}

func (p *parser) tableName() []Ident {
	mark := p.idents.mark()
	for {
		if p.DottedBackticks {
			p.dottedParts()
		} else {
			p.idents.push(p.ident())
		}
		if !p.accept(".") {
			return p.idents.since(mark)
		}
		if p.word == "*" && p.DottedBackticks {
			p.idents.push(Ident{Pos: p.tok.pos})
			return p.idents.since(mark)
		}
		if p.word == "." { // database..table
			p.idents.push(Ident{Pos: p.tok.pos})
			p.next()
		}
	}
}

// dottedParts reads `a.b` or my-project-1.b, which hold several parts of a name.
func (p *parser) dottedParts() {
	id := p.ident()
	if !id.Quoted {
		for p.touching() && (p.word == "-" || p.tok.kind == tokNumber || p.tok.kind == tokWord) {
			p.next()
		}
		id.Text = p.src[id.Pos:p.lastEnd()]
	}
	for part := range strings.SplitSeq(id.Text, ".") {
		if id.Text = part; part == "" && p.tok.kind == tokQuoted {
			id = p.ident()
		}
		p.idents.push(id)
	}
}
