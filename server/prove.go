package server

import (
	"context"
	"slices"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dbt/selection"
	"github.com/dbtprove/dbtprove/internal/lists"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/review"
	"github.com/dbtprove/dbtprove/review/finding"
	"github.com/dbtprove/dbtprove/testgen"
)

// largeProject is how many bytes of artifacts are worth letting go of early.
const largeProject = 8 << 20

// Prove implements the RPC.
func (s *Service) Prove(ctx context.Context, request *pb.ProveRequest) (*pb.ProveResponse, error) {
	return handle(ctx, s, request, func(ctx context.Context, c *call) (*pb.ProveResponse, error) { return c.prove(ctx, request) })
}

func (c *call) prove(ctx context.Context, request *pb.ProveRequest) (*pb.ProveResponse, error) {
	if err := checkCodes(request.GetIgnore()); err != nil {
		return nil, err
	}
	from := source{request.GetManifest(), request.GetCatalog(), request.GetOtherBranchManifest(), request.GetOptions(), request.GetRun()}
	project, err := c.compiledProject(ctx, from)
	if err != nil {
		return nil, err
	}
	extras := request.GetExtras()
	ask := review.Request{Untested: extras.GetUntestedFacts(), Faulty: extras.GetFaultyTests(), Advice: extras.GetAdvice()}
	var state *dbt.Manifest
	if baseline := request.GetBaselineManifest(); baseline != nil {
		if ask.Baseline, err = c.compiledProject(ctx, source{manifest: baseline, catalog: from.catalog, options: from.options}); err != nil {
			return nil, err
		}
		state = ask.Baseline.Manifest
	}
	selected, err := selection.Select(project.Manifest, selectionFrom(request.GetSelection(), state))
	if err != nil {
		return nil, err
	}
	var run *plannedRun
	if !request.GetVerdictsOnly() {
		if run, err = c.plannedRun(ctx, request, project, selected.Nodes); err != nil {
			return nil, err
		}
		if ask.Advice {
			ask.Advising.Price = run.price()
		}
		if request.GetSelection() == nil && run.Flags.Builds {
			selected.Nodes = run.Selected
		}
	}
	if ask.Selection = selected.Nodes; ask.Advice {
		ask.Advising.Edits = true
		if ask.Advising.Contradicted, err = testgen.Contradicted(ctx, project); err != nil {
			return nil, err
		}
	}
	options := optionsFrom(request.GetOptions(), !request.GetVerdictsOnly())
	ask.Once = !c.service.keeps(c.size)
	if c.service.isLocal() && c.size > largeProject {
		project.Manifest.Detach() // only the selection needed all of the text
		for _, a := range c.artifacts {
			a.json = nil
		}
	}
	report, err := review.Run(ctx, project.Prover(options), ask)
	if err != nil {
		return nil, err
	}

	about, manifest := c.describe(project, from, options.TrustTests), project.Manifest
	var nodes []*pb.Node
	if extras.GetGraph() || extras.GetSql() {
		nodes = graphProto(project, selected.Nodes, extras.GetSql())
	}
	var seeker *prover.Prover
	if extras.GetCounterexamples() || extras.GetUnitTests() || ask.Baseline != nil {
		seeker = project.Prover(options)
	}
	response := responseProto(ctx, reportWriter{report, manifest})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	response.Project, response.Nodes = about, nodes
	markVacuous(response, report.Findings)
	response.Findings = without(request.GetIgnore(), append(lists.Map(selected.Unmatched, unmatchedFinding), response.Findings...))
	if extras.GetSql() {
		for i, test := range report.Tests {
			response.Tests[i].Sql = test.Test.CompiledCode
		}
	}
	if run != nil {
		if err := run.plan(ctx, report, response); err != nil {
			return nil, err
		}
	}
	if seeker != nil {
		if err := addCounterexamples(ctx, seeker, extras, response); err != nil {
			return nil, err
		}
	}
	if response.Summary = summarize(response); request.GetBrief() {
		return brief(response), nil
	}
	return response, nil
}

func markVacuous(response *pb.ProveResponse, findings []finding.Finding) {
	vacuous := map[string]bool{}
	for _, f := range findings {
		for _, id := range f.Vacuous() {
			vacuous[id] = true
		}
	}
	for _, test := range response.GetTests() {
		test.Vacuous = vacuous[test.GetUniqueId()]
	}
}

func responseProto(ctx context.Context, r reportWriter) *pb.ProveResponse {
	untested := eachInParallel(ctx, r.Untested, untestedProto)
	r.Untested = nil // a large report should not be in memory twice
	return &pb.ProveResponse{
		Tests: eachInParallel(ctx, r.Tests, r.test), Models: lists.Map(r.Models, modelProto),
		Constraints: lists.Map(r.Constraints, r.constraint), Markers: lists.Map(r.Markers, r.marker),
		Declarations: lists.Map(r.Declarations, declarationProto), UntestedFacts: untested,
		Findings: lists.Map(r.Findings, findingProto), Advice: lists.Map(r.Advice, adviceProto), Changes: lists.Map(r.Changes, changeProto),
	}
}

// graphProto lists the relations that are selected or that the selection reads, parents first.
func graphProto(project *prover.Project, selected dbt.Set, withSQL bool) (nodes []*pb.Node) {
	manifest := project.Manifest
	ancestors := manifest.Ancestors(slices.Collect(selected.All())...)
	for _, n := range manifest.Nodes {
		isRelation := n.Kind == dbt.Model || n.Kind == dbt.Source || n.Kind == dbt.Seed || n.Kind == dbt.Snapshot
		if !isRelation || !selected.Has(n) && !ancestors.Has(n) {
			continue
		}
		file, text := project.Source(n)
		node := &pb.Node{UniqueId: n.ID, Name: nodeName(n), ResourceType: string(n.Kind), Parents: lists.Map(n.Parents, nodeID), File: file}
		if withSQL {
			node.RawSql, node.CompiledSql = text, n.CompiledCode
		}
		nodes = append(nodes, node)
	}
	return nodes
}
