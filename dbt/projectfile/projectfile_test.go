package projectfile_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/dbtprove/dbtprove/dbt/projectfile"
)

func read(t *testing.T, text string) (projectfile.Settings, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, projectfile.Name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return projectfile.Read(dir)
}

func TestRead(t *testing.T) {
	const clean = "name: &name shop\nprofile: *name\ntarget-path: out\nflags:\n  a: true\n  b: false\n"
	want := projectfile.Settings{Profile: "shop", TargetPath: "out", Flags: projectfile.Flags{"a": true, "b": false}}
	for _, text := range []string{
		clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "target-path: old\nmodels:\nmodels:\n" + clean, clean + "  b: false\n",
	} {
		if got, err := read(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "# nothing\n", "flags:\n"} {
		if got, err := read(t, text); err != nil || got.TargetFolder("p", "") != filepath.Join("p", "target") {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"name: x\ntarget-path: [a]", "\n- a", "name: x\n\tprofile: y"} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), projectfile.Name) || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
