// Package evidence is what every source of documentation hands to the suggester: passages that
// people wrote, each tied to a table or a column, and what a catalog has marked.
package evidence

import "context"

// Source is a place where people document their tables.
type Source interface {
	// Gather returns what the source says about the given tables, in a fixed order.
	Gather(ctx context.Context, tables *Tables) (Evidence, error)
}

// Evidence is what one source has to say.
type Evidence struct {
	Passages []Passage
	Marks    []Mark
	Census   []Census
	// Unread lists what the source had to leave out, and why.
	Unread []Note
}

// Add appends more to e.
func (e *Evidence) Add(more Evidence) {
	e.Passages = append(e.Passages, more.Passages...)
	e.Marks = append(e.Marks, more.Marks...)
	e.Census = append(e.Census, more.Census...)
	e.Unread = append(e.Unread, more.Unread...)
}

// Passage is prose about a column or, if Column is empty, about a table.
type Passage struct {
	Table  *Table
	Column string
	// Text keeps the backticks of code spans and no other markup.
	Text string
	// Quote, if set, is the sentence as written, where Text has "It" for the column's name.
	Quote string
	// Values, if any, are listed in a table or in bullets that Text introduces.
	Values []string
	Place  Place
}

// Place is where a passage was written.
type Place struct {
	// Name is a file's path or a URN.
	Name string
	// Line counts from 1; it is 0 where the text has no lines of its own.
	Line int
	// Document tells a page of documentation from the description of one table or column.
	Document bool
}

// Mark is what tags and flags say of a column. A mark is never a reason to suggest a test.
type Mark struct {
	Table  *Table
	Column string
	// Personal is a tag or term for personal data.
	Personal bool
	// NotNull is a catalog's nullability flag.
	NotNull bool
}

// Census counts the nullability flags of one platform's columns.
type Census struct {
	Platform          string
	NotNull, Nullable int
}

// Note is a remark on a place.
type Note struct {
	Place   Place
	Message string
}

// IsPersonalTag reports whether a tag or glossary term marks personal data.
func IsPersonalTag(name string) bool {
	switch Key(name) {
	case Key("pii"), Key("contains_pii"), Key("sensitive"), Key("personal_data"):
		return true
	}
	return false
}
