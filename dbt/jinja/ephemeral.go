package jinja

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt/adapter"
	"github.com/dbtprove/dbtprove/dbt/internal/sqlscan"
)

// dbt splices the ephemeral models that a model reads into its SQL after rendering
// it: behind its WITH, or behind a new one.

// inlinedPrefix starts the name of each such CTE.
const inlinedPrefix = "__dbt__cte__"

// extractCTEs undoes that. The CTEs are empty if there are none.
func extractCTEs(compiled string, lexing adapter.Lexing) (rendered, ctes string) {
	if !strings.Contains(compiled, inlinedPrefix) {
		return compiled, ""
	}
	tokens, _ := sqlscan.Scan(compiled, lexing)
	with, next := afterWith(tokens)
	if with < 0 || next == len(tokens) || !strings.HasPrefix(tokens[next].Text, inlinedPrefix) {
		return compiled, ""
	}
	start := tokens[next].Start - 1 // each begins with a space
	for i := next; i < len(tokens); i++ {
		if !tokens[i].Is(")") || tokens[i].Depth > 0 {
			continue
		}
		end := tokens[i].End
		rest, more := strings.CutPrefix(compiled[end:], ", ")
		switch {
		case strings.HasPrefix(rest, " "+inlinedPrefix):
		case more:
			return compiled[:start] + rest, compiled[start:end]
		default:
			return compiled[:tokens[with].Start] + strings.TrimPrefix(rest, " "), compiled[start:end]
		}
	}
	return compiled, ""
}

// insertCTEs splices them in again.
func insertCTEs(rendered, ctes string, lexing adapter.Lexing) string {
	if ctes == "" {
		return rendered
	}
	tokens, _ := sqlscan.Scan(rendered, lexing)
	if with, next := afterWith(tokens); with >= 0 && next < len(tokens) {
		return rendered[:tokens[next].Start] + ctes + ", " + rendered[tokens[next].Start:]
	}
	at := len(rendered) - len(strings.TrimLeft(rendered, " \t\n"))
	return rendered[:at] + "with" + ctes + " " + rendered[at:]
}

// afterWith returns the index of a leading WITH, or -1, and of what follows it and any RECURSIVE.
func afterWith(tokens []sqlscan.Token) (with, next int) {
	with = slices.IndexFunc(tokens, func(t sqlscan.Token) bool { return t.Kind != sqlscan.Comment })
	if with < 0 || !tokens[with].Is("with") {
		return -1, 0
	}
	if next = with + 1; next < len(tokens) && tokens[next].Is("recursive") {
		next++
	}
	return with, next
}
