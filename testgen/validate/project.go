package validate

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/dbtprove/dbtprove/dbt/projectfile"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
	"github.com/dbtprove/dbtprove/testgen/properties"
)

const projectName = "dbtprove_validation"

// skeleton holds a DuckDB profile, and two tests under the names that dbt_utils gives them, so
// that nothing need be downloaded.
//
//go:embed skeleton
var skeleton embed.FS

// Write makes the scratch project. Each table is an ephemeral model there, over the user's
// relation or over a CSV file in rows/, so a run creates nothing in any database.
func Write(response *pb.SuggestResponse, options Options) (*Scratch, error) {
	var err error
	if options.Folder, err = filepath.Abs(options.Folder); err != nil {
		return nil, err
	}
	if entries, _ := os.ReadDir(options.Folder); len(entries) > 0 {
		return nil, fmt.Errorf("%s is not empty", options.Folder)
	}
	s := &Scratch{options: options, checks: checksOf(response, options.WithRefused)}
	profile, syntax := projectName, properties.SyntaxOf(response.GetProject())
	if options.Own == nil {
		syntax.Dialect = "duckdb"
	} else {
		own, err := projectfile.Read(options.Own.Project)
		if err != nil {
			return nil, fmt.Errorf("finding the project's profile: %w", err)
		}
		profile = own.Profile
	}

	models := modelsOf(response, options.Own == nil)
	tests := map[string][]*yaml.Node{}
	for _, c := range s.checks {
		table, to := models[c.test.GetNode()], models[c.test.GetTo()]
		if options.Own != nil && (table.GetRelation() == "" || to != nil && to.GetRelation() == "") {
			c.result.Status, c.result.Message = "skipped", "an ephemeral model has no table to test"
			continue
		}
		settings := []*yaml.Node{properties.Text("name"), properties.Text(c.name)}
		if columns := c.test.GetColumns(); len(columns) == 1 {
			settings = append(settings, properties.Text("column_name"), properties.Text(syntax.Identifier(table, columns[0])))
		}
		tests[c.test.GetNode()] = append(tests[c.test.GetNode()], syntax.Test(c.test, table, to, settings...))
		if to != nil && tests[c.test.GetTo()] == nil {
			tests[c.test.GetTo()] = []*yaml.Node{}
		}
	}

	files := map[string]any{projectfile.Name: map[string]any{
		"name": projectName, "config-version": 2, "profile": profile, "models": map[string]string{"+materialized": "ephemeral"},
	}}
	var described []any
	rows := generate(response)
	for _, id := range slices.Sorted(maps.Keys(tests)) {
		name := models[id].GetName()
		described = append(described, map[string]any{"name": name, syntax.Key: tests[id]})
		from := models[id].GetRelation()
		if options.Own == nil {
			text, types := rows.csv(id)
			files["rows/"+name+".csv"] = text
			from = fmt.Sprintf(`read_csv('rows/%s.csv', header = true, delim = ',', quote = '"', escape = '"', types = ['%s'])`, name, strings.Join(types, "', '"))
		}
		files["models/"+name+".sql"] = "select * from " + from + "\n"
	}
	files["models/schema.yml"] = map[string]any{"version": 2, "models": described}
	return s, write(options.Folder, files)
}

// modelsOf returns the model that stands for each table, by the table's id.
func modelsOf(response *pb.SuggestResponse, quoteAll bool) map[string]*pb.Table {
	models, taken := map[string]*pb.Table{}, map[string]int{}
	for _, table := range response.GetTables() {
		name := cmp.Or(notInName.ReplaceAllString(strings.ToLower(table.GetName()), "_"), "table")
		if taken[name]++; taken[name] > 1 {
			name = fmt.Sprintf("%s__%d", name, taken[name])
		}
		model := &pb.Table{Name: name}
		if !strings.Contains(table.GetRelation(), "{") {
			model.Relation = table.GetRelation()
		}
		for _, c := range table.GetColumns() {
			model.Columns = append(model.Columns, &pb.TableColumn{Name: c.GetName(), Quote: c.GetQuote() || quoteAll})
		}
		models[table.GetUniqueId()] = model
	}
	return models
}

var notInName = pattern.New(`[^a-z0-9_]+`)

// write saves the skeleton and the files: text as it is, and anything else as YAML.
func write(folder string, files map[string]any) error {
	fixed, _ := fs.Sub(skeleton, "skeleton")
	if err := os.CopyFS(folder, fixed); err != nil {
		return err
	}
	for name, content := range files {
		text, ok := content.(string)
		if !ok {
			data, err := yaml.Marshal(content)
			if err != nil {
				return err
			}
			text = string(data)
		}
		name = filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			return err
		}
	}
	return nil
}
