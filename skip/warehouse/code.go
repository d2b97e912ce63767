package warehouse

import (
	"encoding/json"

	"github.com/dbtprove/dbtprove/dbt/hooks"
)

// TellsCode reports whether an adapter's warehouse is asked for its stored code, by [AskCode] or in a [Survey].
func TellsCode(adapter string) bool {
	return engines[adapter].code != "" || engines[adapter].listedCode != nil
}

// AskCode returns the query for [ReadCode], or "" if the adapter has none.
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

// MissingCode returns the questions for Code and Defined, if a listing should have given them and none has.
func (s *Survey) MissingCode() []*Probe { return s.askCode(engines[s.Adapter].listedCode) }

func (s *Survey) askCode(queries []string) []*Probe {
	if s.Code != nil || len(queries) == 0 {
		return nil
	}
	return []*Probe{{SQL: query(queries[0]), Read: func(rows [][]string) []*Probe {
		s.readCode(rows)
		return s.askCode(queries[1:])
	}}}
}

// readCode takes those rows of a listing that are not about versions.
func (s *Survey) readCode(rows [][]string) {
	code := &hooks.Code{}
	for _, row := range rows {
		switch {
		case len(row) != 5:
		case row[2] == "function":
			s.Defined[row[1]] = row[3] != "false"
		case row[2] == "trigger": // DuckDB also reads a.b as database and table
			code.Reactive = append(code.Reactive, [2]string{row[0], row[1]}, [2]string{row[4], row[1]})
		case row[2] == "answered":
			s.Code = code
		}
	}
}
