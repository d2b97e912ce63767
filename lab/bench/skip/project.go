package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lists"
)

//go:embed dbt_stopwatch.py
var stopwatch []byte

// project is a dbt project in a temporary folder.
type project struct {
	dir string
	env []string
}

func newProject(archive *txtar.Archive, output string, env []string) (p project, err error) {
	files, err := txtar.FS(&txtar.Archive{Files: slices.Concat(archive.Files, []txtar.File{
		{Name: "profiles.yml", Data: []byte("p: {target: t, outputs: {t: " + output + "}}")},
		{Name: "plugins/dbt_stopwatch.py", Data: stopwatch},
	})})
	if err != nil {
		return p, err
	}
	if p.dir, err = os.MkdirTemp("", "bench-skip"); err != nil {
		return p, err
	}
	p.env = slices.Concat(os.Environ(), env, []string{"DO_NOT_TRACK=1", "DBT_SEND_ANONYMOUS_USAGE_STATS=false",
		"PYTHONPATH=" + filepath.Join(p.dir, "plugins"), "DBTPROVE_LEDGER=" + filepath.Join(p.dir, "ledger")})
	return p, os.CopyFS(p.dir, files)
}

// measure is one invocation of dbt. Its exported fields are the stopwatch's, and leave out dbt's start and parse.
type measure struct {
	Wall, CPU  float64 // seconds; CPU is that of dbt, dbtprove and the engine
	Engine     float64 // the part of CPU that goes to statements
	Statements int
	whole      float64 // CPU seconds of the command
	statuses   map[string]string
}

// median takes that of each time by itself.
func median(runs []measure) measure {
	of := func(seconds func(measure) float64) float64 {
		return slices.Sorted(slices.Values(lists.Map(runs, seconds)))[len(runs)/2]
	}
	return measure{
		Wall: of(func(m measure) float64 { return m.Wall }), CPU: of(func(m measure) float64 { return m.CPU }),
		Engine: of(func(m measure) float64 { return m.Engine }), Statements: runs[0].Statements,
	}
}

func (m measure) less(n measure) measure {
	return measure{Wall: m.Wall - n.Wall, CPU: m.CPU - n.CPU, Engine: m.Engine - n.Engine, Statements: m.Statements - n.Statements}
}

func (m measure) delayed() float64 { return m.CPU + float64(m.Statements)*delay.Seconds() }

func (m measure) endsAs(plain measure) error {
	if !maps.Equal(m.statuses, plain.statuses) {
		return fmt.Errorf("the statuses are %v, but under plain dbt %v", m.statuses, plain.statuses)
	}
	return nil
}

func (p project) run(delay time.Duration, program string, args ...string) (m measure, err error) {
	if err := os.RemoveAll(filepath.Join(p.dir, "ledger")); err != nil {
		return m, err
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = p.dir, append(slices.Clip(p.env), fmt.Sprint("STOPWATCH_DELAY=", delay.Seconds()))
	if output, err := cmd.CombinedOutput(); err != nil {
		return m, fmt.Errorf("%s: %w\n%s", program, err, output[max(0, len(output)-2000):])
	}
	m.whole, m.statuses = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), map[string]string{}
	results, err := dbt.ReadRunResults(filepath.Join(p.dir, "target", "run_results.json"))
	if err != nil {
		return m, err
	}
	for _, result := range results.Results {
		m.statuses[result.ID] = result.Status
	}
	times, err := os.ReadFile(filepath.Join(p.dir, "stopwatch.json"))
	err = errors.Join(err, json.Unmarshal(times, &m))
	return m, err
}
