package hooks

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dbtprove/dbtprove/dbt"
)

// inlineFinder picks out, cheaply, the few models whose own template may write with
// run_query, which makes it a hook in all but name.
type inlineFinder struct {
	m               *dbt.Manifest
	queries, writes map[string]bool // by macro id
}

var writePhrase = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(delete\s+from|insert\s+(into|overwrite)|merge\s+into|truncate\s|(alter|drop|replace)\s+table|update\s+(\{\{|["'%]|\S+\s+set\s)|truncate_relation)`)
})

func (f *inlineFinder) mayWrite(n *dbt.Node) bool {
	if n.Language == "python" {
		return false
	}
	queries := func(text string) bool {
		return strings.Contains(text, "run_query") || strings.Contains(text, "statement(") || strings.Contains(text, "truncate_relation")
	}
	if !queries(n.RawCode) && !f.anyMacro(n.DependsOn.Macros, f.queries, queries) {
		return false
	}
	writes := func(text string) bool { return writePhrase().MatchString(strings.ToLower(text)) }
	return writes(n.RawCode) || f.anyMacro(n.DependsOn.Macros, f.writes, writes)
}

// anyMacro reports whether the text of one of the project's macros among ids passes the
// test, or that of one that they depend on.
func (f *inlineFinder) anyMacro(ids []string, known map[string]bool, test func(string) bool) bool {
	return slices.ContainsFunc(ids, func(id string) bool {
		passes, seen := known[id]
		if !seen {
			passes = f.search(id, test, map[string]bool{})
			known[id] = passes
		}
		return passes
	})
}

func (f *inlineFinder) search(id string, test func(string) bool, seen map[string]bool) bool {
	if seen[id] || strings.HasPrefix(id, "macro.dbt.") {
		return false
	}
	seen[id] = true
	macro := f.m.Macro(id)
	return macro != nil && (test(macro.SQL) || slices.ContainsFunc(macro.DependsOn.Macros, func(id string) bool { return f.search(id, test, seen) }))
}
