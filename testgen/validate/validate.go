// Package validate runs suggested tests with real dbt, in a scratch project of its own.
package validate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/testgen"
)

// Options say where the tests run.
type Options struct {
	// DBT is the program.
	DBT string
	// Folder receives the scratch project. It must be empty, or not exist.
	Folder string
	// WithRefused adds the not_null tests that were refused as documented nullable.
	WithRefused bool
	// Own, if set, runs the tests on the user's tables. Otherwise they run on DuckDB, on generated rows.
	Own *Target
}

// Target is a target of the user's own project.
type Target struct {
	Project string // the project's folder
	Name    string // empty for the profile's default
	// ProfilesDir is empty where dbt would look by itself.
	ProfilesDir string
}

// Scratch is a scratch project that is ready to run.
type Scratch struct {
	options Options
	checks  []*check
}

// check is a test to run, and its outcome.
type check struct {
	test   *pb.Suggestion
	result *pb.ValidatedTest
	name   string
}

func checksOf(response *pb.SuggestResponse, withRefused bool) []*check {
	var checks []*check
	add := func(test *pb.Suggestion, refused bool) {
		checks = append(checks, &check{test: test, name: fmt.Sprintf("check_%d", len(checks)+1),
			result: &pb.ValidatedTest{Node: test.GetNode(), Columns: test.GetColumns(), Test: test.GetTest(), Refused: refused}})
	}
	for _, test := range response.GetSuggestions() {
		add(test, false)
	}
	if withRefused {
		for _, refusal := range documentedNullable(response) {
			add(&pb.Suggestion{Node: refusal.GetNode(), Columns: refusal.GetColumns(), Test: refusal.GetTest()}, true)
		}
	}
	return checks
}

func documentedNullable(response *pb.SuggestResponse) []*pb.Refusal {
	return slices.DeleteFunc(slices.Clone(response.GetRefusals()), func(r *pb.Refusal) bool {
		return r.GetReason() != string(testgen.DocumentedNullable)
	})
}

// Run runs dbt, and returns each test's outcome.
func (s *Scratch) Run(ctx context.Context) (*pb.Validation, error) {
	validation := &pb.Validation{}
	pending := map[string]*pb.ValidatedTest{}
	for _, c := range s.checks {
		validation.Tests = append(validation.Tests, c.result)
		if c.result.GetStatus() == "" {
			pending[c.name] = c.result
		}
	}
	if len(pending) == 0 {
		return validation, nil
	}

	results, err := s.options.test(ctx, len(pending))
	if err != nil {
		return nil, err
	}
	for _, result := range results.Results {
		if id := strings.Split(result.ID, "."); len(id) > 2 && pending[id[2]] != nil {
			pending[id[2]].Status, pending[id[2]].Message = result.Status, result.Message
		}
	}
	for _, result := range pending {
		if result.GetStatus() == "" {
			result.Status, result.Message = "error", "dbt did not run it"
		}
	}
	return validation, nil
}
