package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dbt/invocation"
	"github.com/dbtprove/dbtprove/dbt/selection"
	"github.com/dbtprove/dbtprove/internal/lists"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/review"
	"github.com/dbtprove/dbtprove/review/advice"
	"github.com/dbtprove/dbtprove/skip"
)

const defaultStateDir = "target/dbtprove/state"

// plannedRun is the run that a Prove request plans for.
type plannedRun struct {
	skip.Setting
	request *pb.ProveRequest
	in      *invocation.Invocation
	// unsettled says why the selection is not known, if it is not.
	unsettled error
}

// plannedRun reads the request's run; reported is what its Selection selects.
func (c *call) plannedRun(ctx context.Context, request *pb.ProveRequest, project *prover.Project, reported dbt.Set) (*plannedRun, error) {
	args := request.GetRun().GetArgs()
	if len(args) == 0 {
		args = plainBuild(request.GetSelection())
	}
	in, err := invocation.Parse(args, request.GetRun().GetEnv())
	if err != nil {
		return nil, err
	}
	if slices.Contains([]string{"run", "seed", "snapshot"}, in.Command) {
		return nil, fmt.Errorf("run.args: `dbt %s` has no tests to plan for; give build or test", in.Command)
	}
	p := &plannedRun{request: request, in: in}
	if p.Setting, err = c.setting(ctx, project, request.GetOptions(), request.GetRun(), in); err != nil {
		return nil, err
	}
	selected := selection.Selection{Nodes: reported}
	if !p.hasIDs() {
		selected, err = selection.Select(project.Manifest, selection.Request{
			Select: in.Values("select"), Exclude: in.Values("exclude"), Selector: in.Value("selector"),
			Indirect: cmp.Or(selection.Indirect(strings.ToLower(in.Value("indirect-selection"))),
				indirectSelections[request.GetSelection().GetIndirectSelection()]),
			ResourceTypes: in.Values("resource-type"), ExcludeResourceTypes: in.Values("exclude-resource-type"),
		})
		if errors.Is(err, selection.ErrNeedsIDs) {
			selected.Nodes, p.unsettled = reported, err
		} else if err != nil {
			return nil, err
		}
	}
	p.Selected = project.Manifest.NewSet()
	for n := range selected.Nodes.All() {
		if p.Flags.Builds || n.Kind == dbt.Test || n.Kind == dbt.UnitTest {
			p.Selected.Add(n)
		}
	}
	return p, nil
}

func (p *plannedRun) hasIDs() bool { return len(p.request.GetSelection().GetUniqueIds()) > 0 }

// plainBuild gives the arguments of a `dbt build` of a selection, but for its unique ids.
func plainBuild(s *pb.Selection) []string {
	args := []string{"build"}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				args = append(args, flag, value)
			}
		}
	}
	if len(s.GetUniqueIds()) == 0 {
		add("--select", s.GetSelect()...)
		add("--exclude", s.GetExclude()...)
		add("--selector", s.GetSelector())
		add("--indirect-selection", string(indirectSelections[s.GetIndirectSelection()]))
	}
	return args
}

// plan marks the tests of the response that the run may skip, and adds the means to do so.
func (p *plannedRun) plan(ctx context.Context, report *review.Report, response *pb.ProveResponse) error {
	plan := &pb.Plan{Args: p.in.Args(), Assumed: len(p.request.GetRun().GetArgs()) == 0, Inside: p.request.GetRun().GetInside()}
	plan.Description = "`dbt " + strings.Join(plan.GetArgs(), " ") + "`"
	if plan.GetAssumed() {
		plan.Description = fmt.Sprintf("a plain `dbt build` of the selection: %d nodes", p.Selected.Len())
	}
	response.Plan = plan
	if p.Options.TrustTests == response.GetProject().GetTrustedUpstreamTests() {
		p.Verdicts = make(map[*dbt.Node]*prover.Proof, len(report.Tests))
		for _, result := range report.Tests {
			p.Verdicts[result.Test] = result.Proof
		}
	}
	var run *skip.Run
	var err error
	rest := p.Setting
	if !plan.GetInside() {
		if run, err = p.planAhead(ctx, report, plan); err != nil {
			return err
		}
		rest.Selected = p.Project.Manifest.NewSet()
		for n := range p.Selected.All() {
			if !run.Decision(n).Free() {
				rest.Selected.Add(n)
			}
		}
	}
	rehearsed, scans, err := skip.Rehearse(ctx, rest)
	if err != nil {
		return err
	}
	run = cmp.Or(run, rehearsed)
	response.Scans, plan.Summary = lists.Map(scans, scanProto), skipSummaryProto(run.Summary())
	for i, result := range report.Tests {
		decision, test := run.Decision(result.Test), response.Tests[i]
		test.Skip, test.Kept, test.Cost = decision.Free(), keptProto(decision.Kept), costProto(run.LastCost(result.Test))
		if !p.Selected.Has(result.Test) {
			if result.Proof != nil {
				test.Kept = keptProto(&skip.Kept{Code: skip.Selection, Message: "the run does not select it"})
			}
		} else if test.Way = ways[decision.Way]; test.Skip {
			test.Proof = proofProto(decision.Proof)
		}
	}
	return nil
}

// planAhead decides which tests dbt's command line can leave out, and puts the means to do so into the plan.
func (p *plannedRun) planAhead(ctx context.Context, report *review.Report, plan *pb.Plan) (*skip.Run, error) {
	proved := p.Project.Manifest.NewSet()
	for _, result := range report.Tests {
		if result.Proof != nil {
			proved.Add(result.Test)
		}
	}
	run, err := skip.Predict(ctx, p.Setting, proved)
	if err != nil {
		return nil, err
	}
	// Without arguments, unique ids are all there is to say what runs.
	onlyIDs := p.hasIDs() && len(p.request.GetRun().GetArgs()) == 0
	excludes := p.in.CanExclude(p.hasDefaultSelector()) && !onlyIDs
	if p.unsettled != nil || !excludes && !p.hasIDs() {
		run.KeepAll("beside this selection, dbt cannot be told exactly which tests to leave out",
			"give Selection.unique_ids, from `dbt ls`")
	}
	if reason, remedy := p.barOfDBT2(); reason != "" {
		run.KeepAll(reason, remedy)
	}
	if !plan.GetAssumed() {
		scannable, err := run.Scannable(ctx)
		if err != nil {
			return nil, err
		}
		plan.Scannable = lists.Map(scannable, nodeID)
	}
	if run.Summary().Proved == 0 && !onlyIDs {
		return run, nil
	}
	var left, selected []string
	for n := range p.Selected.All() {
		if selected = append(selected, n.ID); run.Decision(n).Free() {
			left = append(left, n.ID)
		}
	}
	dir := cmp.Or(p.request.GetRun().GetStateDir(), defaultStateDir)
	args, list := p.in.LeavingOut(left, selected, dir, excludes)
	plan.Args, plan.Files = args, []*pb.File{{Path: path.Join(dir, invocation.ListFile), Content: list}}
	return run, nil
}

// barOfDBT2 says why dbt 2 may not run as planned, if it may not.
func (p *plannedRun) barOfDBT2() (reason, remedy string) {
	m := p.Project.Manifest
	unselected := func() []*dbt.Node {
		return slices.Collect(m.Ancestors(slices.Collect(p.Selected.All())...).Difference(p.Selected).All())
	}
	switch compute := p.in.Value("compute"); {
	case !m.Metadata.IsDBT2():
	case p.in.On("manage-state"):
		return "with managed state, dbt may reuse a table in place of building it", "dbt's --no-manage-state"
	case compute != "" && compute != "remote":
		return "with --compute " + compute + ", the SQL runs on another engine", ""
	case p.Flags.Defer && p.in.Value("state") == "" && p.in.Value("defer-state") == "" && slices.ContainsFunc(unselected(), (*dbt.Node).Stored):
		return "dbt may defer to its platform's manifest, which it does not fetch once --state lists the tests to leave out",
			"dbt's --no-defer, or --defer-state DIR"
	}
	return "", ""
}

// hasDefaultSelector errs on the side of yes, where Jinja decides it.
func (p *plannedRun) hasDefaultSelector() bool {
	for _, selector := range p.Project.Manifest.Selectors() {
		if !slices.Contains([]any{nil, false}, selector.Default) {
			return true
		}
	}
	return p.request.GetRun().GetDefaultSelector()
}

// price gives what each test took in the run's earlier results.
func (p *plannedRun) price() advice.Price {
	earlier := skip.Follow(p.Setting)
	return func(test *dbt.Node) (float64, int64) {
		cost := cmp.Or(earlier.LastCost(test), &skip.Cost{})
		return cost.Seconds, cost.Bytes
	}
}
