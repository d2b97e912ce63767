// Package syntax reads the queries of every supported dialect into one tree.
//
// There is one grammar, steered by a table of [Features]. The parser never
// backtracks, so its time is linear in the text.
package syntax

import (
	"slices"
	"strconv"
	"strings"
)

const (
	// MaxDepth is how deeply expressions, queries and sources may nest. A run of
	// operators, joins or set operators does not count as nesting.
	MaxDepth = 1000
	// MaxSize is the longest SQL, in bytes.
	MaxSize = 64 << 20
)

// Parse reads one query. Its error is an *[Error].
func Parse(sql string, features *Features) (statement *Statement, err error) {
	defer Catch(&err)
	p := newParser(sql, features)
	p.readMarkers()
	for p.accept(";") {
	}
	functions, settings := p.preamble()
	query := p.query()
	if settings {
		query.Unmodelled = "WITH SESSION"
	} else if p.conditional {
		query.Unmodelled = "a comment that only some versions of the engine run"
	}
	for p.accept(";") {
	}
	p.expectEnd()
	return &Statement{Query: query, Functions: functions, Markers: p.finishMarkers(), arena: p.arena}, nil
}

// Markers finds the markers of text that need not parse, up to its first lexical error.
func Markers(sql string, features *Features) []*Marker {
	sql = sql[:min(len(sql), MaxSize)]
	p := &parser{lower: lowerASCII(sql), lexer: lexer{Features: features, src: sql}, arena: new(arena)}
	func() {
		defer Catch(new(error))
		p.run(0)
	}()
	p.readMarkers()
	return p.markers
}

// ParseName reads a dotted name, such as a relation's. Its error is an *[Error].
func ParseName(text string, features *Features) (name []Ident, err error) {
	defer Catch(&err)
	p := newParser(text, features)
	defer p.release()
	name = slices.Clone(p.tableName())
	p.expectEnd()
	return name, nil
}

type parser struct {
	lexer
	*arena
	lower string // src in lower case, byte for byte

	index int
	tok   token
	word  string // the current keyword or symbol in lower case, else ""
	depth int

	markers []*Marker // one for each of notes
	block   *Select   // the innermost query block
}

func newParser(sql string, features *Features) *parser {
	if len(sql) > MaxSize {
		Fail(0, "the SQL is longer than the limit of %d MiB", MaxSize>>20)
	}
	p := &parser{lower: lowerASCII(sql), arena: arenas.Get().(*arena)}
	p.lexer = lexer{Features: features, src: sql, tokens: p.buffer[:0]}
	p.run(0)
	p.buffer = p.tokens
	p.seek(0)
	return p
}

func (p *parser) seek(index int) {
	p.index, p.tok = index, p.tokens[index]
	p.word = p.wordOf(p.tok)
}

func (p *parser) wordOf(t token) string {
	if t.kind == tokWord || t.kind == tokSymbol {
		return p.lower[t.pos:t.end]
	}
	return ""
}

func (p *parser) next() {
	if p.tok.kind != tokEnd {
		p.seek(p.index + 1)
	}
}

// take returns the current keyword and moves past it.
func (p *parser) take() string {
	word := p.word
	p.next()
	return word
}

func (p *parser) ahead(n int) token { return p.tokens[min(p.index+n, len(p.tokens)-1)] }

func (p *parser) peek(n int) string { return p.wordOf(p.ahead(n)) }

func (p *parser) raw() string { return p.src[p.tok.pos:p.tok.end] }

func (p *parser) accept(word string) bool {
	if p.word != word {
		return false
	}
	p.next()
	return true
}

// acceptAll moves past the words only if all of them follow.
func (p *parser) acceptAll(first string, rest ...string) bool {
	if p.word != first {
		return false
	}
	for i, word := range rest {
		if p.peek(i+1) != word {
			return false
		}
	}
	p.seek(p.index + 1 + len(rest))
	return true
}

func (p *parser) acceptAny(words ...string) bool {
	return slices.Contains(words, p.word) && p.accept(p.word)
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		p.expected(strconv.Quote(strings.ToUpper(word)))
	}
}

func (p *parser) expectEnd() {
	if p.tok.kind != tokEnd {
		p.expected("the end of the query")
	}
}

func (p *parser) expected(what string) {
	const longest = 40
	if p.tok.kind == tokEnd {
		Fail(p.lastEnd(), "expected %s, but the SQL ends", what)
	}
	Fail(p.tok.pos, "expected %s, found %.*q", what, longest, p.raw())
}

func (p *parser) lastEnd() int32 {
	if p.index == 0 {
		return 0
	}
	return p.tokens[p.index-1].end
}

// since is the span from pos to the end of the last token read.
func (p *parser) since(pos int32) Span { return Span{pos, p.lastEnd()} }

// touching reports whether no space precedes the current token.
func (p *parser) touching() bool { return p.tok.kind != tokEnd && p.tok.pos == p.lastEnd() }

func (p *parser) enter() {
	if p.depth++; p.depth > MaxDepth {
		Fail(p.tok.pos, "the SQL nests deeper than the limit of %d levels", MaxDepth)
	}
}

// skipParens passes over options that have no bearing on the tree.
func (p *parser) skipParens() {
	p.expect("(")
	p.skipToClose()
}

// skipToClose moves past the parenthesis that closes the one now open.
func (p *parser) skipToClose() {
	for depth := 1; depth > 0; p.next() {
		switch {
		case p.word == "(":
			depth++
		case p.word == ")":
			depth--
		case p.tok.kind == tokEnd:
			p.expected(`")"`)
		}
	}
}

// more moves past a comma and reports whether another entry of the list follows.
func (p *parser) more() bool {
	return p.accept(",") && (!p.TrailingCommas || !p.endsList())
}

func (p *parser) endsList() bool {
	switch p.word {
	case ")", "]", "}", ";", "|>", "using":
		return true
	}
	return p.tok.kind == tokEnd || p.startsClause()
}

func isName(t token) bool { return t.kind == tokWord || t.kind == tokQuoted }

// ident reads a name, reserved or not.
func (p *parser) ident() Ident {
	id := Ident{Text: p.raw(), Pos: p.tok.pos}
	if p.tok.kind == tokQuoted {
		id.Text, id.Quoted = undouble(id.Text[1:len(id.Text)-1], id.Text[:1]), true
		if p.DottedBackticks && strings.Contains(id.Text, `\`) {
			Fail(id.Pos, "escapes in names are not supported")
		}
	} else if p.tok.kind != tokWord {
		p.expected("a name")
	}
	p.next()
	return id
}

// identList reads (a, b).
func (p *parser) identList() []Ident {
	p.expect("(")
	mark := p.idents.mark()
	for ok := true; ok; ok = p.more() {
		p.idents.push(p.aliasName())
	}
	p.expect(")")
	return p.idents.since(mark)
}

// aliasName reads a name where a string may stand for one.
func (p *parser) aliasName() Ident {
	if p.tok.kind != tokString {
		return p.ident()
	}
	text, kind := p.stringValue(p.raw())
	if kind != String {
		p.expected("a name")
	}
	id := Ident{Text: text, Pos: p.tok.pos, Quoted: true}
	p.next()
	return id
}

// path reads a.b.c, and stops before a dot that no name follows.
func (p *parser) path() []Ident {
	mark := p.idents.mark()
	p.idents.push(p.ident())
	for p.word == "." && isName(p.ahead(1)) {
		p.next()
		p.idents.push(p.ident())
	}
	return p.nameSince(mark)
}

// nameSince ends the parts of a dotted name, each of which nests in the one before.
func (p *parser) nameSince(mark int) []Ident {
	if p.idents.mark()-mark > MaxDepth {
		Fail(p.lastEnd(), "the name has more than the limit of %d parts", MaxDepth)
	}
	return p.idents.since(mark)
}

func (p *parser) name() *Name {
	pos := p.tok.pos
	parts := p.path()
	return p.names.New(Name{p.since(pos), parts})
}
