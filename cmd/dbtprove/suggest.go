package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/report"
	"github.com/dbtprove/dbtprove/server"
	"github.com/dbtprove/dbtprove/testgen/datahub"
	"github.com/dbtprove/dbtprove/testgen/documents"
	"github.com/dbtprove/dbtprove/testgen/properties"
)

// dataHubFlags say how to reach DataHub. Its token is no flag, since a command line is visible to all.
type dataHubFlags struct {
	enabled bool
	datahub.Config
}

func (f *dataHubFlags) register(cmd *cobra.Command, usage string) {
	cmd.Flags().BoolVar(&f.enabled, "datahub", false, usage)
	cmd.Flags().StringVar(&f.GMS, "gms", "", "DataHub's `URL` (default: the variable DATAHUB_GMS_URL); its token is read from DATAHUB_GMS_TOKEN")
	cmd.Flags().StringVar(&f.Server, "datahub-mcp", datahub.DefaultCommand, "DataHub's MCP server: a `command` to start, or a URL")
	markNotFromProject(cmd, "datahub", "gms", "datahub-mcp")
}

// config is nil unless DataHub was asked for.
func (f *dataHubFlags) config() *datahub.Config {
	if !f.enabled {
		return nil
	}
	return &datahub.Config{Server: f.Server, GMS: cmp.Or(f.GMS, os.Getenv("DATAHUB_GMS_URL")), Token: os.Getenv("DATAHUB_GMS_TOKEN")}
}

// evidenceFlags are what suggest and validate share: all that settles the suggestions.
type evidenceFlags struct {
	artifactFlags
	selectionFlags
	optionFlags
	connectionFlags
	outputFlags
	hub dataHubFlags

	documents, format string
}

func (f *evidenceFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var((*filePath)(&f.documents), "documents", "a `folder` of Markdown that documents the tables")
	must(cmd.MarkFlagDirname("documents"))
	f.hub.register(cmd, "read DataHub too; without a manifest, take nodes and lineage from it")
	f.selectionFlags.register(cmd)
	f.optionFlags.register(cmd)
	f.artifactFlags.register(cmd)
	f.format = "text"
	choiceFlag(cmd, &f.format, "format", "the report's format", "text", "json")
	f.outputFlags.register(cmd)
	f.connectionFlags.register(cmd)
}

func (f *evidenceFlags) suggest(ctx context.Context, dir string, use *pb.DataHubUse) (_ *pb.SuggestResponse, err error) {
	request := &pb.SuggestRequest{Selection: f.selection()}
	if request.Options, err = f.options(); err != nil {
		return nil, err
	}
	// Without a manifest, DataHub supplies the nodes.
	if request.Manifest, request.Catalog, err = f.artifacts(dir); err != nil && !f.hub.enabled {
		return nil, err
	}
	if f.hub.enabled {
		request.Datahub = use
	}
	if f.documents != "" {
		pages, err := documents.ReadFolder(os.DirFS(f.documents), filepath.ToSlash(f.documents))
		if err != nil {
			return nil, err
		}
		for _, page := range pages {
			request.Documents = append(request.Documents, &pb.Document{Name: strings.ToValidUTF8(page.Name, "?"), Content: page.Content})
		}
	}
	service, err := f.connect(dir)
	if err != nil {
		return nil, err
	}
	if local, ok := service.(*server.Service); ok {
		local.WithDataHub(f.hub.config())
	}
	return service.Suggest(ctx, request)
}

type suggestFlags struct {
	evidenceFlags
	apply, explain bool
	use            pb.DataHubUse
}

func newSuggestCommand() *cobra.Command {
	f := &suggestFlags{}
	cmd := &cobra.Command{
		Use:   "suggest [PROJECT]",
		Short: "Propose the missing tests, each with its evidence",
		Long: "Suggest proposes the tests that the project's descriptions, a folder of Markdown or DataHub justify,\n" +
			"and says which tempting tests it refused. It prints the change to the project's YAML as a diff.",
		Example: "  dbtprove suggest --documents docs\n" +
			"  dbtprove suggest --select orders --write\n" +
			"  dbtprove suggest --datahub --write-back --publish-gaps",
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.apply, "write", false, "add the tests to the project's YAML")
	flags.BoolVar(&f.explain, "explain", false, "show all evidence, every refusal and every gap")
	flags.BoolVar(&f.use.WriteBack, "write-back", false, "store each table's evidenced coverage in DataHub")
	flags.BoolVar(&f.use.PublishGaps, "publish-gaps", false, "save what to document first as a Document in DataHub")
	markNotFromProject(cmd, "write", "write-back", "publish-gaps")
	f.register(cmd)
	return cmd
}

func (f *suggestFlags) run(cmd *cobra.Command, args []string) error {
	dir, err := projectDir(cmd, args)
	switch {
	case err != nil:
		return err
	case (f.use.GetWriteBack() || f.use.GetPublishGaps()) && !f.hub.enabled:
		return errors.New("--write-back and --publish-gaps need --datahub")
	case f.apply && !exists(filepath.Join(dir, "dbt_project.yml")):
		return fmt.Errorf("--write: there is no dbt_project.yml in %s", dir)
	}
	ctx, hideProgress := showProgress(cmd)
	response, err := f.suggest(ctx, dir, &f.use)
	hideProgress()
	if err != nil {
		return err
	}
	var plan properties.Plan
	if f.apply || f.format == "text" {
		if plan, err = properties.NewPlan(dir, response); err != nil {
			return err
		}
	}
	options := report.Options{Explain: f.explain, Color: f.colored(cmd)}
	err = f.write(cmd, func(w io.Writer) error {
		if f.format == "json" {
			return report.JSON(w, response)
		}
		var diff strings.Builder
		for _, change := range plan.Changes {
			if !f.apply {
				diff.WriteString(udiff.Unified("a/"+change.Path, "b/"+change.Path, change.Before, change.After))
			}
		}
		return report.Suggestions(w, response, diff.String(), options)
	})
	if err != nil {
		return err
	}
	for _, skipped := range plan.Skipped {
		fmt.Fprintln(cmd.ErrOrStderr(), "dbtprove: left out of the YAML:", skipped)
	}
	if f.apply {
		for _, change := range plan.Changes {
			if err := change.Save(dir); err != nil {
				return err
			}
			fmt.Fprintln(cmd.ErrOrStderr(), "dbtprove: wrote", filepath.Join(dir, change.Path))
		}
	}
	return nil
}
