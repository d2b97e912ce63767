package selection

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
)

// byPath matches a node's file, its YAML file or a folder above its file. dbt globs
// the root project's folder, so an installed package's node matches only through a
// path that the root project has too.
func (e *evaluator) byPath(value string) (predicate, error) {
	pattern := strings.ReplaceAll(value, `\`, "/")
	if path.IsAbs(pattern) || path.Clean(pattern) == "." {
		return nil, errors.New("expected a path inside the project, relative to it")
	}
	var steps []func(string) bool // nil stands for **
	for step := range strings.SplitSeq(path.Clean(pattern), "/") {
		switch {
		case step != "**":
			steps = append(steps, glob(step))
		case len(steps) == 0 || steps[len(steps)-1] != nil:
			steps = append(steps, nil)
		}
	}
	foldersOnly := strings.HasSuffix(pattern, "/") || steps[len(steps)-1] == nil

	matched := map[string]bool{".": len(steps) == 1 && steps[0] == nil}
	for file, isFolder := range e.projectFiles() {
		if (isFolder || !foldersOnly) && matchSteps(steps, strings.Split(file, "/")) {
			matched[file] = true
		}
	}
	return func(n *dbt.Node) bool {
		for file := n.Path; file != ""; file = parent(file) {
			if matched[file] {
				return true
			}
		}
		return matched[n.PatchPath] || matched["."]
	}, nil
}

// projectFiles returns the root project's files and folders that the manifest
// shows, each with whether it is a folder.
func (e *evaluator) projectFiles() map[string]bool {
	if e.files != nil {
		return e.files
	}
	e.files = map[string]bool{}
	for _, n := range e.m.Nodes {
		if n.Package != e.m.Metadata.ProjectName {
			continue
		}
		for _, file := range [...]string{n.Path, n.PatchPath} {
			if file != "" {
				e.files[file] = false
			}
			for folder := parent(file); folder != "" && !e.files[folder]; folder = parent(folder) {
				e.files[folder] = true
			}
		}
	}
	return e.files
}

func parent(file string) string { return file[:max(strings.LastIndexByte(file, '/'), 0)] }

func matchSteps(steps []func(string) bool, names []string) bool {
	reached := make([]bool, len(names)+1) // whether the steps so far can consume that many names
	reached[0] = true
	for _, step := range steps {
		first := slices.Index(reached, true)
		for i := len(names); i >= 0; i-- {
			if step == nil {
				reached[i] = first >= 0 && i >= first
			} else {
				reached[i] = i > 0 && reached[i-1] && step(names[i-1])
			}
		}
	}
	return reached[len(names)]
}
