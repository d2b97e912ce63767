package validate

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dbt/invocation"
	"github.com/dbtprove/dbtprove/internal/progress"
	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
)

// test has dbt run the scratch project's tests, of which there are count. dbt's own output is
// shown only if it gives no results.
func (o Options) test(ctx context.Context, count int) (*dbt.RunResults, error) {
	cmd, err := o.command(ctx)
	if err != nil {
		return nil, err
	}
	output := &log{stage: progress.Begin(ctx, "Testing with dbt", count)}
	defer output.stage.End()
	cmd.Stdout, cmd.Stderr = output, output
	runErr := cmd.Run()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	results, err := dbt.ReadRunResults(filepath.Join(o.Folder, "target", "run_results.json"))
	if err != nil {
		return nil, fmt.Errorf("dbt ran no tests: %w\n%s", cmp.Or(runErr, err), bytes.TrimSpace(output.text))
	}
	return results, nil
}

func (o Options) command(ctx context.Context) (*exec.Cmd, error) {
	folder := o.Folder
	program, err := invocation.Program(o.DBT)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, "test", "--project-dir", folder, "--no-use-colors",
		"--target-path", filepath.Join(folder, "target"), "--log-path", filepath.Join(folder, "logs"))
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	cmd.Env = append(slices.DeleteFunc(os.Environ(), changesTheRun), "DBT_SEND_ANONYMOUS_USAGE_STATS=false", "DO_NOT_TRACK=1")
	if own := o.Own; own == nil {
		cmd.Dir = folder
		cmd.Args = append(cmd.Args, "--profiles-dir", folder, "--profile", projectName, "--target", projectName)
	} else {
		// A profile may lie in the project, and name files from there.
		cmd.Dir = own.Project
		if own.Name != "" {
			cmd.Args = append(cmd.Args, "--target", own.Name)
		}
		if profiles, err := filepath.Abs(own.ProfilesDir); own.ProfilesDir != "" && err == nil {
			cmd.Args = append(cmd.Args, "--profiles-dir", profiles)
		}
	}
	return cmd, nil
}

// changesTheRun reports a setting of the user's own runs that would stop this one short, or make it write.
func changesTheRun(variable string) bool {
	name, _, _ := strings.Cut(strings.Replace(variable, "DBT_ENGINE_", "DBT_", 1), "=")
	return slices.Contains([]string{"DBT_STORE_FAILURES", "DBT_FAIL_FAST", "DBT_DEFER", "DBT_STATE", "DBT_WRITE_JSON", "DBT_WARN_ERROR", "DBT_WARN_ERROR_OPTIONS"}, name)
}

// log keeps what dbt prints, and takes a step for each test that it says has ended.
type log struct {
	text  []byte
	stage *progress.Stage
}

var testEnded = pattern.New(`\d+ of \d+ (?:PASS|FAIL|WARN|ERROR|SKIP)\b`)

func (l *log) Write(p []byte) (int, error) {
	for range testEnded.FindAllString(string(p), -1) {
		l.stage.Step()
	}
	l.text = append(l.text, p...)
	return len(p), nil
}
