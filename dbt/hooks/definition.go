package hooks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt/adapter"
	"github.com/dbtprove/dbtprove/dbt/internal/sqlscan"
)

// This file judges CREATE, ALTER and DROP.

// beforeKind lists the words that may stand between the verb and the kind of object.
var beforeKind = []string{
	"or", "replace", "alter", "temp", "temporary", "transient", "volatile", "local", "global", "unlogged", "secure", "persistent",
	"unique", "fulltext", "search", "vector", "bloomfilter", "external", "materialized", "dynamic", "iceberg", "recursive",
	"streaming", "interactive",
}

func (g *engine) create(s statement) *effect {
	kind := s.rest().skip(beforeKind...)
	if kind.startsWith("table", "aggregate") && kind.rest().startsWith("function") {
		kind = kind.rest()
	}
	object := kind.rest().skip("if", "not", "exists")
	switch {
	case kind.opensAny(g.Objects):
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
		g.createFunction(function.table, object)
		return nil
	case kind.startsWith("table", "view"):
		if head := s[:s.outside("as")]; head.has("inherits") || head.says("partition", "of") || g.writes(object, "create") != nil {
			return &effect{reach: anyRows, clause: "creates a table that may change others"}
		}
		return write("create", object)
	}
	return notUnderstood(s, kind)
}

func (g *engine) createFunction(function string, s statement) {
	if g.readers[function] = s.has("immutable", "stable"); g.InertFunctions { // PostgreSQL holds its own statements to that
		return
	}
	if !g.readers[function] {
		g.stored.mark(Cue{"call", function})
	}
	for _, t := range s {
		if t.Kind == sqlscan.String && t.Text != "" {
			g.define(function, t.Text)
		}
	}
	g.stored.linkAll(Cue{"call", function}, s)
}

// links lists the relations through which a definition lets a later write reach others: a view, and
// the parent of a foreign key that carries changes over.
func links(s statement) (through []name) {
	if kind := s.rest().skip(beforeKind...); s.startsWith("create") && kind.startsWith("view") {
		view, _ := readName(kind.rest().skip("if", "not", "exists"))
		return []name{view}
	}
	if !s.startsWith("create", "alter") || !s.has("cascade") && !s.says("set", "null") && !s.says("set", "default") {
		return nil
	}
	for i, t := range s {
		if t.Is("references") {
			parent, _ := readName(s[i+1:])
			through = append(through, parent)
		}
	}
	return through
}

func (g *engine) drop(s statement) *effect {
	switch kind := s.rest().skip(beforeKind...); {
	case kind.startsWith("table", "view"):
		return write("drop", kind.rest().skip("if", "exists"))
	case kind.startsWith("schema", "database") || s.has("cascade"):
		return &effect{reach: anyRows, clause: "drops more than it names"}
	case kind.opensAny(g.Objects) || kind.startsWith("function", "macro"):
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

func (g *engine) alter(s statement) *effect {
	kind := s.rest().skip(beforeKind...)
	object := kind.rest().skip("if", "exists", "only")
	_, actions := readName(object)
	switch {
	case kind.startsWith("session"):
		return g.setting(object.skip("set", "unset"))
	case kind.startsWith("table", "view"):
		if g.keepsRows(actions) {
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
	case actions.startsWith("owner") && actions.opensAny(g.Alterations):
		return nil
	}
	return notUnderstood(s, kind)
}

// keepsRows reports whether each action of an ALTER TABLE is harmless.
func (g *engine) keepsRows(actions statement) bool {
	actions = slices.DeleteFunc(slices.Clone(actions), func(t sqlscan.Token) bool { return t.Is("column") })
	// A foreign key may carry another table's changes over, and a key that is relied on decides plans.
	if actions.says("on", "delete") || actions.says("on", "update") || actions.has("rely") && g.believes != adapter.NoKeys {
		return false
	}
	for i, action := range actions.items() {
		// A comma starts another action, or goes on with a list of settings or of columns' comments.
		_, afterName := readName(action)
		switch {
		case action.startsWith("modify", "change"):
			action[0].Text = "alter"
		case i > 0 && afterName.startsWith("="):
			action = slices.Insert(slices.Clone(action), 0, sqlscan.Token{Text: "set"})
		case i > 0 && afterName.startsWith("comment"):
			continue
		}
		if !action.opensAny(g.Alterations) || !g.keepsProperties(action[action.outside("options", "tblproperties"):].rest()) {
			return false
		}
	}
	return len(actions) > 0
}

func (g *engine) keepsProperties(list statement) bool {
	properties, _ := list.group()
	return !slices.ContainsFunc(properties.items(), func(property statement) bool {
		return len(property) == 0 || !g.Properties.Has(cmp.Or(property.dotted(), strings.ToLower(strings.Trim(property[0].Text, "'"))))
	})
}
