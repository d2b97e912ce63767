package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dbtprove/dbtprove/dbt"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/report"
	"github.com/dbtprove/dbtprove/runner"
)

// skipFlags say what a skip may rest on, whoever starts dbt.
type skipFlags struct {
	optionFlags
	connectionFlags

	results, ignore          []string
	catalog                  string
	noCatalog, verify, trust bool
}

func (f *skipFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.verify, "verify", false, "run every test anyway, and fail if one that would have been skipped does not pass")
	flags.StringArrayVar(&f.results, "results", nil, "the run_results.json `file` of the run that built the tables; may be repeated")
	must(cmd.MarkFlagFilename("results"))
	f.optionFlags.register(cmd)
	flags.BoolVar(&f.trust, "trust-upstream-tests", true, "let upstream tests that pass serve as premises")
	flags.StringSliceVar(&f.ignore, "ignore", nil, "`codes` of findings to leave out")
	pathFlag(cmd, &f.catalog, "catalog", "a catalog.json, for the columns of sources (default: the one in the target folder)")
	flags.BoolVar(&f.noCatalog, "no-catalog", false, "use no catalog")
	f.connectionFlags.register(cmd)
}

// settings reads the files that the user names, so that a fault in one stops the run before it starts.
func (f *skipFlags) settings(dir string) (s runner.Settings, err error) {
	s = runner.Settings{NoCatalog: f.noCatalog, Catalog: artifactAt(f.catalog), Verify: f.verify, Ignore: f.ignore}
	if s.Options, err = f.options(); err != nil {
		return s, err
	}
	if !f.trust {
		s.Options.TrustUpstreamTests = &f.trust
	}
	if f.catalog != "" && !exists(f.catalog) {
		return s, fmt.Errorf("there is no catalog %s", f.catalog)
	}
	for _, path := range f.results {
		content, err := os.ReadFile(path)
		if err != nil {
			return s, fmt.Errorf("--results: %w", err)
		}
		if _, err := dbt.ParseRunResults(path, content); err != nil {
			return s, err
		}
		s.Results = append(s.Results, &pb.Artifact{Source: &pb.Artifact_Content{Content: content}})
	}
	s.Prover, err = f.connect(dir)
	return s, err
}

type buildFlags struct {
	skipFlags
	outputFlags

	program, mode, format string
	dryRun                bool
}

func newBuildCommand() *cobra.Command {
	return newDBTCommand("build", "Run `dbt build`, and skip the tests that are proved",
		"  dbtprove build\n  dbtprove build --verify -- --select +orders\n  dbtprove build --dry-run")
}

func newTestCommand() *cobra.Command {
	return newDBTCommand("test", "Run `dbt test`, and skip the tests that are proved of tables built earlier",
		"  dbt run && dbtprove test --results target/run_results.json\n  dbtprove test --assume built -- --select orders")
}

func newDBTCommand(name, short, example string) *cobra.Command {
	f := &buildFlags{mode: string(runner.Auto), format: "text"}
	cmd := &cobra.Command{
		Use: name + " [PROJECT] [flags] [-- DBT_ARGS]", Short: short, Example: example,
		Long: short + ".\n\ndbt runs in PROJECT, with the arguments after --. The exit status is dbt's if dbt fails, and otherwise\n" +
			"that of `dbtprove check` on the nodes that ran.",
		DisableFlagsInUseLine: true,
		ValidArgsFunction:     cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:                  f.run,
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; dbt's own flags go after --, and `%s --help` lists the rest", err, cmd.CommandPath())
	})
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.program, "dbt", "dbt", "the dbt `program`")
	markNotFromProject(cmd, "dbt")
	choiceFlag(cmd, &f.mode, "mode", "whether to decide inside the run (dbt 1) or ahead of it (dbt 2)",
		string(runner.Auto), string(runner.Inside), string(runner.Ahead))
	flags.BoolVar(&f.dryRun, "dry-run", false, "only compile, and show what would be skipped")
	f.skipFlags.register(cmd)
	choiceFlag(cmd, &f.format, "format", "the format of the summary or plan", "text", "json")
	f.outputFlags.register(cmd)
	return cmd
}

func (f *buildFlags) run(cmd *cobra.Command, args []string) error {
	config, err := f.config(cmd, args)
	if err != nil {
		return err
	}
	r, err := runner.New(config)
	if err != nil {
		return err
	}
	defer r.Close()
	options := report.Options{Root: filepath.ToSlash(config.Project), Color: f.colored(cmd)}
	if f.dryRun {
		plan, err := r.Plan(cmd.Context())
		if err != nil {
			return err
		}
		return f.write(cmd, func(w io.Writer) error {
			if f.format == "json" {
				return report.JSON(w, plan)
			}
			return report.Plan(w, plan, options)
		})
	}

	result, err := r.Run(cmd.Context())
	if err != nil {
		return err
	}
	if r.LogsJSON() && f.format == "text" {
		cmd.SetOut(cmd.ErrOrStderr())
	}
	if result.Report != nil {
		err = f.write(cmd, func(w io.Writer) error {
			if f.format == "json" {
				return report.JSON(w, result.Report)
			}
			return report.Run(w, result.Report, f.verify, options)
		})
	}
	return f.status(cmd, result, err)
}

func (f *buildFlags) config(cmd *cobra.Command, args []string) (config runner.Config, err error) {
	dash := cmd.ArgsLenAtDash()
	if dash < 0 {
		dash = len(args)
	}
	config = runner.Config{
		Program: f.program, Args: append([]string{cmd.Name()}, args[dash:]...), Mode: runner.Mode(f.mode),
		Stdin: cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(),
	}
	if config.Project, err = projectDir(cmd, args); err != nil {
		return config, err
	}
	if dash > 0 {
		config.Dir = config.Project
	}
	config.Settings, err = f.settings(config.Project)
	return config, err
}

// status puts dbt's failure first, then one to write the report, then the check's.
func (f *buildFlags) status(cmd *cobra.Command, result runner.Result, unwritten error) error {
	contradicted := len(result.Report.GetSummary().GetContradicted())
	if contradicted > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "dbtprove: --verify FAILED: %d of the tests that would have been skipped did not pass\n", contradicted)
	}
	isError := func(f *pb.Finding) bool { return f.GetSeverity() == pb.Severity_SEVERITY_ERROR }
	switch {
	case result.Status != 0:
		return exitStatus(result.Status)
	case unwritten != nil:
		return unwritten
	case contradicted > 0 || slices.ContainsFunc(result.Report.GetFindings(), isError):
		return exitFindings
	}
	return nil
}

// newChannelCommand is the private server that the dbt module starts under a plain `dbt build`.
func newChannelCommand() *cobra.Command {
	f := &skipFlags{}
	cmd := &cobra.Command{
		Use: "channel [PROJECT]", Short: "Answer the dbt module until the standard input ends", Hidden: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := projectDir(cmd, args)
			if err != nil {
				return err
			}
			settings, err := f.settings(dir)
			if err != nil {
				return err
			}
			channel, err := runner.OpenChannel(settings)
			if err != nil {
				return err
			}
			defer channel.Close()
			fmt.Fprintln(cmd.OutOrStdout(), channel.Address, channel.Token)
			_, err = io.Copy(io.Discard, cmd.InOrStdin())
			return err
		},
	}
	f.register(cmd)
	return cmd
}
