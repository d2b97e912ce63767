package server

import (
	"context"
	"errors"
	"os"

	"connectrpc.com/connect"

	"github.com/dbtprove/dbtprove/dbt/selection"
	"github.com/dbtprove/dbtprove/internal/lists"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/testgen"
	"github.com/dbtprove/dbtprove/testgen/datahub"
	"github.com/dbtprove/dbtprove/testgen/documents"
	"github.com/dbtprove/dbtprove/testgen/evidence"
)

// Suggest implements the RPC.
func (s *Service) Suggest(ctx context.Context, request *pb.SuggestRequest) (*pb.SuggestResponse, error) {
	return handle(ctx, s, request, func(ctx context.Context, c *call) (*pb.SuggestResponse, error) { return c.suggest(ctx, request) })
}

// WithDataHub lets requests read and write the given DataHub. They can name no other.
func (s *Service) WithDataHub(config *datahub.Config) *Service {
	s.datahub = config
	return s
}

func (c *call) suggest(ctx context.Context, request *pb.SuggestRequest) (*pb.SuggestResponse, error) {
	pages, err := c.service.documents(request)
	if err != nil {
		return nil, err
	}
	ask := testgen.Request{Options: optionsFrom(request.GetOptions(), true), Sources: []evidence.Source{pages}}
	var hub *datahub.Client
	if use := request.GetDatahub(); use != nil {
		if hub, err = c.service.connectDataHub(ctx, use); err != nil {
			return nil, err
		}
		defer hub.Close()
		ask.Sources = append(ask.Sources, hub)
	}
	from := source{manifest: request.GetManifest(), catalog: request.GetCatalog(), options: request.GetOptions()}
	if from.manifest == nil && hub != nil {
		ask.Project, err = hub.Project(ctx, from.options.GetDialect())
	} else {
		ask.Project, err = c.project(ctx, from)
	}
	if err != nil {
		return nil, blameDataHub(err)
	}
	selected, err := selection.Select(ask.Manifest, selectionFrom(request.GetSelection(), nil))
	if err != nil {
		return nil, err
	}
	ask.Selected = selected.Nodes.Has
	report, err := testgen.Suggest(ctx, ask)
	if err != nil {
		return nil, blameDataHub(err)
	}

	response := suggestProto(report)
	response.Project = c.describe(ask.Project, from, ask.Options.TrustTests)
	response.Findings = append(lists.Map(selected.Unmatched, unmatchedFinding), response.Findings...)
	if request.GetDatahub().GetWriteBack() {
		written, err := hub.WriteCoverage(ctx, report.Coverage)
		if err != nil {
			return nil, blameDataHub(err)
		}
		response.WrittenBack = int32(written)
	}
	if request.GetDatahub().GetPublishGaps() {
		ids := lists.Map(report.Gaps, func(gap testgen.Gap) string { return gap.Table.ID })
		if response.GapsUrn, err = hub.PublishGaps(ctx, response.GetProject().GetName(), report.GapsMarkdown(), ids); err != nil {
			return nil, blameDataHub(err)
		}
	}
	return response, nil
}

// documents returns those that a request holds, and those in the folder that it names.
func (s *Service) documents(request *pb.SuggestRequest) (documents.Pages, error) {
	pages := lists.Map(request.GetDocuments(), func(d *pb.Document) documents.Document {
		return documents.Document{Name: d.GetName(), Content: d.GetContent()}
	})
	name := request.GetDocumentsPath()
	if name == "" {
		return pages, nil
	}
	folder := os.DirFS(name)
	if !s.isLocal() {
		root, inside, err := openRoot(s.root, name)
		if err != nil {
			return nil, err
		}
		defer root.Close()
		sub, err := root.OpenRoot(inside)
		if err != nil {
			return nil, fileError(name, err)
		}
		defer sub.Close()
		folder = sub.FS()
	}
	found, err := documents.ReadFolder(folder, name)
	return append(pages, found...), err
}

func (s *Service) connectDataHub(ctx context.Context, use *pb.DataHubUse) (*datahub.Client, error) {
	if s.datahub == nil {
		return nil, connect.NewError(connect.CodeFailedPrecondition, errors.New("this server has no DataHub: start it with --datahub"))
	}
	hub, err := datahub.Connect(ctx, *s.datahub, use.GetWriteBack() || use.GetPublishGaps())
	return hub, blameDataHub(err)
}

// blameDataHub keeps DataHub's failures from being taken for the request's fault.
func blameDataHub(err error) error {
	if errors.Is(err, datahub.ErrFailed) && !errors.Is(err, context.Canceled) {
		return connect.NewError(connect.CodeUnavailable, errors.New(text(err.Error())))
	}
	return err
}
