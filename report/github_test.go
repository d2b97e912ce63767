package report

import (
	"regexp"
	"strings"
	"testing"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
)

func TestGitHub(t *testing.T) {
	want := `::error title=dbtprove an-error,file=dbt/orders.sql,line=1,col=8::wrong (dbt/orders.sql:1:8)
::warning title=dbtprove lost-proof,file=dbt/orders.sql,line=2::not_null_id is no longer proved: the filter went%0Aother is no longer proved: so did this (dbt/orders.sql:2)
::warning title=dbtprove a-warning::odd
::notice title=dbtprove a-note,file=dbt/my tests/a.sql::vague (dbt/my tests/a.sql)
Proved 1 of 2 tests. Analyzed 1 of 1 model. 1 error, 1 warning.
`
	if got := view(t, GitHub, sample(t)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestGitHubKeepsNamesAsText(t *testing.T) {
	command := regexp.MustCompile(`^::\w+ title=[^:,]+(,file=[^:,]+)?(,line=\d+)?(,col=\d+)?::[^\r\x1b]+$`)
	lines := strings.Split(view(t, GitHub, hostileSample(t)), "\n")
	if len(lines) != 6 {
		t.Fatalf("got %q", lines)
	}
	for _, line := range lines[:4] {
		if !command.MatchString(line) || !strings.Contains(line, "%250A,x=y%0A") {
			t.Errorf("got %q", line)
		}
	}
}

func TestOneLineNamesOnlySomeOfItsLosses(t *testing.T) {
	response := &pb.ProveResponse{}
	for range namedLosses + 3 {
		response.Changes = append(response.Changes, sample(t).GetChanges()[0])
	}
	if got := view(t, GitHub, response); strings.Count(got, "no longer") != namedLosses || !strings.Contains(got, "and 3 more") {
		t.Errorf("got %s", got)
	}
}

func TestTextIsNoCommandToARunner(t *testing.T) {
	response := hostileSample(t)
	response.Tests[1].Reason.Message = " ::error::no ##vso[task.complete]"
	if got := view(t, Text, response); regexp.MustCompile(`(?m)^\s*::|##(vso)?\[`).MatchString(got) {
		t.Errorf("got %s", got)
	}
}
