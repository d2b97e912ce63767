package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/dbtprove/dbtprove/internal/progress"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/report"
	"github.com/dbtprove/dbtprove/testgen/validate"
)

type validateFlags struct {
	evidenceFlags
	scratch validate.Options
	target  validate.Target
}

func newValidateCommand() *cobra.Command {
	f := &validateFlags{}
	cmd := &cobra.Command{
		Use:   "validate [PROJECT]",
		Short: "Run the suggested tests with dbt, in a scratch project",
		Long: "Validate runs what `dbtprove suggest` proposes, and changes none of the project's files.\n" +
			"It runs on DuckDB with generated rows or, with --target, on the project's own tables.\n\n" +
			"The exit status is 0 if every test passes, 1 if one does not, and 2 if they could not be run.",
		Example: "  dbtprove validate --documents docs --with-refused\n" +
			"  dbtprove validate --target dev",
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.scratch.WithRefused, "with-refused", false, "also run the not_null tests that were refused as documented nullable")
	flags.StringVar(&f.target.Name, "target", "", "run on the tables of the manifest, through this `target` of the project's profile")
	folderFlag(cmd, &f.target.ProfilesDir, "profiles-dir", "the `folder` of profiles.yml (default: where dbt looks)")
	folderFlag(cmd, &f.scratch.Folder, "keep", "make the scratch project in this empty `folder`, and keep it")
	flags.StringVar(&f.scratch.DBT, "dbt", "dbt", "the dbt `program`")
	markNotFromProject(cmd, "target", "profiles-dir", "keep", "dbt")
	f.register(cmd)
	return cmd
}

func (f *validateFlags) run(cmd *cobra.Command, args []string) (err error) {
	if f.target.Project, err = projectDir(cmd, args); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, hide := progress.Show(ctx, cmd.ErrOrStderr(), "Validating")
	response, validation, err := f.validate(ctx)
	hide()
	if err != nil {
		return err
	}
	err = f.print(cmd, validation, func(w io.Writer) error {
		return report.Validation(w, validation, response, report.Options{Color: f.colored(cmd)})
	})
	failed := func(test *pb.ValidatedTest) bool { return test.GetStatus() != "pass" && test.GetStatus() != "skipped" }
	if err == nil && slices.ContainsFunc(validation.GetTests(), failed) {
		return exitFindings
	}
	return err
}

func (f *validateFlags) validate(ctx context.Context) (*pb.SuggestResponse, *pb.Validation, error) {
	response, err := f.suggest(ctx, f.target.Project, &pb.DataHubUse{})
	if err != nil {
		return nil, nil, err
	}
	if f.target.Name != "" {
		f.scratch.Own = &f.target
	}
	if f.scratch.Folder == "" {
		if f.scratch.Folder, err = os.MkdirTemp("", "dbtprove-validate-"); err != nil {
			return nil, nil, err
		}
		defer os.RemoveAll(f.scratch.Folder)
	}
	scratch, err := validate.Write(response, f.scratch)
	if err != nil {
		return nil, nil, err
	}
	validation, err := scratch.Run(ctx)
	return response, validation, err
}
