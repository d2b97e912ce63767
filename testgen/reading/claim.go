// Package reading finds what English documentation states about a column or a table.
//
// A statement that would justify a test counts only where it is the whole point of a clause:
// "Primary key." is a key, "formerly the primary key" and "number of primary keys" are not.
// Statements that hold a test back are read liberally, since missing one costs a wrong test.
package reading

import "github.com/dbtprove/dbtprove/testgen/internal/pattern"

// Kind is what a sentence states.
type Kind int

// The kinds of claim.
const (
	PrimaryKey Kind = iota + 1 // the key of Subject, or of this table; Columns, if it spans several
	Identifier                 // identifies a Subject, which may or may not be this table's row
	KeyPart                    // one column of a composite key; Columns, if others are named
	Unique                     // no two rows, or no two of Subject, share it; Columns, on a table
	Repeats                    // said not to be unique
	NotKey                     // said not to be the primary key
	Grain                      // the table has one row per Subject
	NotNull
	Nullable
	Reference  // points at Target
	Dangling   // may point at nothing
	Values     // a closed set
	Examples   // Values that only illustrate
	OpenEnded  // whatever values are listed, there may be others
	Expression // Values that are formulas, patterns or names of other things
	Range      // lies within Bounds
	Personal   // holds personal data
)

// Claim is one statement, with the sentence that makes it.
type Claim struct {
	Kind     Kind
	Sentence string
	Subject  string
	Columns  []string
	Values   []string
	Bounds   Bounds
	Target   Target
}

// Bounds are decimal numbers as written; an empty one is no bound.
type Bounds struct {
	Min, Max  string
	Exclusive bool
}

// Target is what a reference points at. Both names are as written, and may be empty.
type Target struct {
	Table, Column string
	// Loose marks "a reference to the customer", which names a thing and not a table.
	Loose bool
}

// Column reads text that describes one column. Code spans keep their backticks, other markup is
// gone, and a line break ends a sentence.
func Column(text string) []Claim {
	var claims []Claim
	all := Sentences(text)
	for _, sentence := range all {
		found := keys(sentence)
		found = append(found, nullability(sentence)...)
		found = append(found, references(sentence)...)
		found = append(found, valueLists(sentence)...)
		found = append(found, ranges(sentence)...)
		if personal.MatchString(sentence) && !impersonal.MatchString(sentence) {
			found = append(found, Claim{Kind: Personal})
		}
		if notExhaustive.MatchString(sentence) {
			found = append(found, Claim{Kind: OpenEnded})
		}
		for _, claim := range found {
			claim.Sentence = sentence
			claims = append(claims, claim)
		}
	}
	return append(claims, definedValues(all)...)
}

var (
	personal   = pattern.New(`\bPII\b|\bpersonal(ly identifiable)? (data|information)\b`)
	impersonal = pattern.New(`\b(no|not|non|without)[- ](\w+ )?(PII|personal)|\bPII\??: (no|n|false)\b`)
)
