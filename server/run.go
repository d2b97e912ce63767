package server

import (
	"context"
	"fmt"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dbt/invocation"
	"github.com/dbtprove/dbtprove/internal/lists"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/prover/skip"
)

// setting reads all that a request says of a run, but for what it selects.
func (c *call) setting(
	ctx context.Context, project *prover.Project, options *pb.Options, run *pb.Run, in *invocation.Invocation,
) (skip.Setting, error) {
	s := skip.Setting{
		Project: project, Options: optionsFrom(options, true), Vouched: project.Manifest.NewSet(), SameJob: run.GetSameJob(),
		Assume: skip.Assumptions{
			StableSources: assumes(options, pb.Assumption_ASSUMPTION_STABLE_SOURCES),
			Built:         assumes(options, pb.Assumption_ASSUMPTION_BUILT),
			History:       assumes(options, pb.Assumption_ASSUMPTION_HISTORY),
			NoErrors:      assumes(options, pb.Assumption_ASSUMPTION_NO_ERRORS),
		},
		Flags: skip.Flags{
			Builds: in.Command == "build", FullRefresh: in.On("full-refresh"), Empty: in.On("empty"),
			Sample: in.Value("sample") != "", Defer: in.On("defer"), StoreFailures: in.On("store-failures"),
		},
	}
	for _, artifact := range run.GetResults() {
		results, err := decode(ctx, c, artifact, "results", dbt.ParseRunResults)
		if err != nil {
			return s, err
		}
		s.Results = append(s.Results, results)
	}
	s.Latest, _ = decode(ctx, c, run.GetLatestResults(), "results", dbt.ParseRunResults) // it is optional, and nobody chose it
	for _, list := range []struct {
		field string
		ids   []string
		tests bool
	}{{"built", run.GetBuilt(), false}, {"passed", run.GetPassed(), true}} {
		for _, id := range list.ids {
			n := project.Manifest.Node(id)
			if n == nil || (n.Kind == dbt.Test || n.Kind == dbt.UnitTest) != list.tests {
				return s, fmt.Errorf("run.%s: the manifest has no %s that could have %[1]s", list.field, id)
			}
			s.Vouched.Add(n)
		}
	}
	return s, nil
}

func keptProto(k *skip.Kept) *pb.Kept {
	if k == nil {
		return nil
	}
	return &pb.Kept{Code: string(k.Code), Message: text(k.Message), Remedy: k.Remedy}
}

func costProto(c *skip.Cost) *pb.Cost {
	if c == nil {
		return nil
	}
	return &pb.Cost{Seconds: c.Seconds, Bytes: c.Bytes}
}

func skipSummaryProto(s skip.Summary) *pb.SkipSummary {
	summary := &pb.SkipSummary{
		Skipped: int32(s.Skipped), Run: int32(s.Run), Costed: int32(s.Costed), Contradicted: lists.Map(s.Contradicted, nodeID),
		Barred: keptProto(s.Barred),
		Kept: lists.Map(s.Kept, func(g skip.KeptGroup) *pb.KeptGroup {
			return &pb.KeptGroup{Example: keptProto(g.Example), Tests: lists.Map(g.Tests, nodeID)}
		}),
	}
	if s.Costed > 0 {
		summary.Saved = costProto(&s.Saved)
	}
	return summary
}
