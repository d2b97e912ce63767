package dbt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dbtprove/dbtprove/dbt/internal/sqlscan"
	deferred "github.com/dbtprove/dbtprove/internal/lazy"
)

// dbt runs a test as "select fail_calc, fail_calc warn_if, fail_calc error_if from
// (query limit n)". This file says when that comes down to "the query has rows".

// Distrust says why a test may pass although its query returns rows, as a
// clause: "its severity is warn". It is empty if the test fails on any row.
func (m *Manifest) Distrust(test *Node) string {
	c := &test.Config
	if reason := cmp.Or(m.oddWrapper(test), c.oddCalculation()); reason != "" {
		return reason
	}
	if !c.severe() {
		return "its severity is " + strings.ToLower(c.Severity)
	}
	return c.tolerance()
}

// OnlyWarns reports whether a test's severity is all that keeps it from being trusted.
func (m *Manifest) OnlyWarns(test *Node) bool {
	c := &test.Config
	return !c.severe() && cmp.Or(m.oddWrapper(test), c.oddCalculation(), c.tolerance()) == ""
}

// tolerance says why a few rows may not be an error.
func (c *Config) tolerance() string {
	if !trueFromOne(c.ErrorIf) {
		return "its error_if is " + c.ErrorIf
	}
	if limit, _ := strconv.Atoi(string(c.Limit)); c.Limit != "" && limit < 1 {
		return "its limit is " + string(c.Limit)
	}
	return ""
}

// FailsOnEmpty says why a test may not pass although its query returns no rows.
// It is empty if zero rows is a pass.
func (m *Manifest) FailsOnEmpty(test *Node) string {
	return cmp.Or(m.oddWrapper(test), test.Config.oddCalculation(), test.Config.failsAtZero())
}

// OnlyCalculates reports whether a test's fail_calc is all that may keep no rows from being a pass.
func (m *Manifest) OnlyCalculates(test *Node) bool {
	return test.Config.oddCalculation() != "" && cmp.Or(m.oddWrapper(test), test.Config.failsAtZero()) == ""
}

// SumOf returns the SQL expression whose sum is a test's fail_calc, if a sum of zero
// is a pass. A sum over no rows is NULL, which is an error.
func (m *Manifest) SumOf(test *Node) (expression string, ok bool) {
	calculation := strings.TrimSpace(test.Config.FailCalc)
	if calculation == "count(*)" { // the usual one is not worth scanning
		return "", false
	}
	tokens, _ := sqlscan.Scan(calculation, m.Adapter.Lexing)
	if len(tokens) < 4 || !tokens[0].Is("sum") || !tokens[1].Is("(") || tokens[2].Is("distinct") ||
		slices.IndexFunc(tokens[2:], func(t sqlscan.Token) bool { return t.Depth == 0 }) != len(tokens)-3 ||
		m.oddWrapper(test) != "" || test.Config.failsAtZero() != "" || test.Config.Limit != "" {
		return "", false
	}
	return calculation[tokens[1].End : len(calculation)-1], true
}

func (c *Config) failsAtZero() string {
	if !falseAtZero(c.ErrorIf) {
		return "its error_if is " + c.ErrorIf
	}
	if !falseAtZero(c.WarnIf) {
		return "its warn_if is " + c.WarnIf
	}
	return ""
}

// SideEffect says what running a test does besides giving an outcome, such as
// storing failures. It is empty if there is nothing. The --store-failures flag,
// which a manifest does not record, applies where Config.StoreFailures is nil.
func (m *Manifest) SideEffect(test *Node) string {
	c := &test.Config
	switch {
	case c.StoreFailuresAs == "table" || c.StoreFailuresAs == "view" || c.StoreFailures != nil && *c.StoreFailures:
		return "it stores its failures"
	case c.SQLHeader != "":
		return "it has a sql_header"
	}
	return m.overridesOf(test).reason
}

// RunsAsUsual reports whether dbt runs a test in that way, whatever its fail_calc and thresholds.
func (m *Manifest) RunsAsUsual(test *Node) bool { return m.oddWrapper(test) == "" }

// oddWrapper says why a test may not be run in that way at all.
func (m *Manifest) oddWrapper(test *Node) string {
	if test.Kind != Test {
		return "it is not a data test"
	}
	if materialized := cmp.Or(test.Config.Materialized, "test"); materialized != "test" {
		return "it is materialized as " + materialized
	}
	return m.overridesOf(test).reason
}

// oddCalculation says why a test's outcome is not decided by its number of rows.
func (c *Config) oddCalculation() string {
	switch {
	case c.FailCalc == "" && c.Value("fail_calc") != nil:
		return "its fail_calc is empty"
	case c.FailCalc == "" || c.FailCalc == "count(*)" || countOfRows().MatchString(c.FailCalc):
		return ""
	}
	return "its fail_calc is " + c.FailCalc
}

func (c *Config) severe() bool { return c.Severity == "" || strings.EqualFold(c.Severity, "error") }

// An engine reads "!=-" as one operator, and MySQL refuses a blank after a function's name.
var (
	countOfRows = deferred.Regexp(`(?i)^\s*count\(\s*[*1]\s*\)\s*$`)
	comparison  = deferred.Regexp(`^\s*([<>=!]+)(?:\s*(\d{1,9})|\s+(-\d{1,9}))\s*$`)
)

// Condition is the one on its fail_calc under which a test ends as badly as its severity allows.
func (c *Config) Condition() string {
	condition := c.ErrorIf
	if !c.severe() {
		condition = c.WarnIf
	}
	return cmp.Or(strings.TrimSpace(condition), "!= 0")
}

// Threshold takes apart a condition such as "> 10". The operator is empty if it is anything else.
func Threshold(condition string) (operator string, bound int) {
	if condition == "" || condition == "!= 0" {
		return "!=", 0
	}
	parts := comparison().FindStringSubmatch(condition)
	if parts == nil {
		return "", 0
	}
	bound, _ = strconv.Atoi(parts[2] + parts[3])
	return strings.Replace(parts[1], "<>", "!=", 1), bound
}

// falseAtZero reports whether a condition is known not to hold of 0.
func falseAtZero(condition string) bool {
	switch operator, bound := Threshold(condition); operator {
	case "!=":
		return bound == 0
	case "=":
		return bound != 0
	case ">":
		return bound >= 0
	case ">=":
		return bound > 0
	case "<":
		return bound <= 0
	case "<=":
		return bound < 0
	}
	return false
}

// trueFromOne reports whether a condition is known to hold of every count but 0.
func trueFromOne(condition string) bool {
	operator, bound := Threshold(condition)
	return (operator == "!=" || operator == ">") && bound == 0 || operator == ">=" && bound == 1
}
