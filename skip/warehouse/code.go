package warehouse

import (
	"encoding/json"

	"github.com/dbtprove/dbtprove/dbt/hooks"
)

// AskCode returns the query for [ReadCode], or "" if the adapter's warehouse is not asked.
func AskCode(adapter string) string {
	if name := engines[adapter].code; name != "" {
		return query(name)
	}
	return ""
}

// ReadCode returns nil for rows of another form.
func ReadCode(rows [][]string) *hooks.Code {
	code := &hooks.Code{}
	cells := []any{&code.Readers, &code.Volatile, &code.Bodies, &code.Uses, &code.Reactive, &code.Held}
	if len(rows) != 1 || len(rows[0]) != len(cells) {
		return nil
	}
	for i, cell := range cells {
		if json.Unmarshal([]byte(rows[0][i]), cell) != nil {
			return nil
		}
	}
	return code
}
