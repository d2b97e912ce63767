package properties

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/dbtprove/dbtprove/dbt/projectfile"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
)

// Plan is what writing the suggestions would do.
type Plan struct {
	Changes []Change
	// Skipped says what cannot be written, and why.
	Skipped []string
}

type planner struct {
	project fs.FS
	syntax  Syntax
	files   map[string]*file
	// described says which file describes each table, for the folders in searched.
	described map[string]string
	searched  map[string]bool
	// defaults holds the file for tables that none describes.
	defaults map[shelf]string
	// children finds the entries of the wanted lists.
	children map[item]*yaml.Node
}

type item struct {
	list *yaml.Node
	name string
}

// NewPlan works out how the files in a project's folder must change to hold the suggestions.
// It looks at nothing outside the folder, whatever the manifest says.
func NewPlan(folder string, response *pb.SuggestResponse) (Plan, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return Plan{}, err
	}
	defer root.Close()
	return plan(root.FS(), response), nil
}

func plan(project fs.FS, response *pb.SuggestResponse) Plan {
	p := &planner{project: project, syntax: SyntaxOf(response.GetProject()),
		files: map[string]*file{}, described: map[string]string{}, searched: map[string]bool{},
		defaults: map[shelf]string{}, children: map[item]*yaml.Node{}}
	settings := p.open(projectfile.Name)
	if flag := get(get(settings.root, "flags"), "require_generic_test_arguments_property"); flag != nil {
		_ = flag.Decode(&p.syntax.Nested)
	}
	tables := map[string]*pb.Table{}
	for _, table := range response.GetTables() {
		tables[table.GetUniqueId()] = table
	}

	skipped := map[string]int{}
	paths := map[*pb.Table]string{}
	for _, test := range response.GetSuggestions() {
		table, to := tables[test.GetNode()], tables[test.GetTo()]
		if paths[table] == "" {
			paths[table] = p.fileFor(table)
		}
		var obstacle string
		switch name := response.GetProject().GetName(); {
		case name != "" && table.GetPackage() != name:
			obstacle = "their tables belong to the package " + table.GetPackage()
		case slices.Contains(response.GetMissingPackages(), test.GetPackage()):
			obstacle = "they need " + test.GetPackage() + "; add it to packages.yml, run `dbt deps` and compile again"
		case !safe.MatchString(table.GetSourceName() + table.GetName() + to.GetSourceName() + to.GetName()):
			obstacle = "dbt would read the name of a table as code"
		case settings.root != nil && table.GetPropertiesFile() != "" && p.open(paths[table]).text == "":
			obstacle = paths[table] + " is gone or empty; compile again"
		default:
			obstacle = p.want(p.open(paths[table]), table, test, to)
		}
		if obstacle != "" {
			skipped[obstacle]++
		}
	}

	var plan Plan
	for _, obstacle := range slices.Sorted(maps.Keys(skipped)) {
		plan.Skipped = append(plan.Skipped, fmt.Sprintf("%d of the tests: %s", skipped[obstacle], obstacle))
	}
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		f := p.files[name]
		if f.wanted == nil {
			continue
		}
		after, problems := merge(f)
		for _, problem := range problems {
			plan.Skipped = append(plan.Skipped, name+": "+problem)
		}
		if after != f.text {
			plan.Changes = append(plan.Changes, Change{name, f.text, after})
		}
	}
	return plan
}

var safe = pattern.New(`^[^'"\\{}\pC]*$`)

// want adds a test to those wanted in a file, or says what is in the way.
func (p *planner) want(f *file, table *pb.Table, test *pb.Suggestion, to *pb.Table) (obstacle string) {
	var described *yaml.Node
	if table.GetVersion() != "" {
		described = entry(get(f.root, "models"), table.GetName())
	}
	versions := get(described, "versions")
	perVersion := versions != nil && len(versions.Content) > 1
	if perVersion && testsIn(described) != nil && testsIn(entry(versions, table.GetVersion())) == nil {
		return "tests on one version of " + table.GetName() + " would replace those of the model"
	}

	if f.wanted == nil {
		f.wanted = Mapping()
	}
	var owner *yaml.Node
	if table.GetSourceName() == "" {
		owner = p.child(f.wanted, table.GetResourceType()+"s", "name", table.GetName())
	} else {
		source := p.child(f.wanted, "sources", "name", table.GetSourceName())
		// A source that the project does not have yet must say where it is.
		if parts := strings.Split(table.GetRelation(), "."); table.GetFile() == "" && len(source.Content) == 2 && len(parts) == 3 &&
			safe.MatchString(table.GetRelation()) && entry(get(f.root, "sources"), table.GetSourceName()) == nil {
			put(source, "database", Text(parts[0]))
			put(source, "schema", Text(parts[1]))
		}
		owner = p.child(source, "tables", "name", table.GetName())
	}

	var settings []*yaml.Node
	switch column := test.GetColumns()[0]; {
	case perVersion:
		// A column listed under a version would replace the model's, with its description and tests.
		owner = p.child(owner, "versions", "v", table.GetVersion())
		if len(test.GetColumns()) == 1 {
			settings = []*yaml.Node{Text("column_name"), Text(p.syntax.Identifier(table, column))}
		}
	case len(test.GetColumns()) == 1:
		if owner = p.child(owner, "columns", "name", column); quoted(table, column) && get(owner, "quote") == nil {
			put(owner, "quote", literal("true"))
		}
	}
	tests := list(owner, p.syntax.Key)
	tests.Content = append(tests.Content, p.syntax.Test(test, table, to, settings...))
	return ""
}

// child returns the named item of the list under a key, which it adds if need be.
func (p *planner) child(mapping *yaml.Node, key, identity, name string) *yaml.Node {
	items := list(mapping, key)
	at := item{items, name}
	if p.children[at] == nil {
		p.children[at] = Mapping(Text(identity), Text(name))
		items.Content = append(items.Content, p.children[at])
	}
	return p.children[at]
}

func testsIn(mapping *yaml.Node) *yaml.Node {
	return cmp.Or(get(mapping, "data_tests"), get(mapping, "tests"))
}
