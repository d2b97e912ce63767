package dbt

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dbtprove/dbtprove/dbt/adapter"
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

// AtLeast reports whether the artifact was written by that release of dbt or a later one.
func (m *Metadata) AtLeast(major, minor, patch int) bool {
	var v [3]int
	_, _ = fmt.Sscanf(m.DBTVersion, "%d.%d.%d", &v[0], &v[1], &v[2]) // what is missing counts as 0
	return slices.Compare(v[:], []int{major, minor, patch}) >= 0
}

// Manifest is dbt's manifest.json.
type Manifest struct {
	Metadata Metadata
	// Adapter is what is known of the adapter that the metadata names.
	Adapter adapter.Traits
	// Nodes holds every enabled resource, sources included, each after its
	// parents. The order depends only on the ids and the edges.
	Nodes []*Node
	// PackageMaterializations says that an installed package's materialization
	// beats dbt's own. That is dbt 1.7's default, and later the effect of setting
	// require_explicit_package_overrides_for_builtin_materializations to false,
	// which a manifest does not record: who knows of it sets this before any other use.
	PackageMaterializations bool
	// RegionSize is the least number of selected nodes in each of several Regions.
	RegionSize int

	prefixes  []string // of the variants of a macro that apply, the most specific first
	byID      map[string]*Node
	macros    macroTable
	overrides overrideCache
	selectors lazy[map[string]Selector]
}

// Selector is an entry of selectors.yml, with its references inlined.
type Selector struct {
	Default    any `json:"default"` // a boolean, or the Jinja that gives one
	Definition any `json:"definition"`
}

var manifestSchema = schema{"manifest", []string{"v11", "v12"}}

// ReadManifest reads the manifest at path.
func ReadManifest(path string, find adapter.Finder) (*Manifest, error) {
	return readFile(path, func(name string, data []byte) (*Manifest, error) { return ParseManifest(name, data, find) })
}

// ParseManifest decodes a manifest; name stands for it in errors. The manifest
// keeps data, which must not change afterwards, until Detach.
func ParseManifest(name string, data []byte, find adapter.Finder) (*Manifest, error) {
	m, r := &Manifest{RegionSize: usualRegionSize}, &nodeReader{configs: map[string]*Config{}}
	file := struct {
		Metadata       *Metadata                  `json:"metadata"`
		Macros         *macroTable                `json:"macros"`
		Selectors      *lazy[map[string]Selector] `json:"selectors"`
		Nodes          *nodeReader                `json:"nodes"`
		Sources        *nodeReader                `json:"sources"`
		UnitTests      *nodeReader                `json:"unit_tests"`
		Exposures      *nodeReader                `json:"exposures"`
		Metrics        *nodeReader                `json:"metrics"`
		SemanticModels *nodeReader                `json:"semantic_models"`
		SavedQueries   *nodeReader                `json:"saved_queries"`
		Functions      *nodeReader                `json:"functions"`
	}{&m.Metadata, &m.macros, &m.selectors, r, r, r, r, r, r, r, r}
	if err := decodeArtifact(name, data, manifestSchema, &file, &m.Metadata); err != nil {
		return nil, err
	}

	m.Adapter = find(m.Metadata.Adapter)
	m.prefixes = slices.Concat([]string{m.Adapter.Type}, m.Adapter.Inherits, []string{"default"})
	m.byID = make(map[string]*Node, len(r.nodes))
	for _, n := range slices.Backward(r.nodes) {
		// Older dbt leaves the tests of a disabled model among the nodes.
		if m.byID[n.ID] == nil && !n.Config.disabled {
			m.byID[n.ID], m.Nodes = n, append(m.Nodes, n)
		}
	}
	if err := m.link(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	m.PackageMaterializations = !m.Metadata.AtLeast(1, 8, 0)
	return m, nil
}

// Detach lets go of the manifest's text, and with it of all that only [Node.Value] gives. Nothing
// else may use the manifest meanwhile.
func (m *Manifest) Detach() {
	m.selectors.detach()
	for i := range m.macros.entries {
		m.macros.entries[i].detach()
	}
	configs := map[*lazy[map[string]any]]bool{nil: true}
	for _, n := range m.Nodes {
		if n.all.raw = nil; !configs[n.Config.all] {
			configs[n.Config.all] = true
			n.Config.all.detach()
		}
		if n.columns.detach(); n.TestMetadata != nil {
			n.TestMetadata.all.detach()
		}
	}
}

// lineage lists the adapter and those that it inherits macros from.
func (m *Manifest) lineage() []string { return m.prefixes[:len(m.prefixes)-1] }

// Node returns the node with that unique id, or nil.
func (m *Manifest) Node(id string) *Node { return m.byID[id] }

// Selectors returns the named selectors, as of dbt's last full parse.
func (m *Manifest) Selectors() map[string]Selector { return m.selectors.get() }

// ErrNotCompiled is what CheckCompiled returns.
var ErrNotCompiled = errors.New("the manifest holds no compiled SQL; run `dbt compile` first")

// CheckCompiled returns ErrNotCompiled if the manifest has models or tests and
// none of them is compiled.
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
