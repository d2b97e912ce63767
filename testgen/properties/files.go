package properties

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
)

// file is a YAML file, and the tests that are wanted in it, in the form of a file that had only those.
type file struct {
	text   string
	root   *yaml.Node // nil if the file is new or empty
	err    error
	wanted *yaml.Node
}

func (p *planner) open(name string) *file {
	if f := p.files[name]; f != nil {
		return f
	}
	f := &file{}
	p.files[name] = f
	data, err := fs.ReadFile(p.project, name)
	if f.text = string(data); err == nil {
		f.root, f.err = parse(f.text)
	} else if !errors.Is(err, fs.ErrNotExist) {
		f.err = err
	}
	return f
}

// fileFor returns the YAML file that describes a table, or that should.
func (p *planner) fileFor(table *pb.Table) string {
	if name := table.GetPropertiesFile(); name != "" {
		return name
	}
	// The manifest may be older than the YAML, and dbt allows a table only one description.
	folder := path.Dir(cmp.Or(table.GetFile(), "models/"))
	p.search(strings.Split(folder, "/")[0])
	section := table.GetResourceType() + "s"
	if name := cmp.Or(p.described[section+" "+table.GetSourceName()+" "+table.GetName()], p.described[section+" "+table.GetSourceName()]); name != "" {
		return name
	}
	at := shelf{folder, section}
	if p.defaults[at] == "" {
		p.defaults[at] = p.defaultFile(folder, section)
	}
	return p.defaults[at]
}

// shelf is where tables of one kind lie together.
type shelf struct{ folder, section string }

// defaultFile returns the one file of a folder that has the section, or else its schema.yml.
func (p *planner) defaultFile(folder, section string) string {
	var fitting []string
	entries, _ := fs.ReadDir(p.project, folder)
	for _, e := range entries {
		if name := path.Join(folder, e.Name()); isYAML(name) && get(p.open(name).root, section) != nil {
			fitting = append(fitting, name)
		}
	}
	if len(fitting) == 1 {
		return fitting[0]
	}
	return path.Join(folder, "schema.yml")
}

func isYAML(name string) bool { return path.Ext(name) == ".yml" || path.Ext(name) == ".yaml" }

func (p *planner) search(top string) {
	if p.searched[top] {
		return
	}
	p.searched[top] = true
	items := func(list *yaml.Node) []*yaml.Node { return cmp.Or(list, &yaml.Node{}).Content }
	_ = fs.WalkDir(p.project, top, func(name string, _ fs.DirEntry, _ error) error {
		if !isYAML(name) {
			return nil
		}
		root := p.open(name).root
		for _, section := range []string{"models", "seeds", "snapshots"} {
			for _, item := range items(get(root, section)) {
				p.described[section+"  "+nameOf(item)] = name
			}
		}
		for _, source := range items(get(root, "sources")) {
			p.described["sources "+nameOf(source)] = name
			for _, item := range items(get(source, "tables")) {
				p.described["sources "+nameOf(source)+" "+nameOf(item)] = name
			}
		}
		return nil
	})
}
