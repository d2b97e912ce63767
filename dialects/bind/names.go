package bind

import (
	"strings"
	"unicode/utf8"

	"github.com/dbtprove/dbtprove/dialects/syntax"
)

// Case is how an engine treats the letters of a name.
type Case uint8

// The treatments. Only AnyLower touches letters outside ASCII.
const (
	Exact Case = iota
	Lower
	Upper
	AnyLower
)

// Names is how an engine decides that two names are one.
type Names struct {
	Unquoted, Quoted Case
	// ExactRelations is set if the names of tables and schemas keep their case whatever the above.
	ExactRelations bool
	// Longest is the length in bytes at which a name is cut, or 0.
	Longest int
}

// Fold returns the one spelling of all that mean the same as a name.
func (n *Names) Fold(name syntax.Ident) string {
	text, rule := name.Text, n.Unquoted
	if name.Quoted {
		rule = n.Quoted
	}
	switch rule {
	case Lower:
		text = shiftASCII(text, 'A', 'a')
	case Upper:
		text = shiftASCII(text, 'a', 'A')
	case AnyLower:
		text = strings.ToLower(text)
	}
	if n.Longest > 0 && len(text) > n.Longest {
		end := n.Longest
		for end > 0 && !utf8.RuneStart(text[end]) {
			end--
		}
		text = text[:end]
	}
	return text
}

// FoldRelation folds each part of a relation's name.
func (n *Names) FoldRelation(name []syntax.Ident) []string {
	parts := make([]string, len(name))
	for i, part := range name {
		if parts[i] = part.Text; !n.ExactRelations {
			parts[i] = n.Fold(part)
		}
	}
	return parts
}

// shiftASCII moves the letters of the alphabet that starts at from to the one that starts at to.
func shiftASCII(text string, from, to byte) string {
	for first := range len(text) {
		if text[first]-from >= 26 {
			continue
		}
		var shifted strings.Builder
		shifted.Grow(len(text))
		shifted.WriteString(text[:first])
		for _, c := range []byte(text[first:]) {
			if c-from < 26 {
				c += to - from
			}
			shifted.WriteByte(c)
		}
		return shifted.String()
	}
	return text
}
