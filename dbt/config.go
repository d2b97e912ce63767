package dbt

// Config is a node's rendered configuration. Value reaches the keys that have no field.
type Config struct {
	Materialized string   `json:"materialized"`
	Contract     Contract `json:"contract"`
	PreHooks     []Hook   `json:"pre-hook"`
	PostHooks    []Hook   `json:"post-hook"`
	SQLHeader    string   `json:"sql_header"`

	// Test settings. Manifest.Distrust and Manifest.SideEffect say what they mean.
	Severity        string `json:"severity"`
	Where           string `json:"where"`
	Limit           Scalar `json:"limit"`
	FailCalc        string `json:"fail_calc"`
	WarnIf          string `json:"warn_if"`
	ErrorIf         string `json:"error_if"`
	StoreFailures   *bool  `json:"store_failures"`
	StoreFailuresAs string `json:"store_failures_as"`

	all lazy[map[string]any]
}

// Contract is a model's contract setting.
type Contract struct {
	Enforced bool `json:"enforced"`
}

// Hook is one pre-hook or post-hook. Its SQL is still a Jinja template.
type Hook struct {
	SQL string `json:"sql"`
}

// Value returns the setting of any key as JSON decodes it, or nil.
func (c *Config) Value(key string) any {
	all, _ := c.all.get()
	return all[key]
}
