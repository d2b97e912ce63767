package selection

import (
	"fmt"
	"regexp"
	"strings"
)

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[]") }

// glob compiles a pattern of Python's fnmatch. Go's matchers differ from it in
// negation, escapes, braces, and in what * crosses.
func glob(pattern string) func(string) bool {
	if !isGlob(pattern) {
		return func(s string) bool { return s == pattern }
	}
	if pattern == "*" {
		return func(string) bool { return true }
	}
	var b strings.Builder
	for rest := []rune(pattern); len(rest) > 0; rest = rest[1:] {
		switch end := classEnd(rest); {
		case rest[0] == '*':
			b.WriteString(".*")
		case rest[0] == '?':
			b.WriteString(".")
		case end > 0:
			b.WriteString(class(rest[1:end]))
			rest = rest[end:]
		default:
			b.WriteString(regexp.QuoteMeta(string(rest[0])))
		}
	}
	re, err := regexp.Compile(`(?s)\A` + b.String() + `\z`)
	if err != nil { // too large to be a name
		return func(string) bool { return false }
	}
	return re.MatchString
}

// classEnd returns the index of the ] that closes a class at the start of pattern, or 0.
func classEnd(pattern []rune) int {
	if pattern[0] != '[' {
		return 0
	}
	first := 1
	if len(pattern) > 1 && pattern[1] == '!' {
		first++
	}
	for i := first + 1; i < len(pattern); i++ {
		if pattern[i] == ']' {
			return i
		}
	}
	return 0
}

// class translates the inside of [...]. A range that runs backwards is empty.
func class(members []rune) string {
	open := "["
	if members[0] == '!' {
		open, members = "[^", members[1:]
	}
	ranges := []byte(`\x{10FFFF}`) // keeps the class well formed when it is empty
	for ; len(members) > 0; members = members[1:] {
		low, high := members[0], members[0]
		if len(members) > 2 && members[1] == '-' {
			high, members = members[2], members[2:]
		}
		if low <= high {
			ranges = fmt.Appendf(ranges, `\x{%x}-\x{%x}`, low, high)
		}
	}
	return open + string(ranges) + "]"
}
