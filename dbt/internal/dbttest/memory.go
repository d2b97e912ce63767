package dbttest

import (
	"maps"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dialects"
)

// Object is a JSON object.
type Object = map[string]any

// Entries holds a manifest's nodes, sources and macros by id, each with only the
// members that matter to the test. The key "metadata" overrides metadata.
type Entries map[string]Object

// JSON writes the manifest of the root project "shop", on DuckDB.
func (e Entries) JSON(t testing.TB) []byte {
	t.Helper()
	metadata := Object{
		"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json",
		"dbt_version":        "1.11.0", "project_name": "shop", "adapter_type": "duckdb",
	}
	sections := map[string]Object{"metadata": metadata, "nodes": {}, "sources": {}, "macros": {}}
	for id, members := range e {
		if id == "metadata" {
			maps.Copy(metadata, members)
			continue
		}
		parts := strings.Split(id, ".")
		kind, pkg, name := parts[0], parts[1], parts[len(parts)-1]
		entry := Object{"unique_id": id, "resource_type": kind, "package_name": pkg, "name": name, "fqn": parts[1:]}
		section := "nodes"
		if kind == "macro" || kind == "source" {
			section = kind + "s"
		}
		if kind == "model" || kind == "seed" || kind == "source" {
			maps.Copy(entry, Object{
				"database": "db", "schema": "main", "alias": name, "identifier": name,
				"relation_name": `"db"."main"."` + name + `"`,
			})
		}
		maps.Copy(entry, members)
		sections[section][id] = entry
	}
	data, err := json.Marshal(sections, json.Deterministic(true))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Manifest returns the decoded manifest.
func (e Entries) Manifest(t testing.TB) *dbt.Manifest {
	t.Helper()
	m, err := dbt.ParseManifest("manifest.json", e.JSON(t), dialects.Adapter)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Macro is the entry of a macro with that source and those dependencies.
func Macro(source string, dependsOn ...string) Object {
	return Object{"macro_sql": source, "depends_on": Object{"macros": dependsOn}}
}

// Reads is the depends_on member of a node with those parents.
func Reads(ids ...string) Object { return Object{"nodes": ids} }
