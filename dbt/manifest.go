package dbt

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// Metadata says what wrote an artifact.
type Metadata struct {
	SchemaVersion string `json:"dbt_schema_version"`
	DBTVersion    string `json:"dbt_version"`
	ProjectName   string `json:"project_name"`
	Adapter       string `json:"adapter_type"`
	InvocationID  string `json:"invocation_id"`
	GeneratedAt   string `json:"generated_at"`
}

// Manifest is dbt's manifest.json.
type Manifest struct {
	Metadata Metadata
	// Nodes holds every enabled resource, sources included, each after its
	// parents. The order depends only on the ids and the edges.
	Nodes []*Node

	byID   map[string]*Node
	macros map[string]*lazy[Macro]
}

// ErrNotCompiled is the cause of CheckCompiled's error.
var ErrNotCompiled = errors.New("the manifest holds no compiled SQL; run `dbt compile` first")

// Macro is a Jinja macro, generic test or materialization.
type Macro struct {
	ID        string    `json:"unique_id"`
	Name      string    `json:"name"`
	Package   string    `json:"package_name"`
	Path      string    `json:"original_file_path"`
	SQL       string    `json:"macro_sql"`
	DependsOn DependsOn `json:"depends_on"`
}

// ReadManifest reads the manifest at path.
func ReadManifest(path string) (*Manifest, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ParseManifest(path, data)
}

// ParseManifest decodes a manifest; name stands for it in errors. The manifest
// keeps data, which must not change afterwards.
func ParseManifest(name string, data []byte) (*Manifest, error) {
	type node struct {
		Node
		Columns lazy[ordered[Column]] `json:"columns"`
		Ident   string                `json:"identifier"`
	}
	var file struct {
		Metadata Metadata                `json:"metadata"`
		Nodes    map[string]*node        `json:"nodes"`
		Sources  map[string]*node        `json:"sources"`
		Macros   map[string]*lazy[Macro] `json:"macros"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, errors.New(name + ": " + err.Error())
	}
	m := &Manifest{Metadata: file.Metadata, byID: map[string]*Node{}, macros: file.Macros}
	var ids []string
	for _, section := range []map[string]*node{file.Nodes, file.Sources} {
		for id, n := range section {
			n.columns.raw = n.Columns.raw
			n.Alias += n.Ident
			_, n.PatchPath, _ = strings.Cut(n.PatchPath, "://")
			m.byID[id] = &n.Node
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	seen := map[*Node]bool{}
	var visit func(n *Node)
	visit = func(n *Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		for _, id := range n.DependsOn.Nodes {
			if p := m.byID[id]; p != nil && !slices.Contains(n.Parents, p) {
				visit(p)
				n.Parents, p.Children = append(n.Parents, p), append(p.Children, n)
			}
		}
		n.Index = len(m.Nodes)
		m.Nodes = append(m.Nodes, n)
	}
	for _, id := range ids {
		visit(m.byID[id])
	}
	return m, nil
}

// Node returns the node with that unique id, or nil.
func (m *Manifest) Node(id string) *Node { return m.byID[id] }

// Macro returns the macro with that unique id, or nil.
func (m *Manifest) Macro(id string) *Macro {
	if l := m.macros[id]; l != nil {
		if macro, err := l.get(); err == nil {
			return &macro
		}
	}
	return nil
}

// CheckCompiled returns an error that wraps ErrNotCompiled if the manifest has
// models or tests and none of them is compiled.
func (m *Manifest) CheckCompiled() error {
	var err error
	for _, n := range m.Nodes {
		if n.Kind == Model || n.Kind == Test {
			if n.Compiled() {
				return nil
			}
			err = ErrNotCompiled
		}
	}
	return err
}
