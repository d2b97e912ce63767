package jinja

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt/adapter"
	"github.com/dbtprove/dbtprove/dbt/internal/sqlscan"
)

// clauseWords end a WHERE clause.
var clauseWords = []string{
	"select", "group", "having", "qualify", "window", "order", "limit", "offset", "fetch",
	"union", "intersect", "except", "minus", "using", "connect", "start", "cluster", "distribute", "sort", "for", "into", ";",
}

// beforeOperand lists what only an expression can follow.
var beforeOperand = []string{"(", ",", "=", "<", ">", "+", "-", "*", "/", "where", "and", "or", "not", "between", "in", "interval", "like"}

// script is SQL with its tokens.
type script struct {
	sql    string
	tokens []sqlscan.Token
}

// cover returns one query that can give the rows of each alternative, whatever its
// holes hold. WHERE conditions that differ or have holes become Unknown, which keeps
// any rows at all; everything else must agree. That rests on one assumption: a value
// printed where SQL expects an operand is an expression.
func cover(alternatives []string, lexing adapter.Lexing) (string, bool) {
	if len(alternatives) == 1 && !hasHole(alternatives[0]) {
		return alternatives[0], true
	}
	scripts := make([]script, len(alternatives))
	for i, sql := range alternatives {
		sql = anonymous(sql)
		tokens, closed := sqlscan.Scan(sql, lexing)
		if !closed {
			return "", false
		}
		scripts[i] = script{sql, sqlscan.Code(tokens)}
	}

	var out strings.Builder
	first, done := &scripts[0], 0
	for len(first.tokens) > 0 {
		if agreed(scripts, 1) == 0 {
			return "", false
		}
		if first.tokens[0].Is("where") {
			kept, differ, ok := compareConditions(scripts)
			if ok && differ {
				condition := first.condition()
				start, end := condition[kept].Start, condition[len(condition)-1].End
				// Line breaks stay, so that lines keep their numbers.
				out.WriteString(first.sql[done:start] + " " + Unknown + strings.Repeat("\n", strings.Count(first.sql[start:end], "\n")) + " ")
				done = end
				for i := range scripts {
					scripts[i].tokens = scripts[i].tokens[len(scripts[i].condition()):]
				}
			}
		}
		for i := range scripts {
			scripts[i].tokens = scripts[i].tokens[1:]
		}
	}
	out.WriteString(first.sql[done:])
	// A hole in a comment may hold a line break, and so code.
	inComment := func(s script) bool { return len(s.tokens) > 0 || s.hasHoleInComment(lexing) }
	return out.String(), !slices.ContainsFunc(scripts, inComment)
}

func (s script) hasHoleInComment(lexing adapter.Lexing) bool {
	if !hasHole(s.sql) {
		return false
	}
	tokens, _ := sqlscan.Scan(s.sql, lexing)
	return slices.ContainsFunc(tokens, func(t sqlscan.Token) bool { return t.Kind == sqlscan.Comment && t.HasHole() })
}

// agreed counts the leading tokens, up to limit, that are known and the same in all scripts.
func agreed(scripts []script, limit int) int {
	for i, t := range scripts[0].tokens[:limit] {
		for _, s := range scripts {
			if t.HasHole() || i >= len(s.tokens) || s.sql[s.tokens[i].Start:s.tokens[i].End] != scripts[0].sql[t.Start:t.End] {
				return i
			}
		}
	}
	return limit
}

// condition returns the tokens of the clause that the first token opens.
func (s script) condition() []sqlscan.Token {
	depth := s.tokens[0].Depth
	for i, t := range s.tokens[1:] {
		pipe := t.Is("|") && strings.HasPrefix(s.sql[t.End:], ">")
		if t.Depth < depth || t.Depth == depth && (pipe || t.Is(clauseWords...) && !s.tokens[i].Is(".")) {
			return s.tokens[1 : 1+i]
		}
	}
	return s.tokens[1:]
}

// compareConditions looks at the WHERE clause that each script is at. It returns how
// many tokens make the leading conjuncts that all share, whether anything else
// follows, and whether that can be replaced.
func compareConditions(scripts []script) (kept int, differ, ok bool) {
	depth, shared := scripts[0].tokens[0].Depth, scripts[0].condition()
	length := len(shared)
	shared = shared[:agreed(scripts, 1+length)-1]
	conjunction := true
	for _, s := range scripts {
		condition := s.condition()
		if len(condition) == 0 {
			return 0, false, false
		}
		differ = differ || len(condition) != len(shared)
		for i, t := range condition {
			before, operand := s.tokens[i], t.Kind == sqlscan.Word && t.HasHole()
			outerJoin := t.Is(")") && before.Is("+")
			if outerJoin || operand && !before.Is(beforeOperand...) {
				return 0, false, false
			}
			if t.Depth == depth && (operand || t.Is("or", "xor", "between", "case", "|")) { // a hole may hold an OR
				conjunction = false
			}
		}
	}
	for i, t := range shared {
		if conjunction && t.Depth == depth && t.Is("and") && i+1 < length {
			kept = i + 1
		}
	}
	return kept, differ, true
}
