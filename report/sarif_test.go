package report

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
)

// oasisSchema reads the schema out of the library, which does not export it. The library's own
// Validate would check what it decoded, not what was written.
func oasisSchema(t *testing.T) string {
	t.Helper()
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(source), "`")[1]
}

func validRun(t *testing.T, response *pb.ProveResponse) *sarif.Run {
	t.Helper()
	written := view(t, SARIF, response)
	result, err := gojsonschema.Validate(gojsonschema.NewStringLoader(oasisSchema(t)), gojsonschema.NewStringLoader(written))
	if err != nil {
		t.Fatal(err)
	} else if !result.Valid() {
		t.Fatal(result.Errors())
	}
	log := &sarif.Report{}
	if err := json.Unmarshal([]byte(written), log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestSARIF(t *testing.T) {
	run := validRun(t, sample(t))
	var got []string
	for _, result := range run.Results {
		at := result.Locations[0].PhysicalLocation
		got = append(got, fmt.Sprint(result.Level, " ", *result.RuleID, " ", *at.ArtifactLocation.URI, ":", *at.Region.StartLine))
		if !slices.ContainsFunc(run.Tool.Driver.Rules, func(rule *sarif.ReportingDescriptor) bool { return *rule.ID == *result.RuleID }) {
			t.Errorf("no rule %s", *result.RuleID)
		}
	}
	want := []string{
		"error an-error dbt/orders.sql:1", "warning lost-proof dbt/orders.sql:2",
		"warning a-warning dbt/dbt_project.yml:1", "note a-note dbt/my%20tests/a.sql:1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if results := validRun(t, &pb.ProveResponse{}).Results; results == nil {
		t.Error("a clean project must have an empty list of results, which closes earlier alerts")
	}
}

func TestSARIFKeepsNamesAsText(t *testing.T) {
	result := validRun(t, hostileSample(t)).Results[0]
	if text := *result.Message.Text; !strings.Contains(text, " {{0}} ") || strings.Contains(text, "](") {
		t.Errorf("got %q", text)
	}
	uri, err := url.Parse(*result.Locations[0].PhysicalLocation.ArtifactLocation.URI)
	if err != nil || !strings.HasSuffix(uri.Path, "<!--") || uri.Scheme+uri.Fragment != "" {
		t.Errorf("got %v, %v", uri, err)
	}
}
