package datahubtest

import (
	"cmp"
	"encoding/json"
	"os"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v3"
)

// WriteProject writes the catalog's dbt datasets as a dbt project on DuckDB, with their
// descriptions, its documents in docs/, and a catalog.json in target/. It returns the folder.
func (c Catalog) WriteProject(t testing.TB) string {
	t.Helper()
	files := map[string]any{}
	var project, source string
	var models, tables []object
	stored := object{}
	for _, d := range c.Datasets {
		id := d.CustomProperties["dbt_unique_id"]
		if d.Platform != "dbt" || id == "" {
			continue
		}
		var columns []object
		types := object{}
		for i, f := range d.Fields {
			columns = append(columns, object{"name": f.FieldPath, "description": cmp.Or(f.EditedDescription, f.Description)})
			types[f.FieldPath] = object{"name": strings.ToUpper(f.FieldPath), "type": f.NativeDataType, "index": i + 1}
		}
		parts := strings.Split(id, ".")
		entry := object{"name": parts[len(parts)-1], "description": d.Description, "columns": columns}
		if project = parts[1]; parts[0] == "source" {
			source, tables = parts[2], append(tables, entry)
			stored[id] = object{"columns": types}
		} else {
			models = append(models, entry)
			files["models/"+parts[2]+".sql"] = d.ViewProperties.ViewLogic
		}
	}
	for _, d := range c.Documents {
		files["docs/"+path.Base(d.File)] = "# " + d.Title + "\n\n" + d.Text
	}
	files["dbt_project.yml"] = object{"name": project, "profile": project, "models": object{"+materialized": "table"}}
	files["profiles.yml"] = object{project: object{"target": "dev", "outputs": object{"dev": object{"type": "duckdb", "path": project + ".duckdb"}}}}
	files["models/schema.yml"] = object{"version": 2, "models": models, "sources": []object{{"name": source, "tables": tables}}}
	catalog, _ := json.Marshal(object{"metadata": object{"dbt_schema_version": "https://schemas.getdbt.com/dbt/catalog/v1.json"}, "nodes": object{}, "sources": stored})
	files["target/catalog.json"] = string(catalog)

	folder := fstest.MapFS{}
	for name, content := range files {
		if text, ok := content.(string); ok {
			folder[name] = &fstest.MapFile{Data: []byte(text)}
		} else {
			data, _ := yaml.Marshal(content)
			folder[name] = &fstest.MapFile{Data: data}
		}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, folder); err != nil {
		t.Fatal(err)
	}
	return dir
}
