//go:build unix

package runner

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dbtprove/dbtprove/dbt/invocation"
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func program(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "dbt")
	noError(t, os.WriteFile(path, []byte(content), 0o755))
	return path
}

// run runs a shell script in dbt's place.
func run(t *testing.T, script string, config Config) (status int, stderr string) {
	var warnings bytes.Buffer
	config.Program, config.Project, config.Stderr = program(t, "#!/bin/sh\n"+script), t.TempDir(), &warnings
	r, err := New(config)
	noError(t, err)
	result, err := r.Run(t.Context())
	noError(t, err)
	noError(t, r.Close())
	if _, err := os.Stat(r.scratch); err == nil {
		t.Error("it left its files behind")
	}
	return result.Status, warnings.String()
}

func TestArgumentsAndStatusPassThrough(t *testing.T) {
	args := []string{"build", "-s", "a b", "--vars", "{k: '$x'}", "stray", "--", ""}
	for mode, warning := range map[Mode]string{Auto: "", Ahead: "every test will run"} {
		var stdout bytes.Buffer
		status, stderr := run(t, `printf '%s|' "$@"; exit 7`, Config{Args: args, Mode: mode, Stdout: &stdout})
		if status != 7 || stdout.String() != strings.Join(args, "|")+"|" || !strings.Contains(stderr, warning) {
			t.Errorf("%s: got %d, %q, %q", mode, status, stdout.String(), stderr)
		}
	}
}

func TestSignalsReachDBT(t *testing.T) {
	for script, want := range map[string]int{
		"trap 'exit 9' TERM; echo ready; while :; do sleep 0.01; done": 9,
		"echo ready; exec sleep 60":                                    128 + int(syscall.SIGTERM),
	} {
		reader, writer := io.Pipe()
		go func() {
			if _, err := bufio.NewReader(reader).ReadString('\n'); err == nil {
				_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
			}
		}()
		if status, _ := run(t, script, Config{Args: []string{"build"}, Stdout: writer}); status != want {
			t.Errorf("%s: got %d, want %d", script, status, want)
		}
	}
}

func TestAMissingFolderForTemporaryFilesStopsNothing(t *testing.T) {
	t.TempDir() // so that later ones need no TMPDIR
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	if status, _ := run(t, `test -f "${PYTHONPATH%%:*}/dbt_dbtprove/channel.py" && exit 7`, Config{Args: []string{"build"}}); status != 7 {
		t.Errorf("got %d", status)
	}
}

func TestDBT2IsToldByItsProgram(t *testing.T) {
	for content, want := range map[string]bool{
		"#!/usr/bin/python\nfrom dbt.cli.main import cli": false, "#!/bin/sh\nexec pyenv exec dbt": false,
		"MZ\x00\x00from dbt.cli.main import cli": false, "\x7fELF\x00\x00": true,
	} {
		if got := isDBT2(program(t, content)); got != want {
			t.Errorf("%q: got %t", content, got)
		}
	}
	script := program(t, "#!/usr/bin/python")
	noError(t, os.MkdirAll(filepath.Join(script, "../../lib/python3.13/site-packages/dbt-2.0.9.dist-info"), 0o777))
	if !isDBT2(script) {
		t.Error("a script in the environment of dbt 2 was taken for dbt 1")
	}
}

func TestTheChannelIsPrivate(t *testing.T) {
	channel, err := OpenChannel(Settings{})
	noError(t, err)
	defer channel.Close()
	response, err := http.Post(channel.Address+"/dbtprove.v1.ProverService/Decide", "application/json", strings.NewReader("{}"))
	noError(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusUnauthorized {
		t.Errorf("got %s", response.Status)
	}
}

func TestARunThatDBT2AbandonsEndsEveryTestInError(t *testing.T) {
	r, err := New(Config{Program: program(t, ""), Args: []string{"build", "--fail-fast"}, Project: t.TempDir()})
	noError(t, err)
	noError(t, os.MkdirAll(r.target, 0o777))
	results := strings.NewReplacer(`"1.7.0"`, `"2.0.0"`, `"pass"`, `"error"`, `"message":null`, `"message":"Compilation Error"`).
		Replace(invocation.List([]string{"model.p.a"}))
	noError(t, os.WriteFile(filepath.Join(r.target, "run_results.json"), []byte(results), 0o666))
	_, err = r.confirm(t.Context(), nil, absent{proved: []string{"test.p.proved"}, scanned: []string{"test.p.scanned"}}, nil, 1)
	noError(t, err)
	if got := r.newResults(); len(got.Results) != 3 || got.Results[1].Status != "error" || got.Results[2].Status != "error" {
		t.Errorf("got %+v", got.Results)
	}
	noError(t, r.Close())
}
