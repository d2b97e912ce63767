package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	tokEnd tokenKind = iota
	tokWord
	tokSymbol
	tokQuoted // a quoted name
	tokString
	tokNumber
	tokParam // $1, ?, @name
)

// A token holds no pointer, so a list of them costs the collector nothing.
type token struct {
	pos, end int32
	kind     tokenKind
	marked   bool // a /** comment stands right before it
}

// A note is a comment that opens with /**, and the token that follows it.
type note struct {
	Span
	before int
}

type lexer struct {
	*Features
	src    string
	tokens []token
	notes  []note

	executing   bool // within /*! */
	conditional bool // whether the engine runs one of those depends on its version
}

const (
	classSpace = 1 << iota
	classLetter
	classDigit
	classDollar
	classOperator
	classWord = classLetter | classDigit | classDollar
)

var classes = func() (c [256]uint8) {
	for class, members := range map[uint8]string{
		classSpace:    " \t\n\r\f\v",
		classLetter:   "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_",
		classDigit:    "0123456789",
		classDollar:   "$",
		classOperator: "+-*/<>=~!@#%^&|?",
	} {
		for i := range len(members) {
			c[members[i]] = class
		}
	}
	return c
}()

// run splits src[from:] into tokens, the last of which is tokEnd.
func (l *lexer) run(from int) {
	src := l.src
	for i := from; ; {
		for i < len(src) && classes[src[i]] == classSpace {
			i++
		}
		if i >= len(src) {
			if l.executing {
				Fail(int32(len(src)), "a comment that opens with /*! is never closed")
			}
			l.emit(tokEnd, len(src), len(src))
			break
		}
		switch c := src[i]; {
		case classes[c] == classLetter:
			i = l.word(i)
		case c == ',' || c == '(' || c == ')':
			i = l.emit(tokSymbol, i, i+1)
		default:
			i = l.other(i)
		}
	}
	for _, n := range l.notes {
		l.tokens[n.before].marked = true
	}
}

func (l *lexer) emit(kind tokenKind, pos, end int) int {
	l.tokens = append(l.tokens, token{pos: int32(pos), end: int32(end), kind: kind})
	return end
}

func (l *lexer) at(i int) byte {
	if i < len(l.src) {
		return l.src[i]
	}
	return 0
}

func (l *lexer) isQuote(c byte) bool { return c == '\'' || c == '"' && l.DoubleQuotedStrings }

func (l *lexer) word(pos int) int {
	end := l.wordEnd(pos)
	if l.isQuote(l.at(end)) {
		switch prefix := strings.ToLower(l.src[pos:end]); prefix {
		case "e":
			if !l.DoubleQuotedStrings {
				return l.emit(tokString, pos, l.quoteEnd(end, true))
			}
		case "r", "rb", "br":
			if l.RawStrings {
				// Where triple quotes exist, even a raw string does not end at \'.
				return l.emit(tokString, pos, l.quoteEnd(end, l.TripleQuotes))
			}
		case "b", "x", "n":
			return l.emit(tokString, pos, l.quoteEnd(end, l.BackslashEscapes))
		}
	} else if end == pos+1 && l.src[pos]|0x20 == 'u' && l.at(end) == '&' && l.at(end+1) == '\'' && !l.BackslashEscapes {
		return l.emit(tokString, pos, l.quoteEnd(end+1, false))
	}
	return l.emit(tokWord, pos, end)
}

func (l *lexer) wordEnd(i int) int {
	for src := l.src; i < len(src); {
		if classes[src[i]]&classWord != 0 {
			i++
			continue
		}
		if src[i] < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(src[i:])
		if isBlank(r) {
			break
		}
		i += size
	}
	return i
}

// isBlank reports the invisible characters that editors and pasting leave in SQL.
func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// checkBlank fails unless the engine takes such a character for white space.
func (l *lexer) checkBlank(r rune, pos int) {
	const mark, ogham = '\uFEFF', '\u1680'
	switch {
	case l.WideSpaces && unicode.Is(unicode.Zs, r) && r != ogham, l.ZeroWidthSpaces && (r == mark || r == '\u200B'):
	case r == mark && l.mayStartFile(): // an engine that minds it rejects the whole statement
	case r == mark:
		Fail(int32(pos), "the engine may reject this byte order mark; save the file as UTF-8 without one")
	default:
		Fail(int32(pos), "the engine may reject the invisible character %U; put a plain space in its place", r)
	}
}

// mayStartFile reports whether a file's text may come next: dbt puts it in or after a CTE's brackets.
func (l *lexer) mayStartFile() bool {
	if len(l.tokens) == 0 {
		return true
	}
	last := l.tokens[len(l.tokens)-1]
	return last.kind == tokSymbol && (l.src[last.pos] == '(' || l.src[last.pos] == ')')
}

func (l *lexer) other(i int) int {
	c, next := l.src[i], l.at(i+1)
	switch {
	case l.isQuote(c):
		return l.emit(tokString, i, l.quoteEnd(i, l.BackslashEscapes))
	case c == '"', c == '`' && l.BacktickNames:
		return l.emit(tokQuoted, i, l.quoteEnd(i, l.DottedBackticks))
	case classes[c] == classDigit && i > 0 && l.src[i-1] == '.' && (l.DigitNames || l.DottedBackticks):
		return l.word(i) // t.1st
	case classes[c] == classDigit, c == '.' && classes[next] == classDigit && !l.followsName(i):
		return l.number(i)
	case c == '-' && next == '-' && (!l.SpacedDashComments || l.at(i+2) <= ' '),
		c == '#' && l.HashComments, c == '/' && next == '/' && l.SlashComments:
		return l.lineEnd(i)
	case c == '/' && next == '*':
		return l.blockComment(i)
	case c == '*' && next == '/' && l.executing:
		l.executing = false
		return i + 2
	case c == '$':
		return l.dollar(i)
	case c >= utf8.RuneSelf:
		if r, size := utf8.DecodeRuneInString(l.src[i:]); isBlank(r) {
			l.checkBlank(r, i)
			return i + size
		}
		return l.word(i)
	case c == '@' && !l.CustomOperators:
		end := i + 1
		if next == '@' {
			end++
		}
		return l.emit(tokParam, i, l.wordEnd(end))
	case classes[c] == classOperator && l.CustomOperators:
		return l.emit(tokSymbol, i, l.operatorEnd(i))
	}
	return l.emit(tokSymbol, i, l.symbolEnd(i))
}

func (l *lexer) followsName(i int) bool {
	if len(l.tokens) == 0 {
		return false
	}
	last := l.tokens[len(l.tokens)-1]
	return (l.DigitNames || l.DottedBackticks) && int(last.end) == i && (last.kind == tokWord || last.kind == tokQuoted)
}

// quoteEnd returns the offset past the quoted text that opens at pos.
func (l *lexer) quoteEnd(pos int, escapes bool) int {
	src, quote := l.src, l.src[pos]
	closer := src[pos : pos+1]
	if l.TripleQuotes && quote != '`' && l.at(pos+1) == quote && l.at(pos+2) == quote {
		closer = src[pos : pos+3]
	}
	doubles := !l.NoDoubledQuotes || quote == '`' && !escapes
	for i := pos + len(closer); i < len(src); i++ {
		switch c := src[i]; {
		case c == '\\' && escapes:
			i++
		case c != quote:
		case doubles && l.at(i+1) == quote:
			i++
		case strings.HasPrefix(src[i:], closer):
			return i + len(closer)
		}
	}
	Fail(int32(pos), "the %s opened here is never closed", closer)
	return 0
}

func (l *lexer) digits(i int) int {
	for classes[l.at(i)] == classDigit || l.at(i) == '_' && !l.DigitNames && classes[l.at(i+1)] == classDigit {
		i++
	}
	return i
}

func (l *lexer) number(pos int) int {
	if radix := l.at(pos+1) | 0x20; l.src[pos] == '0' && (radix == 'x' || (radix == 'b' || radix == 'o') && classes[l.at(pos+2)] == classDigit) {
		return l.emit(tokNumber, pos, l.wordEnd(pos))
	}
	i := l.digits(pos)
	whole := i
	if l.at(i) == '.' {
		i = l.digits(i + 1)
	}
	if l.at(i)|0x20 == 'e' {
		exponent := i + 1
		if l.at(exponent) == '+' || l.at(exponent) == '-' {
			exponent++
		}
		if classes[l.at(exponent)] == classDigit {
			i = l.digits(exponent)
		}
	}
	if end := l.wordEnd(i); end > i {
		switch strings.ToLower(l.src[i:end]) {
		case "l", "s", "y", "d", "f", "bd":
			if l.NumberSuffixes {
				return l.emit(tokNumber, pos, end)
			}
		}
		if l.DigitNames && whole > pos && l.at(whole) != '.' {
			return l.emit(tokWord, pos, l.wordEnd(pos))
		}
	}
	return l.emit(tokNumber, pos, i)
}

func (l *lexer) dollar(pos int) int {
	tagEnd := pos + 1
	for l.DollarTags && classes[l.at(tagEnd)]&(classLetter|classDigit) != 0 {
		tagEnd++
	}
	if !l.DollarStrings || l.at(tagEnd) != '$' {
		return l.emit(tokParam, pos, l.wordEnd(pos))
	}
	tag := l.src[pos : tagEnd+1]
	length := strings.Index(l.src[tagEnd+1:], tag)
	if length < 0 {
		Fail(int32(pos), "the %s opened here is never closed", tag)
	}
	return l.emit(tokString, pos, tagEnd+1+length+len(tag))
}

// operatorEnd follows PostgreSQL: the longest run, which stops at a comment and
// ends in + or - only if it holds a character that no standard operator has.
func (l *lexer) operatorEnd(pos int) int {
	const longest = 63
	end := pos + 1
	for end-pos < longest && classes[l.at(end)] == classOperator &&
		!strings.HasPrefix(l.src[end:], "--") && !strings.HasPrefix(l.src[end:], "/*") {
		end++
	}
	if end > pos+1 && !strings.ContainsAny(l.src[pos:end], "~!@#%^&|?") {
		for end > pos+1 && (l.src[end-1] == '+' || l.src[end-1] == '-') {
			end--
		}
	}
	return end
}

func (l *lexer) symbolEnd(pos int) int {
	rest := l.src[pos:]
	if len(rest) >= 3 {
		switch rest[:3] {
		case "<=>", "->>", ">>>", "?::":
			return pos + 3
		}
	}
	if len(rest) >= 2 {
		switch rest[:2] {
		case "::", ":=", "<=", ">=", "<>", "!=", "==", "=>", "->", "||", "&&", "<<", ">>", "|>", "**":
			return pos + 2
		}
	}
	return pos + 1
}
