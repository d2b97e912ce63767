// Package breaks shows that the oracle can fail. It makes one rule of the prover wrong at a time,
// and expects the generated projects to find a false proof.
//
// The shipped code has no switches. The breaks are patched into copies of its files, which the
// compiler reads through an overlay, so one build serves for all of them.
package breaks

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

var (
	enabled  = flag.Bool("breaks", false, "run the deliberate breaks, which takes some minutes")
	projects = flag.Int("projects", 500, "how many projects the oracle may try for each")
)

// patch replaces the one occurrence of Old in File. In New, BROKEN is true only while this break is
// on, and OLD stands for Old.
type patch struct {
	File, Old, New string
	Engine         string // DuckDB if empty
}

func TestOracleCatchesEachBreak(t *testing.T) {
	if !*enabled {
		t.Skip("needs -breaks")
	}
	var patches map[string]patch
	if err := yaml.Unmarshal(read(t, "testdata/breaks.yaml"), &patches); err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(t.TempDir(), "oracle.test")
	if output, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-overlay", overlay(t, patches), "-o", binary, "..").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	caught := regexp.MustCompile(`seed (\d+): (PROVED|ALWAYS_FAILS), but`)
	search := func(t *testing.T, name string, p patch, flags ...string) []string {
		cmd := exec.CommandContext(t.Context(), binary, append(flags, "-test.run=TestGeneratedProjects", "-engines="+cmp.Or(p.Engine, "duckdb"),
			"-facts=1000000000", "-histories=6", "-violations=1", "-shrink=false")...)
		cmd.Env = append(os.Environ(), "DBTPROVE_BREAK="+name)
		output, _ := cmd.CombinedOutput() // it fails when it catches the break
		return caught.FindStringSubmatch(string(output))
	}
	for _, name := range slices.Sorted(maps.Keys(patches)) {
		t.Run(name, func(t *testing.T) {
			found := search(t, name, patches[name], fmt.Sprint("-projects=", *projects))
			switch {
			case found == nil:
				t.Error("not caught")
			case search(t, "", patches[name], "-seed="+found[1], "-projects=1") != nil:
				t.Errorf("seed %s fails without the break too", found[1])
			default:
				t.Log("caught by seed", found[1])
			}
		})
	}
}

// overlay writes the patched files, and returns the path of the compiler's index of them.
func overlay(t *testing.T, patches map[string]patch) string {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(patches)) {
		p := patches[name]
		path := filepath.Join(root, p.File)
		source := cmp.Or(files[path], string(read(t, path)))
		if n := strings.Count(source, p.Old); n != 1 {
			t.Errorf("%s: %s has %d places that read %q", name, p.File, n, p.Old)
		}
		files[path] = strings.Replace(source, p.Old, strings.NewReplacer("BROKEN", fmt.Sprintf("(activeBreak == %q)", name), "OLD", p.Old).Replace(p.New), 1)
		dir := filepath.Dir(path)
		files[filepath.Join(dir, "break.go")] = fmt.Sprintf("package %s\nimport \"os\"\nvar activeBreak = os.Getenv(\"DBTPROVE_BREAK\")\n", filepath.Base(dir))
	}
	dir, copies := t.TempDir(), map[string]string{}
	for path, source := range files {
		copies[path] = write(t, filepath.Join(dir, fmt.Sprint(len(copies))), []byte(source))
	}
	index, err := json.Marshal(map[string]any{"Replace": copies})
	if err != nil {
		t.Fatal(err)
	}
	return write(t, filepath.Join(dir, "overlay.json"), index)
}

func read(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func write(t *testing.T, path string, data []byte) string {
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
