package dbt

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// overrides is what a project changes in one materialization.
type overrides struct {
	// reason names the project's macro that decides what is stored, if any.
	reason string
	// housekeeping holds the project's versions of housekeeping macros.
	housekeeping []*Macro
}

// overrideCache holds the overrides per package and materialization.
type overrideCache struct {
	entries sync.Map // macroKey → overrides
}

// housekeeping names the macros that a materialization calls for their effect on
// something other than rows. A project's version is no worse than a hook.
var housekeeping = []string{
	"apply_grants", "persist_docs", "create_indexes", "create_schema", "set_query_tag", "unset_query_tag",
}

// naming lists the built-in macros that dbt calls only while parsing. Nearly every
// project overrides one, so leaving them out usually spares the search.
var naming = []string{"generate_schema_name", "generate_database_name", "generate_alias_name"}

// Housekeeping returns the project's own versions of the macros that building n
// calls to set grants, comments, indexes and query tags. Package hooks reads them.
func (m *Manifest) Housekeeping(n *Node) []*Macro { return m.overridesOf(n).housekeeping }

func (m *Manifest) overridesOf(n *Node) overrides {
	key := macroKey{n.Package, n.Config.Materialized}
	if key.name == "" {
		key.name = string(n.Kind)
	}
	if found, ok := m.overrides.entries.Load(key); ok {
		return found.(overrides)
	}
	found := m.findOverrides(key.pkg, key.name)
	m.overrides.entries.Store(key, found)
	return found
}

func (m *Manifest) findOverrides(pkg, materialized string) overrides {
	entry := m.materialization(materialized)
	if entry == nil {
		return overrides{}
	}
	if !m.BuiltIn(entry.pkg) {
		return overrides{reason: entry.pkg + " defines its own " + materialized + " materialization"}
	}
	if !m.mayOverrideHelpers(pkg) {
		return overrides{}
	}
	search := overrideSearch{m: m, pkg: pkg, seen: map[*Macro]bool{}}
	search.visit(entry.get())
	// The adapter's Python code calls these by name.
	search.call("get_columns_in_relation")
	if materialized == "incremental" {
		for _, strategy := range []string{"default", "append", "merge", "delete_insert", "insert_overwrite", "microbatch"} {
			search.call("get_incremental_" + strategy + "_sql")
		}
	}
	return search.overrides
}

// materialization picks as dbt does: the most specific for the adapter, and among
// those the root project's, then a package's, then the built-in one.
func (m *Manifest) materialization(materialized string) *macroEntry {
	var names []string
	for _, prefix := range m.prefixes {
		names = append(names, "materialization_"+materialized+"_"+prefix)
	}
	order := []string{m.Metadata.ProjectName}
	if m.PackageMaterializations || !slices.ContainsFunc(names, func(name string) bool { return m.macroEntry("dbt", name) != nil }) {
		order = append(order, slices.DeleteFunc(slices.Clone(m.macros.packages), m.BuiltIn)...)
	}
	order = append(order, "dbt")
	for _, name := range names {
		for _, pkg := range order {
			if entry := m.macroEntry(pkg, name); entry != nil {
				return entry
			}
		}
	}
	return nil
}

// baseName strips a dispatch prefix such as "default__".
func baseName(name string) string {
	if _, base, found := strings.Cut(name, "__"); found {
		return base
	}
	return name
}

// mayOverrideHelpers reports whether any macro takes a built-in one's place for
// nodes of package pkg. Few do, which spares most projects the search.
func (m *Manifest) mayOverrideHelpers(pkg string) bool {
	for i := range m.macros.entries {
		entry := &m.macros.entries[i]
		prefix, base, isVariant := strings.Cut(entry.name, "__")
		visible := entry.pkg == pkg || entry.pkg == m.Metadata.ProjectName
		if !isVariant || !slices.Contains(m.prefixes, prefix) {
			isVariant, base = false, entry.name
		}
		if !visible && !isVariant || m.BuiltIn(entry.pkg) || slices.Contains(naming, base) {
			continue
		}
		builtIn := cmp.Or(m.MacroIn("dbt", base), m.MacroIn("dbt", entry.name), m.MacroIn("dbt", "default__"+base))
		if builtIn == nil || crossDatabase(builtIn) {
			continue
		}
		if visible {
			return true
		}
		if chosen := m.Dispatch(pkg, builtIn, base, "dbt"); chosen == nil || !m.BuiltIn(chosen.Package) {
			return true
		}
	}
	return false
}

// crossDatabase reports whether a built-in macro is one of those that spell a SQL
// function or type for models. Of them, materializations use only equals.
func crossDatabase(macro *Macro) bool {
	return strings.HasPrefix(cleanPath(macro.Path), "macros/utils/") && baseName(macro.Name) != "equals"
}

// overrideSearch follows a built-in materialization's calls until they leave dbt.
// It reads the macros' text, since their recorded dependencies miss overrides.
type overrideSearch struct {
	overrides
	m    *Manifest
	pkg  string
	seen map[*Macro]bool
}

func (s *overrideSearch) call(name string) {
	if builtIn := s.m.MacroIn("dbt", name); builtIn != nil && !crossDatabase(builtIn) {
		s.visit(s.m.Resolve(s.pkg, name))
	}
}

func (s *overrideSearch) visit(macro *Macro) {
	if macro == nil || s.seen[macro] || s.reason != "" {
		return
	}
	s.seen[macro] = true
	if !s.m.BuiltIn(macro.Package) {
		if slices.Contains(housekeeping, baseName(macro.Name)) {
			s.housekeeping = append(s.housekeeping, macro)
		} else {
			s.reason = macro.Package + " overrides the macro " + macro.Name + " that the materialization calls"
		}
		return
	}
	pieces := strings.Split(macro.SQL, "(")
	for i, piece := range pieces[:len(pieces)-1] {
		before := strings.TrimRightFunc(piece, inName)
		switch name := piece[len(before):]; {
		case name == "dispatch":
			arguments, _, _ := strings.Cut(pieces[i+1], ")")
			s.dispatch(macro, arguments)
		case strings.HasSuffix(before, "dbt."):
			s.visit(s.m.MacroIn("dbt", name))
		case !strings.HasSuffix(before, ".") || strings.HasSuffix(before, "adapter."):
			s.call(name)
		}
	}
}

func inName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func (s *overrideSearch) dispatch(caller *Macro, arguments string) {
	words := strings.FieldsFunc(strings.Replace(arguments, "macro_name", "", 1), func(r rune) bool { return !inName(r) })
	if len(words) == 0 {
		return
	}
	name, namespace := words[0], ""
	if len(words) > 1 {
		namespace = "dbt"
	}
	target := s.m.Dispatch(s.pkg, caller, name, namespace)
	if target == nil && s.reason == "" && s.m.macroEntry("dbt", "default__"+name) != nil && !slices.Contains(housekeeping, name) {
		s.reason = "a package may override the macro " + name + " that the materialization calls"
	}
	s.visit(target)
}
