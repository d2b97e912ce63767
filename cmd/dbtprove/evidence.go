package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/server"
	"github.com/dbtprove/dbtprove/testgen/datahub"
	"github.com/dbtprove/dbtprove/testgen/documents"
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
	viewFlags
	hub dataHubFlags

	documents string
}

func (f *evidenceFlags) register(cmd *cobra.Command) {
	folderFlag(cmd, &f.documents, "documents", "a `folder` of Markdown that documents the tables")
	f.hub.register(cmd, "read DataHub too; without a manifest, take nodes and lineage from it")
	f.selectionFlags.register(cmd)
	f.optionFlags.register(cmd)
	f.artifactFlags.register(cmd)
	f.viewFlags.register(cmd)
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
