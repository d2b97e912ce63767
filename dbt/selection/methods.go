package selection

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
)

// everything is the method of a command without --select. No user can spell it.
const everything = "*"

type predicate = func(*dbt.Node) bool

// match returns the nodes that a criterion's method and value name.
func (e *evaluator) match(c *criterion) ([]*dbt.Node, error) {
	candidates := e.m.Nodes
	if c.method == "fqn" {
		candidates = e.names.candidates(e.m, c.text())
	}
	matches, err := e.method(c)
	if err != nil {
		return nil, err
	}
	var matched []*dbt.Node
	for _, n := range candidates {
		if matches(n) {
			matched = append(matched, n)
		}
	}
	return matched, nil
}

func (e *evaluator) method(c *criterion) (predicate, error) {
	value := c.text()
	switch c.method {
	case everything:
		return func(*dbt.Node) bool { return true }, nil
	case "fqn":
		return byFQN(value, &e.m.Metadata), nil
	case "path":
		return e.byPath(value)
	case "file":
		matches := glob(value)
		return func(n *dbt.Node) bool {
			file := path.Base(n.Path)
			return matches(file) || matches(strings.TrimSuffix(file, path.Ext(file)))
		}, nil
	case "tag":
		matches := glob(value)
		return func(n *dbt.Node) bool { return slices.ContainsFunc(n.Tags, matches) }, nil
	case "package":
		if value == "this" {
			value = e.m.Metadata.ProjectName
		}
		matches := glob(value)
		return func(n *dbt.Node) bool { return matches(n.Package) }, nil
	case "group":
		matches := glob(value)
		return func(n *dbt.Node) bool {
			return (executable(n) || n.Kind == dbt.Metric) && n.Config.Group != "" && matches(n.Config.Group)
		}, nil
	case "access":
		return func(n *dbt.Node) bool { return n.Kind == dbt.Model && n.Access == value }, nil
	case "source":
		return bySource(value)
	case "exposure", "metric", "semantic_model", "saved_query", "unit_test", "function":
		return byName(dbt.Kind(c.method), value)
	case "config":
		return byConfig(c), nil
	case "resource_type":
		kind := dbt.Kind(value)
		if kind != dbt.Analysis && kind != dbt.Operation && !slices.Contains(defaultKinds, kind) {
			return nil, errors.New("there is no such resource type")
		}
		return func(n *dbt.Node) bool { return n.Kind == kind }, nil
	case "test_name":
		matches := glob(value)
		return func(n *dbt.Node) bool {
			return n.TestMetadata != nil && matches(n.TestMetadata.Name) || n.Kind == dbt.UnitTest && matches(n.Name)
		}, nil
	case "test_type":
		return byTestType(value, &e.m.Metadata)
	case "version":
		return byVersion(value)
	case "state":
		return e.byState(value)
	case "result":
		return nil, fmt.Errorf("this method needs the results of an earlier run; %w", ErrNeedsIDs)
	case "source_status":
		return nil, fmt.Errorf("this method needs source freshness results; %w", ErrNeedsIDs)
	}
	return nil, errors.New("there is no such selection method")
}

// executable reports whether dbt keeps n in the manifest's "nodes" section.
func executable(n *dbt.Node) bool {
	return slices.Contains([]dbt.Kind{dbt.Model, dbt.Test, dbt.Seed, dbt.Snapshot, dbt.Analysis, dbt.Operation}, n.Kind)
}

func bySource(value string) (predicate, error) {
	parts := strings.Split(value, ".")
	switch len(parts) {
	case 1:
		parts = []string{"*", parts[0], "*"}
	case 2:
		parts = []string{"*", parts[0], parts[1]}
	case 3:
	default:
		return nil, errors.New("expected source, source.table or package.source.table")
	}
	pkg, source, table := glob(parts[0]), glob(parts[1]), glob(parts[2])
	return func(n *dbt.Node) bool {
		return n.Kind == dbt.Source && pkg(n.Package) && source(n.SourceName) && table(n.Name)
	}, nil
}

func byName(kind dbt.Kind, value string) (predicate, error) {
	parts := strings.Split(value, ".")
	if len(parts) > 2 {
		return nil, errors.New("expected name or package.name")
	}
	parts = append([]string{"*"}, parts...)
	pkg, name := glob(parts[len(parts)-2]), glob(parts[len(parts)-1])
	return func(n *dbt.Node) bool { return n.Kind == kind && pkg(n.Package) && name(n.Name) }, nil
}

func byConfig(c *criterion) predicate {
	key := strings.Join(c.arguments, ".")
	equals := func(setting any) bool {
		switch setting := setting.(type) {
		case bool:
			return strings.EqualFold(c.text(), strconv.FormatBool(setting))
		case string:
			return c.value == setting || key == "severity" && strings.EqualFold(c.text(), setting)
		case float64:
			return c.value == setting
		}
		return false
	}
	return func(n *dbt.Node) bool {
		if len(c.arguments) == 0 || !executable(n) && n.Kind != dbt.Source {
			return false
		}
		if key == "materialized" { // the usual key, which needs no decoding
			return equals(n.Config.Materialized)
		}
		setting := n.Config.Value(c.arguments[0])
		for _, member := range c.arguments[1:] {
			members, _ := setting.(map[string]any)
			setting = members[member]
		}
		list, _ := setting.([]any)
		return equals(setting) || slices.ContainsFunc(list, equals)
	}
}

func byTestType(value string, metadata *dbt.Metadata) (predicate, error) {
	if value == "data" && !metadata.AtLeast(1, 8, 0) {
		value = "singular"
	}
	switch value {
	case "generic", "schema":
		return func(n *dbt.Node) bool { return n.Kind == dbt.Test && n.TestMetadata != nil }, nil
	case "singular":
		return func(n *dbt.Node) bool { return n.Kind == dbt.Test && n.TestMetadata == nil }, nil
	case "data":
		return func(n *dbt.Node) bool { return n.Kind == dbt.Test }, nil
	case "unit":
		return func(n *dbt.Node) bool { return n.Kind == dbt.UnitTest }, nil
	}
	return nil, errors.New("expected generic, singular, data or unit")
}

func byVersion(value string) (predicate, error) {
	if value == "none" {
		return func(n *dbt.Node) bool { return n.Kind == dbt.Model && n.Version == "" }, nil
	}
	want, known := map[string]int{"old": -1, "latest": 0, "prerelease": 1}[value]
	if !known {
		return nil, errors.New("expected latest, prerelease, old or none")
	}
	return func(n *dbt.Node) bool {
		return versioned(n) && n.LatestVersion != "" && compareVersions(string(n.Version), string(n.LatestVersion)) == want
	}, nil
}

func versioned(n *dbt.Node) bool { return n.Kind == dbt.Model && n.Version != "" }

func compareVersions(a, b string) int {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if errA != nil || errB != nil {
		return strings.Compare(a, b)
	}
	return cmp.Compare(x, y)
}
