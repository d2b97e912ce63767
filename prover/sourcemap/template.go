package sourcemap

import "strings"

// piece is the literal text of a template that lies on one line between two tags, trimmed.
type piece struct {
	start, end int
	// loop holds the pieces of the outermost for block around it, as [first, last+1). It is nil
	// outside any.
	loop *[2]int
}

// template is a Jinja file split into what it writes as it stands and what it computes.
type template struct {
	pieces []piece
	prints []int // where each {{ ... }} that may write something starts
}

func parseTemplate(text string) template {
	var (
		t     template
		loop  *[2]int
		depth int
	)
	for at := 0; at < len(text); {
		open, end := nextTag(text, at)
		t.addLines(text, at, open, loop)
		at = end
		if open == len(text) {
			break
		}
		switch kind, word := text[open+1], firstWord(strings.TrimLeft(text[open+2:end], "-+ \t\r\n")); {
		case kind == '{' && word != "config":
			t.prints = append(t.prints, open)
		case kind == '%' && word == "for":
			if depth++; depth == 1 {
				loop = &[2]int{len(t.pieces), len(t.pieces)}
			}
		case kind == '%' && word == "endfor" && depth > 0:
			if depth--; depth == 0 {
				loop[1], loop = len(t.pieces), nil
			}
		}
	}
	return t
}

// nextTag finds the first tag or comment at or after from. With none, both results are len(text).
func nextTag(text string, from int) (open, end int) {
	for {
		i := strings.IndexByte(text[from:], '{')
		if open = from + i; i < 0 || open+1 == len(text) {
			return len(text), len(text)
		}
		from = open + 1
		if kind := strings.IndexByte("{%#", text[from]); kind >= 0 {
			length := strings.Index(text[open+2:], [...]string{"}}", "%}", "#}"}[kind])
			if length < 0 {
				return open, len(text)
			}
			return open, open + length + 4
		}
	}
}

func (t *template) addLines(text string, from, to int, loop *[2]int) {
	for line := range strings.Lines(text[from:to]) {
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			start := from + strings.IndexByte(line, trimmed[0])
			t.pieces = append(t.pieces, piece{start, start + len(trimmed), loop})
		}
		from += len(line)
	}
}

// firstWord is the run of word characters that starts text, or else its first byte.
func firstWord(text string) string {
	n := 0
	for n < len(text) && isWord(text[n]) {
		n++
	}
	return text[:min(max(n, 1), len(text))]
}

func isWord(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c >= 0x80
}
