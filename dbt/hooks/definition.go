package hooks

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt/internal/sqlscan"
)

// This file judges CREATE, ALTER and DROP.

// beforeKind lists the words that may stand between the verb and the kind of object.
var beforeKind = []string{
	"or", "replace", "alter", "temp", "temporary", "transient", "volatile", "local", "global", "unlogged", "secure", "persistent",
	"unique", "fulltext", "search", "vector", "bloomfilter", "external", "materialized", "dynamic", "iceberg", "recursive",
}

// inertKinds lists the objects that hold no rows and change no query.
var inertKinds = []string{
	"index", "statistics", "sequence", "extension", "secret", "stage", "file", "role", "user", "group", "tag",
	"procedure", "warehouse", "share", "stream", "publication", "type",
}

func (g engine) create(s statement) *effect {
	kind := s.rest().skip(beforeKind...)
	if kind.startsWith("table", "aggregate") && kind.rest().startsWith("function") {
		kind = kind.rest()
	}
	object := kind.rest().skip("if", "not", "exists")
	switch {
	case kind.startsWith(inertKinds...):
		return nil
	case kind.startsWith("schema", "database"):
		if !s[:len(s)-len(kind)].has("replace") {
			return nil
		}
		return &effect{reach: anyRows, clause: "replaces a " + kind[0].Text}
	case kind.startsWith("function", "macro", "aggregate"):
		function, _ := readName(object)
		if strings.Contains(function.table, sqlscan.Hole) || function.table == "" {
			return &effect{reach: meaning, clause: "defines a function whose name is chosen at run time"}
		} else if g.builtIn == nil || g.builtIn(function.table) {
			return &effect{reach: meaning, clause: "redefines the function " + function.table}
		}
		return nil
	case kind.startsWith("table", "view"):
		if s.has("inherits", "partition") && s.has("inherits", "of") || g.writes(object, "create") != nil {
			return &effect{reach: anyRows, clause: "creates a table that may change others"}
		}
		return write("create", object)
	}
	return notUnderstood(s, kind)
}

func drop(s statement) *effect {
	switch kind := s.rest().skip(beforeKind...); {
	case kind.startsWith("table", "view"):
		return write("drop", kind.rest().skip("if", "exists"))
	case kind.startsWith("schema", "database") || s.has("cascade"):
		return &effect{reach: anyRows, clause: "drops more than it names"}
	case kind.startsWith(inertKinds...) || kind.startsWith("function", "macro"):
		return nil
	default:
		return notUnderstood(s, kind)
	}
}

// notUnderstood covers triggers, rules, operators, casts, collations and policies.
func notUnderstood(s, kind statement) *effect {
	words := s[0].Text
	if len(kind) > 0 && !kind[0].HasHole() {
		words += " " + kind[0].Text
	}
	return &effect{reach: meaning, clause: "runs `" + words + "`, which may change what any query gives"}
}

func alter(s statement) *effect {
	kind := s.rest().skip(beforeKind...)
	object := kind.rest().skip("if", "exists", "only")
	_, actions := readName(object)
	switch {
	case kind.startsWith("session"):
		return setting(object.skip("set", "unset"))
	case kind.startsWith("table", "view"):
		if keepsRows(actions) {
			return nil
		}
		// RENAME TO, SWAP WITH, APPEND FROM and the like name a second table.
		lists := []statement{object}
		for i, t := range actions {
			if t.Is("to", "with", "from", "partition", "inherit", "table", "rename", "as") && !actions[i+1:].startsWith("(") && i+1 < len(actions) {
				lists = append(lists, actions[i+1:])
			}
		}
		return write("alter", lists...)
	case kind.startsWith("default"), kind.startsWith("index", "sequence", "warehouse", "share", "stage", "tag"), actions.startsWith("owner"):
		return nil
	}
	return notUnderstood(s, kind)
}

// inertActions lists how the actions of ALTER TABLE that keep its rows begin. A * stands for a name.
var inertActions = []string{
	"owner to", "add constraint", "add primary key", "add unique", "add foreign key", "add check", "add index", "add key",
	"drop constraint", "drop primary key", "validate constraint", "add search optimization", "replica identity", "comment",
	"set tag", "unset tag", "set tags", "set comment", "set options", "set tblproperties", "set (", "set logged", "set unlogged",
	"set change_tracking", "set data_retention_time_in_days", "cluster by", "cluster on", "resume recluster", "suspend recluster",
	"alter sortkey", "alter compound", "alter distkey", "alter diststyle", "execute optimize",
	"alter * set not null", "alter * set tag", "alter * set tags", "alter * set options", "alter * set statistics", "alter * comment",
}

// keepsRows reports whether each action of an ALTER TABLE is inert.
func keepsRows(actions statement) bool {
	actions = slices.DeleteFunc(slices.Clone(actions), func(t sqlscan.Token) bool { return t.Is("column") })
	for i, t := range actions {
		// A comma starts another action, or goes on with a list such as a = 1, b = 2.
		_, afterName := readName(actions[i:])
		if i > 0 && (!actions[i-1].Is(",") || t.Depth > actions[0].Depth || afterName.startsWith("=")) {
			continue
		}
		if !slices.ContainsFunc(inertActions, actions[i:].matches) {
			return false
		}
	}
	return len(actions) > 0
}

func (s statement) matches(pattern string) bool {
	for word := range strings.SplitSeq(pattern, " ") {
		if len(s) == 0 || word != "*" && !s[0].Is(word) && (word != "alter" || !s[0].Is("modify")) {
			return false
		}
		s = s[1:]
	}
	return true
}
