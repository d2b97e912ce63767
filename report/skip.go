package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/fatih/color"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
)

// Run writes what ends `dbtprove build`: the errors that it found, and what became of the tests.
func Run(w io.Writer, response *pb.DecideResponse, verified bool, options Options) error {
	t := text{terminal{bufio.NewWriter(w), options.Color}, options}
	summary := response.GetSummary()
	t.line(0)
	errors := slices.DeleteFunc(slices.Clone(response.GetFindings()), func(f *pb.Finding) bool {
		return f.GetSeverity() != pb.Severity_SEVERITY_ERROR
	})
	section(t, "Errors", errors, t.finding)
	section(t, "Would have been skipped, but did not pass", summary.GetContradicted(), func(id string) {
		t.line(2, span{"✗", color.FgRed}, plain(id))
	})
	if verified {
		t.skipSummary(summary, "dbtprove: %s could have been skipped and passed, %d others run", "skipping them would save")
	} else {
		t.skipSummary(summary, "dbtprove: %s skipped, %d run", "saved")
	}
	if others := len(response.GetFindings()) - len(errors); others > 0 {
		t.line(2, faint(count(others, "lesser finding")+" on what ran; see `dbtprove check`"))
	}
	return t.out.Flush()
}

// Plan writes what a run would skip, and why it would keep other proved tests.
func Plan(w io.Writer, response *pb.ProveResponse, options Options) error {
	t := text{terminal{bufio.NewWriter(w), options.Color}, options}
	var skipped, kept []*pb.TestResult
	for _, test := range response.GetTests() {
		if test.GetSkip() {
			skipped = append(skipped, test)
		} else if test.GetKept() != nil {
			kept = append(kept, test)
		}
	}
	section(t, "Would skip", skipped, func(test *pb.TestResult) {
		t.line(2, span{"✓", color.FgGreen}, plain(test.GetName()), t.at(test.GetLocation()))
		t.line(6, plain(test.GetProof().GetSummary()))
	})
	section(t, "Proved, but would run", kept, func(test *pb.TestResult) {
		t.line(2, span{"•", color.FgYellow}, plain(test.GetName()), t.at(test.GetLocation()))
		t.line(6, plain(test.GetKept().GetMessage()), remedy(test.GetKept()))
	})
	t.line(0, faint("Planned ahead for"), faint(response.GetPlan().GetDescription()))
	t.skipSummary(response.GetPlan().GetSummary(), "dbtprove: would skip %s and run %d", "would save")
	return t.out.Flush()
}

func (t text) skipSummary(s *pb.SkipSummary, counts, saves string) {
	t.line(0, bold(fmt.Sprintf(counts, count(s.GetSkipped(), "test"), s.GetRun())))
	if barred := s.GetBarred(); barred != nil {
		t.line(2, span{"no test can be skipped:", color.FgYellow}, plain(barred.GetMessage()), remedy(barred))
	}
	for _, group := range s.GetKept() {
		kept := group.GetExample()
		lead := fmt.Sprintf("%d proved but kept (%s):", len(group.GetTests()), kept.GetCode())
		if len(group.GetTests()) > 1 {
			lead += " for one,"
		}
		t.line(2, plain(lead), plain(kept.GetMessage()), remedy(kept))
	}
	if saved := s.GetSaved(); saved != nil {
		t.line(2, plain(saves), plain(amount(saved)), faint(fmt.Sprintf("(what %d of them took when they last ran)", s.GetCosted())))
	}
}

func amount(cost *pb.Cost) string {
	took := time.Duration(cost.GetSeconds() * float64(time.Second)).Round(10 * time.Millisecond).String()
	if cost.GetBytes() > 0 {
		return took + " and " + humanize.Bytes(uint64(cost.GetBytes()))
	}
	return took
}

func remedy(kept *pb.Kept) span {
	if kept.GetRemedy() == "" {
		return span{}
	}
	return span{"[to skip: " + kept.GetRemedy() + "]", color.FgCyan}
}
