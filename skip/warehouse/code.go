package warehouse

import "encoding/json"

// Code is what the warehouse's own functions, triggers and rules may do unseen. Names are in lower case.
type Code struct {
	// Readers are the functions of which no overload is declared able to write.
	Readers []string
	// Reactive are the relations, by schema and name, a write to whose rows may change others: by a
	// trigger, a rule or view, a foreign key's action, or inheritance.
	Reactive [][2]string
	// Held pairs a relation with a table that loses a column when it is dropped, as one of its row type does.
	Held [][4]string
}

// AskCode returns the query for [ReadCode], or "" if the adapter's warehouse is not asked.
func AskCode(adapter string) string {
	if name := engines[adapter].code; name != "" {
		return query(name)
	}
	return ""
}

// ReadCode returns nil for rows of another form.
func ReadCode(rows [][]string) *Code {
	code := &Code{}
	cells := []any{&code.Readers, &code.Reactive, &code.Held}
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
