// Package locate turns nodes, and offsets in their SQL, into names and places that their authors know.
package locate

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/prover/binding"
	"github.com/dbtprove/dbtprove/prover/memo"
	"github.com/dbtprove/dbtprove/prover/sourcemap"
)

// Location is a place in the project. Lines and columns count from 1; 0 means not known.
type Location struct {
	Node         string // unique id
	File         string // from the root of the project
	Line, Column int
	CompiledLine int
}

// Locator finds places in one project. It is safe for concurrent use.
type Locator struct {
	*project
	maps memo.Map[rendering, *sourcemap.Map]
}

type project struct {
	manifest *dbt.Manifest
	files    fs.FS
	labels   memo.Nodes[Label]
	margins  memo.Nodes[int]
	outlines memo.Map[string, *sourcemap.Outline]
}

// New returns a Locator. files is the project's folder, and may be nil.
func New(m *dbt.Manifest, files fs.FS) *Locator {
	return &Locator{project: &project{manifest: m, files: files, labels: memo.ForNodes[Label](m), margins: memo.ForNodes[int](m)}}
}

// Afresh returns a Locator that shares the labels, but none of the maps of SQL, which are larger.
func (l *Locator) Afresh() *Locator { return &Locator{project: l.project} }

// Label is what a reader knows a node by.
type Label struct {
	Name string
	File Location // where it is defined
	YAML Location // where it is described, or else File
}

type rendering struct {
	node *dbt.Node
	sql  string
}

// Label names a node, and says where it stands.
func (l *Locator) Label(n *dbt.Node) Label {
	return l.labels.Get(n, func(n *dbt.Node) Label {
		name := n.Name
		if n.Kind == dbt.Source {
			name = n.SourceName + "." + n.Name
		} else if n.Kind == dbt.Model && n.Version != "" {
			name += "_v" + string(n.Version)
		}
		in := func(file string) Location {
			if l.Installed(n) {
				return Location{Node: n.ID, File: path.Join("dbt_packages", n.Package, file)}
			}
			return Location{Node: n.ID, File: file}
		}
		labelled := Label{name, in(n.Path), in(n.Path)}
		if n.PatchPath != "" {
			labelled.YAML = in(n.PatchPath)
		}
		if l.files == nil {
			return labelled
		}
		if n.TestMetadata == nil {
			labelled.YAML.Line = l.entryLine(labelled.YAML.File, n, "", "")
		} else if subject := l.manifest.Subject(n); subject != nil {
			labelled.File.Line = l.entryLine(labelled.File.File, subject, n.ColumnName, n.TestMetadata.Name)
		}
		return labelled
	})
}

// Installed reports whether a node belongs to a package, and not to the project itself.
func (l *Locator) Installed(n *dbt.Node) bool {
	return n.Package != l.manifest.Metadata.ProjectName && l.manifest.Metadata.ProjectName != ""
}

// entryLine finds a node in a YAML file, or if they are named, its column and its test.
func (l *Locator) entryLine(file string, n *dbt.Node, column, test string) int {
	if !strings.HasSuffix(file, ".yml") && !strings.HasSuffix(file, ".yaml") {
		return 0
	}
	outline := l.outlines.Get(file, func(file string) *sourcemap.Outline {
		data, _ := fs.ReadFile(l.files, file) // a missing file has no entries
		return sourcemap.NewOutline(string(data))
	})
	names := slices.DeleteFunc([]string{n.SourceName, n.Name, column}, func(name string) bool { return name == "" })
	return outline.Line(names, test)
}

// Source returns a node's file, and its text as a Location counts its lines.
func (l *Locator) Source(n *dbt.Node) (file, text string) {
	return l.Label(n).File.File, strings.Repeat("\n", max(l.Margin(n), 0)) + n.RawCode
}

// Margin counts the blank lines that dbt stripped from the start of a node's file.
func (l *Locator) Margin(n *dbt.Node) int {
	if l.files == nil || n.TestMetadata != nil || n.RawCode == "" {
		return 0
	}
	return l.margins.Get(n, func(n *dbt.Node) int {
		data, err := fs.ReadFile(l.files, l.Label(n).File.File)
		if err != nil {
			return 0
		}
		return blankLines(string(data)) - blankLines(n.RawCode)
	})
}

func blankLines(text string) int {
	return strings.Count(text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace))], "\n")
}

// Locate finds an offset of one of a node's statements in the node's file. A negative offset
// stands for the whole file.
func (l *Locator) Locate(n *dbt.Node, s *binding.Statement, offset int) Location {
	at := l.Label(n).File
	switch {
	case s == nil || offset < 0:
	case n.TestMetadata != nil: // the file is YAML
		at.CompiledLine = strings.Count(s.SQL[:min(offset, len(s.SQL))], "\n") + 1
	default:
		place := l.maps.Get(rendering{n, s.SQL}, func(rendering) *sourcemap.Map { return sourcemap.New(n.RawCode, s.SQL) }).Find(offset)
		if place.Line > 0 {
			at.Line, at.Column = place.Line+l.Margin(n), place.Column
		}
		if s.SQL == n.CompiledCode {
			at.CompiledLine = place.CompiledLine
		}
	}
	return at
}

// LocateInMacro finds a line of a macro's text in its file. Without the file, it gives no line.
func (l *Locator) LocateInMacro(m *dbt.Macro, line int) Location {
	at := Location{File: m.Path}
	if m.Package != l.manifest.Metadata.ProjectName {
		at.File = path.Join("dbt_packages", m.Package, m.Path)
	}
	if l.files != nil {
		data, _ := fs.ReadFile(l.files, at.File) // a missing file does not hold it
		unix := strings.NewReplacer("\r\n", "\n")
		if before, _, found := strings.Cut(unix.Replace(string(data)), unix.Replace(m.SQL)); found {
			at.Line = strings.Count(before, "\n") + line
		}
	}
	return at
}

// LocateRaw finds an offset of a node's raw code in its file.
func (l *Locator) LocateRaw(n *dbt.Node, offset int) Location {
	at, before := l.Label(n).File, n.RawCode[:offset]
	at.Line = strings.Count(before, "\n") + 1 + l.Margin(n)
	at.Column = len([]rune(before[strings.LastIndexByte(before, '\n')+1:])) + 1
	return at
}
