// Package testgen proposes the dbt tests that documentation or a proof justifies, and says which
// tempting tests it refused. A column's name and a catalog's nullability flag can make a test
// tempting, but never justify one.
package testgen

import (
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/testgen/evidence"
	"github.com/dbtprove/dbtprove/testgen/reading"
)

// Report is the outcome of Suggest. Its lists follow the DAG, then each table's columns.
type Report struct {
	Suggestions []*Suggestion
	Refusals    []Refusal
	Gaps        []Gap // the most useful first
	Findings    []Finding
	Census      []evidence.Census
	// Tables holds the selected tables and those that suggestions point at.
	Tables []*evidence.Table
	// Coverage is, by unique id, the percentage of a selected table's columns with a test that
	// evidence justifies, whether or not the project has it yet.
	Coverage map[string]float64
	// MissingPackages lists those that suggestions need and the project lacks.
	MissingPackages []string
}

// Kind is the name of a generic test.
type Kind string

// The tests that are suggested.
const (
	NotNull           Kind = "not_null"
	Unique            Kind = "unique"
	Relationships     Kind = "relationships"
	AcceptedValues    Kind = "accepted_values"
	AcceptedRange     Kind = "accepted_range"
	UniqueCombination Kind = "unique_combination_of_columns"
)

// columnKinds are the tests of one column, in the order in which they are listed.
var columnKinds = []Kind{NotNull, Unique, Relationships, AcceptedValues, AcceptedRange}

// Package names the dbt package that defines the test. It is empty for dbt's own.
func (k Kind) Package() string {
	if k == AcceptedRange || k == UniqueCombination {
		return "dbt_utils"
	}
	return ""
}

// Arguments are what a test takes besides its columns.
type Arguments struct {
	Values []string
	To     *evidence.Table
	Field  *evidence.Column
	Bounds reading.Bounds
}

// Suggestion is a test that the project lacks, and its evidence.
type Suggestion struct {
	Kind    Kind
	Table   *evidence.Table
	Columns []*evidence.Column
	Arguments
	// Unquoted says that the Values are numbers or booleans.
	Unquoted bool
	Evidence []Citation
	Basis    Basis
	// Proved says that Proof rests on nothing but the SQL and the project's present tests.
	// Otherwise Proof, if there is one, needs other suggestions.
	Proved bool
	Proof  *prover.Proof
	// Proves names the tests, present or suggested, that gain a proof which rests on this one.
	Proves []string
}

// Basis is how evidence leads to a test.
type Basis int

// The bases. See the API's Basis.
const (
	Stated Basis = iota + 1
	Implied
	Inherited
	InheritedByName
	Proved
)

// Citation is a sentence that someone wrote about a table or a column.
type Citation struct {
	Text  string
	About string
	Place evidence.Place
}

// Refusal is a test that is tempting and not justified.
type Refusal struct {
	Kind     Kind
	Table    *evidence.Table
	Columns  []string
	Reason   Reason
	Message  string
	Evidence []Citation
}

// Reason is the stable name of a kind of refusal.
type Reason string

// The reasons. docs/suggest.md explains each.
const (
	DocumentedNullable Reason = "documented-nullable"
	DocumentedDangling Reason = "documented-dangling"
	NullabilityFlag    Reason = "nullability-flag"
	OuterJoin          Reason = "outer-join"
	CompositeKey       Reason = "composite-key"
	NotAKey            Reason = "not-a-key"
	KeyNotInherited    Reason = "key-not-inherited"
	TargetNotATable    Reason = "target-not-a-table"
	NoDeclaredTarget   Reason = "no-declared-target"
	Illustration       Reason = "illustration"
	IsRange            Reason = "range"
	IsExpression       Reason = "expression"
	Conflict           Reason = "conflict"
	TypeMismatch       Reason = "type-mismatch"
	NoSuchColumn       Reason = "no-such-column"
	UnsafeName         Reason = "unsafe-name"
)

// Gap is a column whose documentation holds tests back.
type Gap struct {
	Table   *evidence.Table
	Column  string
	Missing []string
	// Tests counts those that writing it would justify, here and on copies downstream.
	Tests int
}

// Finding is a disagreement among documents, tags and tests, or something that was not read.
type Finding struct {
	Code    string
	Message string
	Table   *evidence.Table // nil if it is about no one table
	Place   evidence.Place
}

// The codes of findings.
const (
	Drift        = "documentation-drift"
	PIIMismatch  = "pii-mismatch"
	ConstantFlag = "constant-nullability-flag"
	Unread       = "documentation-unread"
)
