package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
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
		if exists(filepath.Join(relative, "dbt_project.yml")) {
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

// artifactFlags say where a project's artifacts are.
type artifactFlags struct {
	manifest, catalog string
	noCatalog         bool
}

func (f *artifactFlags) register(cmd *cobra.Command) {
	pathFlag(cmd, &f.manifest, "manifest", "the compiled manifest.json (default: the one in the project's target folder)")
	pathFlag(cmd, &f.catalog, "catalog", "a catalog.json, for the columns of sources (default: the one beside the manifest)")
	cmd.Flags().BoolVar(&f.noCatalog, "no-catalog", false, "use no catalog")
	markRivals(cmd, "catalog", "no-catalog")
}

// artifacts finds the manifest of the project in dir, and its catalog, which may be nil.
func (f *artifactFlags) artifacts(dir string) (manifest, catalog *pb.Artifact, err error) {
	path := f.manifest
	if path == "" {
		if path, err = findManifest(dir); err != nil {
			return nil, nil, err
		}
	}
	beside := filepath.Join(filepath.Dir(path), "catalog.json")
	switch {
	case f.noCatalog:
	case f.catalog != "":
		catalog = artifactAt(f.catalog)
	case exists(beside):
		catalog = artifactAt(beside)
	}
	return artifactAt(path), catalog, nil
}

func findManifest(dir string) (string, error) {
	var project struct {
		TargetPath string `yaml:"target-path"`
	}
	if err := readYAML(filepath.Join(dir, "dbt_project.yml"), &project); err != nil {
		return "", err
	}
	target := cmp.Or(dbtVariable("TARGET_PATH"), project.TargetPath, "target")
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	for _, folder := range []string{target, dir} {
		if path := filepath.Join(folder, "manifest.json"); exists(path) {
			return path, nil
		}
	}
	return "", fmt.Errorf("there is no %s: run `dbt compile` in the project, or pass --manifest",
		filepath.Join(target, "manifest.json"))
}

// artifactAt names a file of this machine. It returns nil for the empty path.
func artifactAt(path string) *pb.Artifact {
	if path == "" {
		return nil
	}
	return &pb.Artifact{Source: &pb.Artifact_Path{Path: path}}
}
