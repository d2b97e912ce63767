package hooks

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lazy"
)

// pythonWrites finds the ways in which Snowpark, PySpark, BigFrames, DuckDB and pandas send SQL or write a table.
var pythonWrites = lazy.Regexp(`\.\s*(write\w*|(sql|query|execute\w*|cursor|call|to_sql|to_gbq|to_table|to_view|insert\w*|delete|` +
	`create|create_\w*(view|table)|createOrReplace|copy_into_table|drop_table|save_?[aA]s_?[tT]able)\s*\()|\bDeltaTable\b|\bwhen_(not_)?matched\b`)

// pythonReads finds the calls among those that only select, or make a temporary view.
var pythonReads = lazy.Regexp(`(?i)\.(sql|query|execute)\(\s*(f?["']+\s*select\b[^;()]*[()]|\))|\.create\w*_temp_view\(`)

// pythonWrite returns a piece of a Python model's code by which it may write to any table. What
// that code sends does not go through the adapter.
func pythonWrite(n *dbt.Node) string {
	if n.Language != "python" {
		return ""
	}
	return cmp.Or(pythonWrites().FindString(pythonReads().ReplaceAllString(n.RawCode, "")), lentSession(n.RawCode))
}

// pythonSession finds the name that a model gives its session.
var pythonSession = lazy.Regexp(`\bdef\s+model\s*\(\s*dbt\b[^,]*,\s*(\w+)`)

// lentSession returns a call that hands the session to code from another file, which may send anything.
func lentSession(code string) string {
	session := pythonSession().FindStringSubmatch(code)
	if session == nil {
		return ""
	}
	calls := regexp.MustCompile(`(\w+)\((?:[^()]|\([^()]*\))*?\b` + session[1] + `\s*[,)]`)
	for _, call := range calls.FindAllStringSubmatch(code, -1) {
		if !strings.Contains(code, "def "+call[1]+"(") {
			return call[1] + "(" + session[1] + ")"
		}
	}
	return ""
}

// runsPython reports whether s is the procedure in which Snowflake runs the owner's Python.
func (b *builder) runsPython(s statement) bool {
	return b.owner != nil && b.owner.Language == "python" && s.says(b.own.table+"__dbt_sp") && s.startsWith("with", "call")
}
