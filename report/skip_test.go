package report

import (
	"strings"
	"testing"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
)

func TestRun(t *testing.T) {
	var out strings.Builder
	err := Run(&out, &pb.DecideResponse{
		Findings: []*pb.Finding{{Severity: pb.Severity_SEVERITY_WARNING}},
		Summary: &pb.SkipSummary{
			Skipped: 3, Run: 5, Costed: 2, Saved: &pb.Cost{Seconds: 61.234, Bytes: 2e9},
			Kept: []*pb.KeptGroup{{Tests: []string{"a", "b"}, Example: &pb.Kept{Code: "history", Message: "m is\nincremental", Remedy: "--assume history"}}},
		},
	}, false, Options{})
	const want = `
dbtprove: 3 tests skipped, 5 run
  2 proved but kept (history): for one, m is incremental [to skip: --assume history]
  saved 1m1.23s and 2.0 GB (what 2 of them took when they last ran)
  1 lesser finding on what ran; see ` + "`dbtprove check`\n"
	if err != nil || out.String() != want {
		t.Errorf("got %v\n%s", err, out.String())
	}
}
