package syntax

import "strings"

func (l *lexer) lineEnd(i int) int {
	for ; i < len(l.src); i++ {
		switch c := l.src[i]; {
		case c == '\n' && l.ContinuedComments && l.src[i-1] == '\\':
		case c == '\n', c == '\r' && !l.ReturnInComments:
			return i
		}
	}
	return i
}

func (l *lexer) blockComment(pos int) int {
	if l.executing {
		Fail(int32(pos), "a comment within a comment that the engine may run is not supported")
	}
	if rest := l.src[pos+2:]; l.ExecutableComments && (strings.HasPrefix(rest, "!") || strings.HasPrefix(rest, "M!")) {
		return l.executable(pos)
	}
	depth := 1
	for i := pos + 2; i+1 < len(l.src); i++ {
		switch {
		case l.src[i] == '/' && l.src[i+1] == '*' && l.UnclearNesting:
			Fail(int32(i), "it is not known whether the engine nests this comment in the one around it")
		case l.src[i] == '/' && l.src[i+1] == '*' && l.NestedComments:
			depth++
			i++
		case l.src[i] == '*' && l.src[i+1] == '/':
			i++
			if depth--; depth > 0 {
				continue
			}
			if l.src[pos+2] == '*' && i > pos+3 {
				l.notes = append(l.notes, note{Span{int32(pos), int32(i + 1)}, len(l.tokens)})
			}
			return i + 1
		}
	}
	Fail(int32(pos), "the comment opened here is never closed")
	return 0
}

// executable moves past the /*! and version that open a comment, whose text is then read as SQL.
func (l *lexer) executable(pos int) int {
	// MySQL 5.7 and MariaDB both run what is meant for an older version. They differ from there on.
	const oldestServer = "50700"
	start := pos + strings.IndexByte(l.src[pos:], '!') + 1
	end := start
	for classes[l.at(end)] == classDigit {
		end++
	}
	version := l.src[start:end]
	if len(version) < len(oldestServer) {
		version, end = "", start // no version, but a number
	}
	l.executing = true
	l.conditional = l.conditional || l.src[pos+2] == 'M' || len(version) > len(oldestServer) || version >= oldestServer
	return end
}
