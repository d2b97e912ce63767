package hooks

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt/adapter"
	"github.com/dbtprove/dbtprove/dbt/internal/sqlscan"
)

// inertSettings lists parts of the names of settings that decide how a query runs
// or who runs it, and not what it gives. The time zone is among them since no
// engine has a default one, so no proof can rest on it.
var inertSettings = []string{
	"query_tag", "query_group", "query_label", "application_name", "role", "authorization", "transaction", "warehouse", "reservation",
	"timeout", "mem", "threads", "parallel", "temp_directory", "buffers", "cache", "cost", "jit", "synchronous_commit", "slot_count",
	"enable_nestloop", "enable_hashjoin", "enable_mergejoin", "enable_seqscan", "enable_indexscan", "enable_bitmapscan",
	"progress_bar", "profiling", "preserve_insertion_order", "checkpoint", "client_min_messages", "abort_detached_query",
	"s3_", "azure_", "http_", "extension", "home_directory", "search_path", "timezone", "time_zone", "time zone",
	"shuffle.partitions", "autobroadcastjointhreshold", "optimizewrite", "autocompact", "adaptive",
}

// setsVariable reports whether what follows SET assigns to a user's variable.
func (g engine) setsVariable(s statement) bool {
	switch g.Variables {
	case adapter.OnlyVariables:
		return true
	case adapter.BareVariables:
		return !s.has("@")
	case adapter.AtVariables:
		return s.startsWith("@") && !s.rest().has("@", ",")
	}
	return s.startsWith("variable", "var")
}

// setting judges what follows SET, PRAGMA or ALTER SESSION SET: one assignment or several.
func setting(s statement) *effect {
	s = s.skip("session", "local", "global")
	for i := range s {
		key, rest := readName(s[i:].skip("@"))
		loose := s[i].Kind == sqlscan.Word && s[i].HasHole() && i > 0 && !s[i-1].Is("=", "to", ",", ".", "role", "zone")
		if i > 0 && !loose && (key.table == "" || !rest.startsWith("=") || s[i-1].Is(".", "@")) {
			continue
		}
		text := strings.TrimPrefix(key.schema+"."+key.table, ".")
		if rest.startsWith("zone") {
			text += " zone"
		}
		inert := slices.ContainsFunc(inertSettings, func(part string) bool { return strings.Contains(text, part) })
		if !inert || strings.Contains(text, sqlscan.Hole) || s.mentions("pg_catalog") {
			return &effect{reach: meaning, clause: "changes the setting " + strings.ReplaceAll(text, sqlscan.Hole, "…")}
		}
	}
	return nil
}

func (s statement) mentions(text string) bool {
	return slices.ContainsFunc(s, func(t sqlscan.Token) bool { return strings.Contains(t.Text, text) })
}
