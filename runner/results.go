package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dbtprove/dbtprove/dbt/invocation"
	"github.com/dbtprove/dbtprove/internal/lists"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
)

// resultsFile is a run_results.json with all that it holds kept as it is.
type resultsFile struct {
	fields  map[string]json.RawMessage
	args    map[string]any
	results []map[string]json.RawMessage
}

func parseResultsFile(data []byte) (f resultsFile, err error) {
	if err := json.Unmarshal(data, &f.fields); err != nil {
		return f, err
	}
	return f, errors.Join(json.Unmarshal(f.fields["args"], &f.args), json.Unmarshal(f.fields["results"], &f.results))
}

func readResultsFile(path string) (resultsFile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return resultsFile{}, err
	}
	return parseResultsFile(data)
}

// completeResults makes the run's results serve `dbt retry`. Each test that was left out but not
// borne out gets its entry from the results at late, or else one with the given status. The other
// scannable tests pass, as they were cleared. And --state is again the user's, since a retry defers to it.
func (r *Runner) completeResults(tests []string, status, late string, scannable []string, cleared map[string]*pb.DecideResponse) error {
	path := filepath.Join(r.target, "run_results.json")
	file, err := readResultsFile(path)
	if err != nil {
		return err
	}
	ran := map[string]map[string]json.RawMessage{}
	lateFile, _ := readResultsFile(late) // if dbt wrote none, a retry must run those tests
	for _, result := range lateFile.results {
		ran[string(result["unique_id"])] = result
	}
	blank, err := parseResultsFile([]byte(invocation.List(tests)))
	if err != nil {
		return err
	}
	for _, result := range blank.results {
		result["status"] = json.RawMessage(strconv.Quote(status))
		if real, ok := ran[string(result["unique_id"])]; ok {
			result = real
		}
		file.results = append(file.results, result)
	}
	passed := slices.DeleteFunc(slices.Clone(scannable), func(id string) bool { return cleared[id] == nil || slices.Contains(tests, id) })
	if blank, err = parseResultsFile([]byte(invocation.List(passed))); err != nil {
		return err
	}
	for i, result := range blank.results {
		describe(result, cleared[passed[i]])
		file.results = append(file.results, result)
	}
	delete(file.args, "state")
	if state := r.in.Value("state"); state != "" {
		file.args["state"] = state
	}
	whole := map[string]any{"args": file.args, "results": file.results}
	for key, value := range file.fields {
		if whole[key] == nil {
			whole[key] = value
		}
	}
	data, err := json.Marshal(whole)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

// describe says in a test's entry how it was decided, as the dbt module does.
func describe(result map[string]json.RawMessage, answer *pb.DecideResponse) {
	about := map[string]any{"way": word(answer.GetWay()), "why": answer.GetWhy()}
	if answer.GetProof() != "" {
		about["proof"] = answer.GetProof()
	}
	if assumptions := answer.GetAssumptions(); len(assumptions) > 0 {
		about["assumptions"] = lists.Map(assumptions, word)
	}
	for key, value := range map[string]any{
		"failures": 0, "message": word(answer.GetWay()) + " by dbtprove: " + answer.GetWhy(), "adapter_response": map[string]any{"dbtprove": about},
	} {
		result[key], _ = json.Marshal(value) // plain values always encode
	}
}

// word gives "stable-sources" for ASSUMPTION_STABLE_SOURCES.
func word[Enum fmt.Stringer](value Enum) string {
	_, name, _ := strings.Cut(value.String(), "_")
	return strings.ToLower(strings.ReplaceAll(name, "_", "-"))
}
