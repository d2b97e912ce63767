package hooks

import (
	"slices"

	"github.com/dbtprove/dbtprove/dbt/adapter"
	"github.com/dbtprove/dbtprove/dbt/internal/sqlscan"
)

// reach is what a statement may change.
type reach uint8

const (
	// unreadable is SQL that is not seen or not understood.
	unreadable reach = iota
	// anyRows is a write to a target chosen at run time.
	anyRows
	// targets is a write to the named relations only.
	targets
	// meaning is a change to what SQL means: a setting, or a built-in function.
	meaning
)

// effect is what one statement may do. Harmless statements have none.
type effect struct {
	reach   reach
	targets []name
	clause  string
}

type engine struct {
	adapter.Statements
	lexing  adapter.Lexing
	builtIn func(function string) bool
}

// statement is the tokens of a statement, or of its rest.
type statement []sqlscan.Token

func (s statement) startsWith(words ...string) bool { return len(s) > 0 && s[0].Is(words...) }

func (s statement) has(words ...string) bool {
	return slices.ContainsFunc(s, func(t sqlscan.Token) bool { return t.Is(words...) })
}

func (s statement) rest() statement { return s[min(1, len(s)):] }

// skip drops any leading run of those words.
func (s statement) skip(words ...string) statement {
	for s.startsWith(words...) {
		s = s[1:]
	}
	return s
}

// effects judges each statement of a script. A hole is taken to be a name or a
// value: it neither ends a statement nor a string.
func (g engine) effects(script string) (found []effect) {
	all, closed := sqlscan.Scan(script, g.lexing)
	if !closed {
		return []effect{{clause: "leaves a string or comment open"}}
	}
	for rest := statement(sqlscan.Code(all)); len(rest) > 0; rest = rest.rest() {
		end := slices.IndexFunc(rest, func(t sqlscan.Token) bool { return t.Is(";") })
		if end < 0 {
			end = len(rest)
		}
		if e := g.effect(rest[:end].skip("(")); e != nil {
			found = append(found, *e)
		}
		rest = rest[end:]
	}
	return found
}

// harmless lists the statements that change no rows, whatever follows their first word.
var harmless = []string{
	"grant", "revoke", "comment", "analyze", "analyse", "vacuum", "optimize", "reindex", "cluster", "checkpoint", "force",
	"unload", "export", "put", "get", "remove", "rm", "list", "ls", "show", "describe", "desc", "summarize",
	"commit", "end", "start", "savepoint", "release", "lock", "notify", "use", "install", "attach", "cache", "uncache",
}

func (g engine) effect(s statement) *effect {
	switch {
	case len(s) == 0 || s.startsWith("declare") && !s.has("begin", "cursor", "resultset"):
		return nil
	case s[0].HasHole():
		return &effect{clause: "runs SQL that is chosen at run time"}
	case s.startsWith("begin"): // a transaction, or a block and its first statement
		if s = s.rest(); s.startsWith("transaction", "work", "isolation", "read", "name") {
			return nil
		}
		return g.effect(s)
	case s.startsWith("load") && !s.rest().startsWith("data"): // a DuckDB extension
		return nil
	case s.startsWith(harmless...):
		return nil
	case s.startsWith("set", "reset", "unset", "pragma"):
		if g.setsVariable(s.rest()) {
			return nil
		}
		return setting(s.rest())
	case s.startsWith("create"):
		return g.create(s)
	case s.startsWith("alter"):
		return alter(s)
	case s.startsWith("drop"):
		return drop(s)
	case s.startsWith("copy") && exports(s):
		return g.writes(s[2:], s[0].Text) // its query may still write
	case s.startsWith("copy", "refresh", "load", "replace"):
		modifiers := []string{"materialized", "view", "concurrently", "table", "data", "overwrite"}
		if s.has("into") {
			return g.writes(s, s[0].Text)
		}
		return write(s[0].Text, s.rest().skip(modifiers...))
	case s.startsWith("select", "with", "values", "from", "explain", "insert", "update", "delete", "merge", "truncate"):
		return g.writes(s, s[0].Text)
	}
	return &effect{clause: "runs `" + s[0].Text + "`, which may write to any table"}
}

// exports reports whether a COPY writes to a file or a stage.
func exports(s statement) bool {
	if into := s.rest(); into.startsWith("into") {
		return into.rest().startsWith("@") || len(into) > 1 && into[1].Kind == sqlscan.String
	}
	at := slices.IndexFunc(s, func(t sqlscan.Token) bool { return t.Depth == s[0].Depth && t.Is("to", "from") })
	return at > 1 && s[at].Is("to")
}
