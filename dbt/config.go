package dbt

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Config is a node's rendered configuration. Value reaches the keys that have no field.
type Config struct {
	Materialized string
	Contract     Contract
	PreHooks     []Hook
	PostHooks    []Hook
	SQLHeader    string
	Group        string

	// Test settings. Manifest.Distrust and its kin say what they mean.
	Severity        string
	Where           string
	Limit           Scalar
	FailCalc        string
	WarnIf          string
	ErrorIf         string
	StoreFailures   *bool
	StoreFailuresAs string

	disabled bool
	all      *lazy[map[string]any]
}

// decodeConfig takes any value for most keys. dbt checks a key's type only on the kind of node that
// uses it, so a model's "severity" may be anything.
func decodeConfig(raw []byte) (*Config, error) {
	var w struct {
		Materialized    Scalar   `json:"materialized"`
		Enabled         Scalar   `json:"enabled"`
		Group           Scalar   `json:"group"`
		Contract        Contract `json:"contract"`
		PreHooks        []Hook   `json:"pre-hook"`
		PostHooks       []Hook   `json:"post-hook"`
		SQLHeader       Scalar   `json:"sql_header"`
		Severity        Scalar   `json:"severity"`
		Where           Scalar   `json:"where"`
		Limit           Scalar   `json:"limit"`
		FailCalc        Scalar   `json:"fail_calc"`
		WarnIf          Scalar   `json:"warn_if"`
		ErrorIf         Scalar   `json:"error_if"`
		StoreFailures   Scalar   `json:"store_failures"`
		StoreFailuresAs Scalar   `json:"store_failures_as"`
	}
	c, err := &Config{all: &lazy[map[string]any]{raw: raw}}, unmarshal(raw, &w)
	c.Materialized, c.Contract = string(w.Materialized), w.Contract
	c.disabled, c.Group = w.Enabled == "false", string(w.Group)
	c.PreHooks, c.PostHooks, c.SQLHeader = w.PreHooks, w.PostHooks, string(w.SQLHeader)
	c.Severity, c.Where, c.Limit = string(w.Severity), string(w.Where), w.Limit
	c.FailCalc, c.WarnIf, c.ErrorIf = string(w.FailCalc), string(w.WarnIf), string(w.ErrorIf)
	c.StoreFailuresAs = string(w.StoreFailuresAs)
	if w.StoreFailures != "" {
		c.StoreFailures = new(w.StoreFailures != "false")
	}
	return c, err
}

// Value returns the setting of any key as JSON decodes it, or nil.
func (c *Config) Value(key string) any {
	if c.all == nil {
		return nil
	}
	return c.all.get()[key]
}

// strings returns a setting that is a string or a list of them.
func (c *Config) strings(key string) (list []string, ok bool) {
	switch value := c.Value(key).(type) {
	case nil:
		return nil, true
	case string:
		if value == "" {
			return nil, true
		}
		return []string{value}, true
	case []any:
		for _, item := range value {
			s, ok := item.(string)
			if !ok {
				return nil, false
			}
			list = append(list, s)
		}
		return list, true
	}
	return nil, false
}

// Contract is a model's contract setting.
type Contract struct {
	Enforced bool `json:"enforced"`
}

// Hook is one pre-hook or post-hook. Its SQL is still a Jinja template.
type Hook struct {
	SQL string `json:"sql"`
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom. A hook is an object or just its SQL.
func (h *Hook) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() == '"' {
		return json.UnmarshalDecode(d, &h.SQL)
	}
	type fields Hook
	return json.UnmarshalDecode(d, (*fields)(h))
}
