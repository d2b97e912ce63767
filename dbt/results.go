package dbt

// RunResults is dbt's run_results.json.
type RunResults struct {
	Metadata Metadata `json:"metadata"`
	// Args are the invocation's flags, such as "which", "empty" and "sample".
	Args    map[string]any `json:"args"`
	Results []Result       `json:"results"`
}

// Result is the outcome of one node.
type Result struct {
	ID string `json:"unique_id"`
	// Status is "success", "error", "skipped", "pass", "fail", "warn" or a rarer one.
	Status  string `json:"status"`
	Message string `json:"message"`
	// Failures is what a test's fail_calc gave; nil if it did not run.
	Failures        *int64         `json:"failures"`
	Seconds         float64        `json:"execution_time"`
	AdapterResponse map[string]any `json:"adapter_response"`
	RelationName    string         `json:"relation_name"`
	// CompiledCode is the SQL that was executed.
	CompiledCode string `json:"compiled_code"`
}

var resultsSchema = schema{"run-results", []string{"v5", "v6"}}

// ReadRunResults reads the run results at path.
func ReadRunResults(path string) (*RunResults, error) { return readFile(path, ParseRunResults) }

// ParseRunResults decodes run results; name stands for them in errors.
func ParseRunResults(name string, data []byte) (*RunResults, error) {
	var r RunResults
	if _, err := decodeArtifact(name, data, resultsSchema, &r, &r.Metadata); err != nil {
		return nil, err
	}
	return &r, nil
}
