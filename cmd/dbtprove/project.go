package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dbtprove/dbtprove/dbt/projectfile"
)

// takesProject reports whether the command's usage line has a [PROJECT] argument.
func takesProject(cmd *cobra.Command) bool { return strings.Contains(cmd.Use, "[PROJECT]") }

// projectDir returns the dbt project's folder: the argument, or else the one that dbt would use.
func projectDir(cmd *cobra.Command, args []string) (string, error) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args = args[:dash]
	}
	if len(args) > 1 {
		return "", fmt.Errorf("one project at a time, not %s; quote a selection of several words", strings.Join(args, " and "))
	}
	dir := dbtVariable("PROJECT_DIR")
	if len(args) == 1 {
		dir = args[0]
	}
	if dir == "" {
		return enclosingProject(), nil
	}
	switch info, err := os.Stat(dir); {
	case err != nil:
		return "", fmt.Errorf("there is no project folder %s", dir)
	case !info.IsDir():
		return "", fmt.Errorf("%s is not a folder; name a manifest with --manifest", dir)
	}
	return dir, nil
}

// enclosingProject finds the nearest folder with a dbt_project.yml, from the working one upwards.
func enclosingProject() string {
	absolute, err := os.Getwd()
	for relative := "."; err == nil; relative = filepath.Join(relative, "..") {
		if isProject(relative) {
			return relative
		}
		parent := filepath.Dir(absolute)
		if parent == absolute {
			break
		}
		absolute = parent
	}
	return "."
}

func isProject(dir string) bool { return exists(filepath.Join(dir, projectfile.Name)) }

// pathInRepository names a folder from the root of the Git checkout that holds it or, failing that,
// from the working folder. It is empty if neither holds it.
func pathInRepository(dir string) string {
	dir, _ = filepath.Abs(dir)
	root, _ := os.Getwd()
	for above, last := dir, ""; above != last; above, last = filepath.Dir(above), above {
		if exists(filepath.Join(above, ".git")) {
			root = above
			break
		}
	}
	if path, err := filepath.Rel(root, dir); err == nil && filepath.IsLocal(path) {
		return filepath.ToSlash(path)
	}
	return ""
}

// dbtVariable reads one of dbt's environment variables, under its newer or its older prefix.
func dbtVariable(name string) string {
	return cmp.Or(os.Getenv("DBT_ENGINE_"+name), os.Getenv("DBT_"+name))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
