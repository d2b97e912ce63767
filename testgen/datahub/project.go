package datahub

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dialects"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
)

// node is a dataset as dbt knew it.
type node struct {
	*dataset
	kind, pkg, source, name string
	// relation is the database, schema and table of the URN.
	relation []string
}

func newNode(d *dataset) *node {
	id := append(strings.Split(d.id(), "."), "", "")
	n := &node{dataset: d, kind: id[0], pkg: id[1], name: id[2]}
	if n.kind == "source" {
		n.source, n.name = id[2], id[3]
	}
	_, n.relation = splitURN(d.URN)
	return n
}

// splitURN returns a dataset's platform, and the last three parts of its name.
func splitURN(urn string) (platform string, relation []string) {
	parts := append(strings.Split(strings.TrimPrefix(urn, "urn:li:dataset:(urn:li:dataPlatform:"), ","), "")
	relation = append([]string{"", ""}, strings.Split(parts[1], ".")...)
	return parts[0], relation[len(relation)-3:]
}

func relationName(relation []string) string {
	return strings.TrimLeft(strings.ToLower(strings.Join(relation, ".")), ".")
}

// Project rebuilds the dbt project from the datasets and their lineage, for when there is no
// manifest. It has no tests and no descriptions. An empty dialect means that of the warehouse.
func (c *Client) Project(ctx context.Context, dialect string) (*prover.Project, error) {
	manifest, catalog, err := c.artifacts(ctx)
	if err != nil {
		return nil, err
	}
	in := prover.Input{Dialect: dialect}
	if in.Manifest, err = dbt.ParseManifest("DataHub's lineage", manifest, dialects.Adapter); err != nil {
		return nil, err
	}
	if in.Catalog, err = dbt.ParseCatalog("DataHub's schemas", catalog); err != nil {
		return nil, err
	}
	return prover.Load(in)
}

func (c *Client) artifacts(ctx context.Context) (manifest, catalog []byte, err error) {
	var nodes []*node
	byRelation, byRef := map[string]*node{}, map[string]*node{}
	for _, d := range c.datasets {
		if n := newNode(d); slices.Contains([]string{"model", "source", "seed", "snapshot"}, n.kind) {
			nodes = append(nodes, n)
			byRef[n.source+"."+n.name] = n
			if key := relationName(n.relation); byRelation[key] == nil {
				byRelation[key] = n
			}
		}
	}
	lineage, err := inParallel(ctx, nodes, c.upstreams)
	if err != nil {
		return nil, nil, err
	}

	type object = map[string]any
	described, stored := map[string]object{"nodes": {}, "sources": {}}, map[string]object{"nodes": {}, "sources": {}}
	// The warehouse is the platform of the nodes' own copies. Lineage between two models runs through those.
	adapter := ""
	for _, urn := range slices.Concat(lineage...) {
		if platform, relation := splitURN(urn); platform != "dbt" && byRelation[relationName(relation)] != nil {
			adapter = cmp.Or(adapter, platform)
		}
	}
	for i, n := range nodes {
		parents := []string{}
		for _, urn := range lineage[i] {
			_, relation := splitURN(urn)
			if parent := byRelation[relationName(relation)]; parent != nil && parent != n && n.kind != "source" {
				parents = append(parents, parent.id())
			}
		}
		compiled, read := compile(n.ViewProperties.Logic, byRef)
		parents = append(parents, read...)
		slices.Sort(parents)

		columns := object{}
		for index, f := range n.SchemaMetadata.Fields {
			name := f.FieldPath
			if adapter == "snowflake" && name == strings.ToLower(name) {
				name = strings.ToUpper(name) // DataHub lowers the names that Snowflake stores in capitals
			}
			columns[name] = object{"name": name, "type": f.NativeDataType, "index": index + 1}
		}
		section := map[bool]string{true: "sources", false: "nodes"}[n.kind == "source"]
		stored[section][n.id()] = object{"unique_id": n.id(), "columns": columns}
		described[section][n.id()] = object{
			"unique_id": n.id(), "resource_type": n.kind, "package_name": n.pkg, "source_name": n.source, "name": n.name,
			"fqn":      slices.DeleteFunc([]string{n.pkg, n.source, n.name}, func(s string) bool { return s == "" }),
			"database": n.relation[0], "schema": n.relation[1], "alias": n.relation[2], "identifier": n.relation[2],
			"relation_name": relationName(n.relation), "language": cmp.Or(n.property("language"), "sql"),
			"raw_code": n.ViewProperties.Logic, "compiled_code": compiled, "compiled": compiled != "",
			"config":     object{"enabled": true, "materialized": strings.Replace(n.property("materialization"), "ephemeral", "view", 1)},
			"depends_on": object{"nodes": slices.Compact(parents)},
		}
	}
	const schemas = "https://schemas.getdbt.com/dbt/"
	project := ""
	if len(nodes) > 0 {
		project = nodes[0].pkg
	}
	manifest, err = json.Marshal(object{"nodes": described["nodes"], "sources": described["sources"], "macros": object{},
		"metadata": object{"dbt_schema_version": schemas + "manifest/v12.json", "project_name": project, "adapter_type": adapter}})
	if err != nil {
		return nil, nil, err
	}
	catalog, err = json.Marshal(object{"nodes": stored["nodes"], "sources": stored["sources"],
		"metadata": object{"dbt_schema_version": schemas + "catalog/v1.json"}})
	return manifest, catalog, err
}

// upstreams returns the URNs one hop up. The tool cannot page: it slices its first max_results.
func (c *Client) upstreams(ctx context.Context, n *node) ([]string, error) {
	var urns []string
	for most := 100; ; {
		var answer struct{ Upstreams results }
		err := c.call(ctx, "get_lineage", map[string]any{"urn": n.URN, "upstream": true, "max_hops": 1, "max_results": most, "offset": len(urns)}, &answer)
		if err != nil {
			return nil, err
		}
		for _, result := range answer.Upstreams.SearchResults {
			urns = append(urns, result.Entity.URN)
		}
		if most = max(most, answer.Upstreams.Total); len(urns) >= answer.Upstreams.Total || len(answer.Upstreams.SearchResults) == 0 {
			return urns, nil
		}
	}
}

var (
	call  = pattern.New(`\{\{-?\s*(?:ref|source)\(\s*(?:['"](\w+)['"]\s*,\s*)?['"](\w+)['"]\s*\)\s*-?\}\}`)
	inert = pattern.New(`(?s)\{#.*?#\}|\{\{-?\s*config\(.*?\)\s*-?\}\}`)
)

// compile resolves ref and source in a model's code. Code that the server has cut, or that has
// hooks or any other Jinja, gives no SQL: a part of a query can mean something else than the whole.
func compile(code string, byRef map[string]*node) (sql string, parents []string) {
	sql = call.ReplaceAllStringFunc(inert.ReplaceAllString(code, ""), func(text string) string {
		m := call.FindStringSubmatch(text)
		parent := byRef[m[1]+"."+m[2]]
		if parent == nil {
			return text
		}
		parents = append(parents, parent.id())
		return relationName(parent.relation)
	})
	if strings.HasSuffix(code, "[truncated]") || strings.Contains(sql, "{{") || strings.Contains(sql, "{%") || strings.Contains(code, "_hook") {
		return "", nil
	}
	return sql, parents
}
