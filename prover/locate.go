package prover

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

// locator turns nodes, and offsets in their SQL, into names and places that their authors know.
type locator struct {
	manifest *dbt.Manifest
	files    fs.FS
	labels   memo.Nodes[label]
	margins  memo.Nodes[int]
	outlines memo.Map[string, *sourcemap.Outline]
	maps     memo.Map[rendering, *sourcemap.Map]
}

func newLocator(m *dbt.Manifest, files fs.FS) *locator {
	return &locator{manifest: m, files: files, labels: memo.ForNodes[label](m), margins: memo.ForNodes[int](m)}
}

// label holds copies of the manifest's strings, so that a cached result does not pin the manifest.
type label struct {
	name       string
	file, yaml Location
}

type rendering struct {
	node      *dbt.Node
	statement *binding.Statement
}

func (l *locator) label(n *dbt.Node) label {
	return l.labels.Get(n, func(n *dbt.Node) label {
		name, id := strings.Clone(n.Name), strings.Clone(n.ID)
		if n.Kind == dbt.Source {
			name = n.SourceName + "." + n.Name
		}
		in := func(file string) Location {
			if l.installed(n) {
				return Location{Node: id, File: path.Join("dbt_packages", n.Package, file)}
			}
			return Location{Node: id, File: strings.Clone(file)}
		}
		labelled := label{name, in(n.Path), in(n.Path)}
		if n.PatchPath != "" {
			labelled.yaml = in(n.PatchPath)
		}
		if l.files == nil {
			return labelled
		}
		if n.TestMetadata == nil {
			labelled.yaml.Line = l.entryLine(labelled.yaml.File, n, "", "")
		} else if subject := subjectOf(l.manifest, n); subject != nil {
			labelled.file.Line = l.entryLine(labelled.file.File, subject, n.ColumnName, n.TestMetadata.Name)
		}
		return labelled
	})
}

// installed reports whether a node belongs to a package, and not to the project itself.
func (l *locator) installed(n *dbt.Node) bool {
	return n.Package != l.manifest.Metadata.ProjectName && l.manifest.Metadata.ProjectName != ""
}

// entryLine finds a node in a YAML file, or if they are named, its column and its test.
func (l *locator) entryLine(file string, n *dbt.Node, column, test string) int {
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
func (l *locator) Source(n *dbt.Node) (file, text string) {
	return l.label(n).file.File, strings.Repeat("\n", max(l.margin(n), 0)) + n.RawCode
}

// margin counts the blank lines that dbt stripped from the start of a node's file.
func (l *locator) margin(n *dbt.Node) int {
	if l.files == nil || n.TestMetadata != nil || n.RawCode == "" {
		return 0
	}
	return l.margins.Get(n, func(n *dbt.Node) int {
		data, err := fs.ReadFile(l.files, l.label(n).file.File)
		if err != nil {
			return 0
		}
		return blankLines(string(data)) - blankLines(n.RawCode)
	})
}

func blankLines(text string) int {
	return strings.Count(text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace))], "\n")
}

// locate finds an offset of one of a node's statements in the node's file. A negative offset
// stands for the whole file.
func (l *locator) locate(n *dbt.Node, s *binding.Statement, offset int) Location {
	at := l.label(n).file
	switch {
	case s == nil || offset < 0:
	case n.TestMetadata != nil: // the file is YAML
		at.CompiledLine = strings.Count(s.SQL[:min(offset, len(s.SQL))], "\n") + 1
	default:
		place := l.maps.Get(rendering{n, s}, func(rendering) *sourcemap.Map { return sourcemap.New(n.RawCode, s.SQL) }).Find(offset)
		if place.Line > 0 {
			at.Line, at.Column = place.Line+l.margin(n), place.Column
		}
		if s.SQL == n.CompiledCode {
			at.CompiledLine = place.CompiledLine
		}
	}
	return at
}

// locateRaw finds an offset of a node's raw code in its file.
func (l *locator) locateRaw(n *dbt.Node, offset int) Location {
	at, before := l.label(n).file, n.RawCode[:offset]
	at.Line = strings.Count(before, "\n") + 1 + l.margin(n)
	at.Column = len([]rune(before[strings.LastIndexByte(before, '\n')+1:])) + 1
	return at
}
