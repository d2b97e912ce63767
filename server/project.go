package server

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"connectrpc.com/connect"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dbt/selection"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/prover"
)

// source is the part of a request that settles a project. Only the manifest is required.
type source struct {
	manifest, catalog, otherBranch *pb.Artifact
	dialect                        string
}

// project loads a project, or finds it in the cache with all that was learnt of it.
func (c *call) project(ctx context.Context, from source) (project *prover.Project, err error) {
	if from.manifest == nil {
		return nil, errors.New("the request has no manifest")
	}
	in := prover.Input{Dialect: from.dialect, Files: c.service.projectFiles, Cache: c.service.plans}
	if in.Manifest, err = c.manifest(ctx, from.manifest); err != nil {
		return nil, err
	}
	if in.Catalog, err = c.catalog(ctx, from.catalog); err != nil {
		return nil, err
	}
	if in.OtherBranch, err = c.manifest(ctx, from.otherBranch); err != nil {
		return nil, err
	}
	key := strings.Join([]string{"project", c.digest(from.manifest), c.digest(from.catalog), c.digest(from.otherBranch), from.dialect}, " ")
	size := int64(len(c.artifacts[from.manifest].json))
	return cached(ctx, c.service.cache, key, size, func(context.Context) (*prover.Project, error) { return prover.Load(in) })
}

// compiledProject is project for work that needs the manifest's compiled SQL.
func (c *call) compiledProject(ctx context.Context, from source) (*prover.Project, error) {
	project, err := c.project(ctx, from)
	if err != nil {
		return nil, err
	}
	if err := project.Manifest.CheckCompiled(); err != nil {
		return nil, connect.NewError(connect.CodeFailedPrecondition, fmt.Errorf("%s: %w", c.artifacts[from.manifest].name, err))
	}
	return project, nil
}

func (c *call) describe(project *prover.Project, from source, trust bool) *pb.Project {
	about := project.Manifest.Metadata
	return &pb.Project{
		Name: about.ProjectName, DbtVersion: about.DBTVersion, Adapter: about.Adapter, Dialect: project.Dialect(),
		TrustedUpstreamTests: trust, ManifestDigest: c.digest(from.manifest), CatalogDigest: c.digest(from.catalog),
	}
}

var indirectSelections = map[pb.IndirectSelection]selection.Indirect{
	pb.IndirectSelection_INDIRECT_SELECTION_EAGER:     selection.Eager,
	pb.IndirectSelection_INDIRECT_SELECTION_CAUTIOUS:  selection.Cautious,
	pb.IndirectSelection_INDIRECT_SELECTION_BUILDABLE: selection.Buildable,
	pb.IndirectSelection_INDIRECT_SELECTION_EMPTY:     selection.Empty,
}

// selectionFrom reads a selection; state, which may be nil, is what its state: methods compare with.
func selectionFrom(s *pb.Selection, state *dbt.Manifest) selection.Request {
	return selection.Request{
		Select: s.GetSelect(), Exclude: s.GetExclude(), Selector: s.GetSelector(), IDs: s.GetUniqueIds(),
		Indirect: indirectSelections[s.GetIndirectSelection()], State: state,
	}
}
