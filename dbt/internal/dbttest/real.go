// Package dbttest gives tests manifests: small ones built in memory, and ones that real dbt writes.
package dbttest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"
	"golang.org/x/tools/txtar"
)

// Project unpacks a txtar archive of a dbt project into a temporary folder.
func Project(t *testing.T, archive string) string {
	t.Helper()
	dir := t.TempDir()
	parsed, err := txtar.ParseFile(archive)
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(parsed)
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Python runs a script in dir with the interpreter of the dbt on PATH, so that many
// dbt commands can share one process. The script reads input from stdin and leaves
// its answer in output.json, both as JSON.
func Python(t *testing.T, script, dir string, input, output any) {
	t.Helper()
	launcher, err := exec.LookPath("dbt")
	if err != nil && os.Getenv("DBTPROVE_REQUIRE_TOOLS") != "1" {
		t.Skip("dbt is not on PATH")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	launcher, err = filepath.EvalSymlinks(launcher)
	must(err)
	script, err = filepath.Abs(script)
	must(err)
	stdin, err := json.Marshal(input)
	must(err)

	cmd := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(launcher), "python"), script)
	cmd.Dir, cmd.Stdin = dir, bytes.NewReader(stdin)
	cmd.Env = append(os.Environ(), "DO_NOT_TRACK=1", "DBT_SEND_ANONYMOUS_USAGE_STATS=false",
		"DBT_VERSION_CHECK=false", "DBT_LOG_LEVEL=none", "DBT_LOG_LEVEL_FILE=none")
	if log, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, log)
	}
	answer, err := os.ReadFile(filepath.Join(dir, "output.json"))
	must(err)
	must(json.Unmarshal(answer, output))
}
