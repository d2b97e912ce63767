package selection

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
)

// byState compares each node with its namesake in the state manifest.
func (e *evaluator) byState(value string) (predicate, error) {
	if e.state == nil {
		return nil, fmt.Errorf("this method needs an earlier manifest: name it with --baseline, or %w", ErrNeedsIDs)
	}
	if value == "new" || value == "old" {
		return func(n *dbt.Node) bool { return (e.state.Node(n.ID) == nil) == (value == "new") }, nil
	}
	macros := macroChanges{e.m, e.state, map[string]bool{}}
	modified := func(n, old *dbt.Node) bool { return !sameContents(n, old) || macros.reach(n) }
	aspect := func(applies func(*dbt.Node) bool, same func(n, old *dbt.Node) bool) func(n, old *dbt.Node) bool {
		return func(n, old *dbt.Node) bool { return applies(n) && (old == nil || !same(n, old)) }
	}
	orSource := func(n *dbt.Node) bool { return hasBody(n) || n.Kind == dbt.Source }
	matches := map[string]func(n, old *dbt.Node) bool{
		"modified":                        modified,
		"unmodified":                      func(n, old *dbt.Node) bool { return !modified(n, old) },
		"modified.macros":                 func(n, _ *dbt.Node) bool { return macros.reach(n) },
		"modified.body":                   aspect(hasBody, sameBody),
		"modified.configs":                aspect(func(n *dbt.Node) bool { return n.Kind != dbt.UnitTest }, sameConfig),
		"modified.persisted_descriptions": aspect(hasBody, samePersistedDescriptions),
		"modified.relation":               aspect(orSource, sameRelation),
		"modified.contract":               aspect(hasBody, sameContract),
	}[value]
	if matches == nil {
		return nil, errors.New("expected new, old, modified, unmodified, or modified. followed by body, configs, relation, macros, contract or persisted_descriptions")
	}
	if reason := e.inexactState(); reason != "" {
		return nil, fmt.Errorf("%s; %w", reason, ErrNeedsIDs)
	}
	return func(n *dbt.Node) bool { return matches(n, e.state.Node(n.ID)) }, nil
}

// inexactState says why the two manifests do not settle what dbt calls modified.
func (e *evaluator) inexactState() string {
	release := func(m *dbt.Manifest) []string { return strings.SplitN(m.Metadata.DBTVersion+"..", ".", 3)[:2] }
	if e.m.Metadata.AtLeast(2, 0, 0) || !slices.Equal(release(e.m), release(e.state)) {
		return fmt.Sprintf("manifests of dbt %s and %s cannot be compared exactly", e.m.Metadata.DBTVersion, e.state.Metadata.DBTVersion)
	}
	if !e.m.Metadata.AtLeast(1, 9, 0) {
		return ""
	}
	for _, n := range e.m.Nodes {
		if old := e.state.Node(n.ID); n.Kind == dbt.Source && old != nil &&
			sameValues(n, old, "database", "schema") != sameValues(n, old, "unrendered_database", "unrendered_schema") {
			return "whether " + n.ID + " is modified depends on the flag state_modified_compare_more_unrendered_values"
		}
	}
	return ""
}

func hasBody(n *dbt.Node) bool { return executable(n) || n.Kind == dbt.Function }

// comparedMembers lists what counts as content besides body and configuration.
var comparedMembers = map[dbt.Kind][]string{
	dbt.Model:         {"latest_version", "access", "deprecation_date"},
	dbt.Function:      {"arguments", "returns"},
	dbt.Source:        {"fqn", "database", "schema", "identifier", "quoting", "freshness", "loaded_at_field", "external"},
	dbt.Exposure:      {"fqn", "type", "owner", "maturity", "url", "description", "label"},
	dbt.Metric:        {"type", "description", "label"},
	dbt.SemanticModel: {"model", "description", "defaults", "entities", "dimensions", "measures", "primary_entity", "group"},
	dbt.SavedQuery:    {"description", "label", "group", "tags"},
}

func sameContents(n, old *dbt.Node) bool {
	switch {
	case old == nil: // dbt does not call a new source, exposure or metric modified
		return !hasBody(n) && n.Kind != dbt.UnitTest
	case n.Kind == dbt.UnitTest:
		return sameValues(n, old, "checksum")
	case !sameConfig(n, old) || !sameValues(n, old, comparedMembers[n.Kind]...):
		return false
	case n.TestMetadata != nil:
		return slices.Equal(n.FQN, old.FQN)
	case n.Kind == dbt.Exposure:
		return slices.Equal(slices.Sorted(slices.Values(n.DependsOn.Nodes)), slices.Sorted(slices.Values(old.DependsOn.Nodes)))
	case n.Kind == dbt.SavedQuery:
		return sameKeys(n.Value("query_params"), old.Value("query_params"), "metrics", "group_by", "where") && sameExports(n, old)
	}
	return !hasBody(n) || sameBody(n, old) && samePersistedDescriptions(n, old) &&
		slices.Equal(n.FQN, old.FQN) && sameRelation(n, old) && sameContract(n, old)
}

func sameBody(n, old *dbt.Node) bool {
	if n.Kind == dbt.Seed {
		return sameValues(n, old, "checksum")
	}
	return n.RawCode == old.RawCode
}

func sameConfig(n, old *dbt.Node) bool {
	now, before := object(n.Value("unrendered_config")), object(old.Value("unrendered_config"))
	var ignored []string
	switch {
	case n.Kind == dbt.SemanticModel || n.Kind == dbt.SavedQuery:
		return sameValues(n, old, "config")
	case n.Kind == dbt.Test:
		return sameKeys(now, before, "severity", "where", "limit", "fail_calc", "warn_if", "error_if", "store_failures", "store_failures_as")
	case n.Kind == dbt.Metric:
		ignored = []string{"group"}
	case hasBody(n):
		ignored = []string{"alias", "schema", "database", "tags", "group"}
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(now)), maps.Keys(before))
	return sameKeys(now, before, slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(ignored, key) })...)
}

func sameRelation(n, old *dbt.Node) bool {
	if n.Kind == dbt.Source {
		return sameValues(n, old, "database", "schema", "identifier")
	}
	now, before := object(n.Value("unrendered_config")), object(old.Value("unrendered_config"))
	return !slices.ContainsFunc([]string{"database", "schema", "alias"}, func(key string) bool {
		return !reflect.DeepEqual(now[key], before[key])
	})
}

func samePersistedDescriptions(n, old *dbt.Node) bool {
	descriptions := func(n *dbt.Node) map[string]string {
		byName := map[string]string{}
		for _, column := range n.Columns() {
			byName[column.Name] = column.Description
		}
		return byName
	}
	persisted := object(n.Config.Value("persist_docs"))
	return (!truthy(persisted["relation"]) || n.Description == old.Description) &&
		(!truthy(persisted["columns"]) || maps.Equal(descriptions(n), descriptions(old)))
}

func sameContract(n, old *dbt.Node) bool {
	if n.Kind != dbt.Model || !n.Config.Contract.Enforced && !old.Config.Contract.Enforced {
		return true
	}
	return sameKeys(n.Value("contract"), old.Value("contract"), "enforced", "checksum")
}

func sameExports(n, old *dbt.Node) bool {
	now, _ := n.Value("exports").([]any)
	before, _ := old.Value("exports").([]any)
	return slices.EqualFunc(now, before, func(a, b any) bool {
		return sameKeys(a, b, "name") &&
			sameKeys(object(a)["unrendered_config"], object(b)["unrendered_config"], "export_as", "schema", "alias")
	})
}

func object(v any) map[string]any {
	members, _ := v.(map[string]any)
	return members
}

func sameValues(n, old *dbt.Node, keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !reflect.DeepEqual(n.Value(key), old.Value(key)) })
}

// sameKeys reports whether two objects lack each key or have it with equal values.
func sameKeys(a, b any, keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool {
		x, inA := object(a)[key]
		y, inB := object(b)[key]
		return inA != inB || !reflect.DeepEqual(x, y)
	})
}

// macroChanges finds the nodes that use, at any depth, a macro whose text changed.
type macroChanges struct {
	now, before *dbt.Manifest
	reaches     map[string]bool
}

func (c macroChanges) reach(n *dbt.Node) bool {
	return slices.ContainsFunc(n.DependsOn.Macros, func(id string) bool {
		reaches, known := c.reaches[id]
		if !known {
			reaches = c.search(id, map[string]bool{})
			c.reaches[id] = reaches
		}
		return reaches
	})
}

func (c macroChanges) search(id string, seen map[string]bool) bool {
	if seen[id] {
		return false
	}
	seen[id] = true
	now, before := c.now.Macro(id), c.before.Macro(id)
	if now == nil || before == nil {
		return now != before
	}
	return now.SQL != before.SQL || slices.ContainsFunc(now.DependsOn.Macros, func(id string) bool { return c.search(id, seen) })
}
