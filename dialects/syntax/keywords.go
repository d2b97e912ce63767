package syntax

// Few words are reserved on every engine, so most keywords are recognised by
// what follows them, and are names otherwise.

// startsClause reports whether a clause of the enclosing query starts here.
func (p *parser) startsClause() bool {
	switch p.word {
	case "from", "where", "having", "union", "intersect", "except", "into":
		return true
	case "group":
		return p.peek(1) == "by" || p.peek(1) == "and"
	case "order", "cluster", "distribute", "sort", "connect":
		return p.peek(1) == "by"
	case "minus":
		return p.Minus
	case "start":
		return p.peek(1) == "with"
	case "window":
		return p.peek(2) == "as" && isName(p.ahead(1))
	case "fetch":
		return p.peek(1) == "first" || p.peek(1) == "next" || p.ahead(1).kind == tokNumber
	case "limit", "offset", "qualify":
		return p.startsOperand(1)
	case "for":
		return true
	case "lock":
		return p.peek(1) == "in"
	}
	return false
}

// startsOperand reports whether the token n ahead looks like the start of an
// expression, rather than like what follows a name.
func (p *parser) startsOperand(n int) bool {
	switch t := p.ahead(n); t.kind {
	case tokEnd:
		return false
	case tokSymbol:
		return p.peek(n) == "("
	case tokWord:
		word := p.peek(n)
		return !neverName(word) && !followsOperand(word) || word == "case" || word == "not" || word == "null"
	}
	return true
}

// neverName reports the words that are not read as a bare column name.
func neverName(word string) bool {
	switch word {
	case "select", "from", "where", "having", "union", "intersect", "except", "into",
		"and", "or", "not", "as", "on", "in", "is", "case", "when", "then", "else",
		"join", "using", "with", "distinct", "between", "null":
		return true
	}
	return false
}

func followsOperand(word string) bool {
	switch word {
	case "end", "asc", "desc", "like", "ilike", "group", "order", "limit", "inner", "cross", "full":
		return true
	}
	return false
}

// atAlias reports whether a name that no AS precedes is an alias.
func (p *parser) atAlias() bool {
	if p.tok.kind != tokWord {
		return p.tok.kind == tokQuoted
	}
	return !neverName(p.word) && !p.startsClause() && !p.atPrefixedSetOp()
}

// atTableAlias is atAlias for a source, which more keywords may follow.
func (p *parser) atTableAlias() bool {
	switch p.word {
	case "tablesample", "lateral", "match_condition", "match_recognize":
		return false
	case "pivot", "unpivot", "sample", "at", "before", "changes", "partition", "resample", "watermark",
		"use", "force", "ignore", "version", "timestamp", "system_time", "system_version":
		return !p.atSuffix()
	}
	return p.atAlias() && !p.atJoin()
}
