package hooks

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/plaintext"
)

// inlineFinder picks out, cheaply, the few models whose own template may write with
// run_query, which makes it a hook in all but name.
type inlineFinder struct{ queries, writes textSearch }

func (f inlineFinder) mayWrite(n *dbt.Node) bool {
	return n.Language != "python" && f.queries.finds(n) && f.writes.finds(n)
}

func runsQuery(text string) bool {
	return containsAny(text, "run_query", "statement(", "truncate_relation")
}

func hasWrite(text string) bool {
	text = strings.ToLower(text)
	if !containsAny(text, "delete", "insert", "merge", "truncate", "update", "table") {
		return false
	}
	text = plaintext.OneLine(text)
	return strings.Contains(text, "update ") && strings.Contains(text, " set ") || containsAny(text, "delete from", "insert into",
		"insert overwrite", "merge into", "truncate ", "alter table", "drop table", "replace table", "truncate_relation")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// textSearch tests the text of a node and of the project's macros that it depends on.
type textSearch struct {
	m      *dbt.Manifest
	test   func(text string) bool
	passes map[string]bool // by macro id, for its own text
}

func newTextSearch(m *dbt.Manifest, test func(string) bool) textSearch {
	return textSearch{m, test, map[string]bool{}}
}

func (s textSearch) finds(n *dbt.Node) bool {
	seen := map[string]bool{}
	var search func(id string) bool
	search = func(id string) bool {
		if seen[id] || strings.HasPrefix(id, "macro.dbt.") {
			return false
		}
		seen[id] = true
		macro := s.m.Macro(id)
		if _, tested := s.passes[id]; !tested && macro != nil {
			s.passes[id] = s.test(macro.SQL)
		}
		return macro != nil && (s.passes[id] || slices.ContainsFunc(macro.DependsOn.Macros, search))
	}
	return s.test(n.RawCode) || slices.ContainsFunc(n.DependsOn.Macros, search)
}
