// Package sqlscan splits SQL into words, strings and symbols. That is enough to
// find a clause or the target of a statement; it understands nothing more.
package sqlscan

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt/adapter"
)

// Hole marks, within SQL, text that is not known. It counts as part of a word.
const Hole = "\x00"

// Kind tells tokens apart.
type Kind uint8

// The kinds of token.
const (
	Symbol Kind = iota
	Word        // a keyword, name or number
	Quoted      // a name in quotes
	String
	Comment
)

// Token is a piece of SQL other than white space.
type Token struct {
	Kind Kind
	// Text is in lower case, without the quotes of a name or string.
	Text       string
	Start, End int
	// Depth counts the brackets around the token. A bracket is outside itself.
	Depth int
}

// Is reports whether the token is one of those words or symbols.
func (t Token) Is(texts ...string) bool { return t.Kind <= Word && slices.Contains(texts, t.Text) }

// HasHole reports whether part of the token is not known.
func (t Token) HasHole() bool { return strings.Contains(t.Text, Hole) }

type syntax adapter.Lexing

// Scan splits SQL as an engine does. It reports false if a string
// or comment is left open.
func Scan(sql string, lexing adapter.Lexing) (tokens []Token, closed bool) {
	const usualLength = 10 // of a token, with the space around it
	s, depth := syntax(lexing), 0
	tokens = make([]Token, 0, len(sql)/usualLength+1)
	for at := 0; at < len(sql); {
		rest := sql[at:]
		if rest[0] <= ' ' && rest[0] != Hole[0] {
			at++
			continue
		}
		afterE := len(tokens) > 0 && tokens[len(tokens)-1].End == at && tokens[len(tokens)-1].Is("e")
		kind, length, quote := s.next(rest, afterE)
		if length < 0 {
			return tokens, false
		}
		t := Token{kind, strings.ToLower(rest[quote : length-quote]), at, at + length, depth}
		if t.Is("(", "[", "{") {
			depth++
		} else if t.Is(")", "]", "}") {
			depth--
			t.Depth = depth
		}
		tokens, at = append(tokens, t), t.End
	}
	return tokens, true
}

// next measures the token that starts sql, and each of its quotes. The length is
// negative if it does not end.
func (s syntax) next(sql string, afterE bool) (kind Kind, length, quote int) {
	switch c := sql[0]; {
	case strings.HasPrefix(sql, "--") || s.LineComment != "" && strings.HasPrefix(sql, s.LineComment):
		if length = strings.IndexAny(sql, "\r\n"); length < 0 {
			length = len(sql)
		}
		return Comment, length, 0
	case s.ExecutableComments && (strings.HasPrefix(sql, "/*!") || strings.HasPrefix(sql, "/*M!")):
		return Symbol, len("/*"), 0 // what follows is code
	case strings.HasPrefix(sql, "/*"):
		return Comment, s.blockComment(sql), 0
	case c == '\'' || c == '"' || c == '`':
		if kind, quote = Quoted, 1; c == '\'' {
			kind = String
		}
		if s.TripleQuotes && len(sql) >= 3 && sql[1] == c && sql[2] == c {
			kind, quote = String, 3
		}
		escapes := kind == String && afterE || s.BackslashEscapes && (kind == String || c == '"' && !s.DollarQuotes)
		return kind, closing(sql, quote, escapes), quote
	case c == '$' && s.DollarQuotes:
		if tag := 1 + wordLength(sql[1:], false); strings.HasPrefix(sql[tag:], "$") {
			return String, closing(sql, tag+1, false), tag + 1
		}
	}
	if length = wordLength(sql, true); length > 0 {
		return Word, length, 0
	}
	return Symbol, 1, 0
}

func wordLength(sql string, dollars bool) int {
	for i := range len(sql) {
		c := sql[i]
		if letter := c|0x20 >= 'a' && c|0x20 <= 'z'; !letter && (c < '0' || c > '9') && c != '_' && c < 0x80 && c != Hole[0] && (c != '$' || !dollars) {
			return i
		}
	}
	return len(sql)
}

// closing finds the end of what the first bytes of sql open. A doubled quote reads
// as two adjacent tokens, which does no harm.
func closing(sql string, quote int, escapes bool) int {
	for i := quote; i < len(sql); i++ {
		if escapes && sql[i] == '\\' {
			i++
		} else if strings.HasPrefix(sql[i:], sql[:quote]) {
			return i + quote
		}
	}
	return -1
}

func (s syntax) blockComment(sql string) int {
	for i, open := 2, 1; i+1 < len(sql); i++ {
		if pair := sql[i : i+2]; pair == "*/" {
			if open, i = open-1, i+1; open == 0 {
				return i + 1
			}
		} else if pair == "/*" && s.NestedComments {
			open, i = open+1, i+1
		}
	}
	return -1
}

// Code returns the tokens that are not comments, in the same memory.
func Code(tokens []Token) []Token {
	return slices.DeleteFunc(tokens, func(t Token) bool { return t.Kind == Comment })
}
