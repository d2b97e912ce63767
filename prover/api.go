// Package prover takes a dbt project and gives verdicts on its tests, constraints and markers.
package prover

import (
	"context"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover/infer"
)

// Cache keeps plans and verdicts from one project for the next, so that proving a changed project
// costs little more than the change. It is safe for concurrent use.
type Cache struct{}

// NewCache returns a cache that holds the work on about that many nodes.
func NewCache(nodes int) *Cache { return &Cache{} }

// Input is a project's artifacts. Only the manifest is required.
type Input struct {
	Manifest *dbt.Manifest
	Catalog  *dbt.Catalog
	// OtherBranch is a manifest of the same code in which incremental models took their other
	// is_incremental() branch.
	OtherBranch *dbt.Manifest
	Dialect     string // empty means that of the manifest's adapter
	Cache       *Cache
}

// Project is a dbt project whose SQL is bound as it is needed, once. It is safe for concurrent use.
type Project struct{ Input }

// Load returns the project, having bound nothing yet. It fails only for an unknown dialect.
func Load(in Input) (*Project, error) { return &Project{in}, nil }

// Dialect names the dialect in which the SQL is read.
func (p *Project) Dialect() string { return "" }

// Branch says which is_incremental() branch an incremental model's SQL is.
type Branch uint8

// The branches.
const (
	// EitherBranch is the manifest's compiled code, so the other branch must be found.
	EitherBranch Branch = iota
	// FirstLoad is SQL that built the table afresh, which makes it a plain table.
	FirstLoad
	// LaterRun is SQL that changed a table that was already there. Proofs take the rows that were
	// there to be as if this SQL had made them, and list the model as Incremental.
	LaterRun
)

// Code is the SQL that stands behind a node in one run.
type Code struct {
	SQL    string
	Branch Branch
	// Opaque, if set, says why no SQL speaks for the relation, completing "it ...": "was not built
	// in this run". Nor do its constraints.
	Opaque string
}

// WithCode returns the project with other SQL for its models and tests. It is cheap, and binds
// again only what differs. It calls code lazily, perhaps concurrently, and keeps the first answer.
// An ephemeral model with no SQL is read where it is inlined.
func (p *Project) WithCode(code func(*dbt.Node) Code) *Project { return p }

// Hypothesis is a test that the project does not have.
type Hypothesis struct {
	ID      string
	Parents []*dbt.Node
	SQL     string // names each parent as Project.RelationName does
}

// RelationName is how a Hypothesis names a node, even an ephemeral one.
func (p *Project) RelationName(n *dbt.Node) string { return n.RelationName }

// Options say what a proof may rest on. Enforced constraints and declarations always count.
type Options struct {
	// TrustTests lets upstream tests that fail on any bad row serve as premises.
	TrustTests bool
	// Admit, if set, decides in place of TrustTests which tests are known to return no rows,
	// whatever their severity. It is called lazily, perhaps concurrently, and must not change its mind.
	Admit func(test *dbt.Node) bool
	// Given are further premises.
	Given  []Hypothesis
	Assume Assumptions
}

// Prover gives verdicts under one set of options, and remembers what it learns. It is safe for
// concurrent use, and its answers do not depend on the order of the questions.
type Prover struct{}

// Prover returns a prover that is cheap until it is asked. Without Admit and Given, equal options
// give the same one.
func (p *Project) Prover(o Options) *Prover { return &Prover{} }

// Test decides one data test. Options aside, a premise is used only if it lies upstream of the
// test, so that proofs form no cycle.
func (p *Prover) Test(test *dbt.Node) Result { return Result{Reason: &Reason{}} }

// Suppose decides a test that the project does not have.
func (p *Prover) Suppose(h Hypothesis) Result { return Result{Reason: &Reason{}} }

// Facts lists what the SQL of a model, and the premises above it, say of each of its columns.
func (p *Prover) Facts(model *dbt.Node) []infer.ColumnFacts { return nil }

// Request says what to report. The extras cost time, and come only when asked for.
type Request struct {
	Selection dbt.Set
	Untested  bool
	Faulty    bool
	Advice    bool
	Baseline  *Project
}

// Report decides everything that is selected, in parallel. It fails only if ctx ends.
func (p *Prover) Report(ctx context.Context, r Request) (*Report, error) { return &Report{}, nil }

// Hazard is an expression in a view, or in a test itself, that may raise an error.
type Hazard struct {
	ID       string // the same for each test that evaluates it
	What     string // the function or operator
	Location Location
}

// Hazards lists what may raise when a test is run: in its own SQL, and in the views and ephemeral
// models under it, as far as it needs their columns. It errs on the side of listing more.
func (p *Project) Hazards(test *dbt.Node) []Hazard { return nil }

// Column is a column of a relation.
type Column struct {
	Name string // folded
	Type plan.Type
}

// Columns lists what is known of a relation's columns, and tells whether that is all of them.
func (p *Project) Columns(n *dbt.Node) (columns []Column, complete bool) { return nil, false }

// Fold gives the name under which Columns and Facts list a column that SQL spells so.
func (p *Project) Fold(identifier string) string { return identifier }

// Origin is a parent's column that a model's column copies.
type Origin struct {
	Node   *dbt.Node
	Column string // folded
	Padded bool   // an outer join may put NULL in its place
}

// Origins traces a model's column, by its folded name, to the parents' columns of which it is a
// plain copy, one for each branch of a union. It returns nil if any branch computes it. A column
// that only a `*` over unknown columns could supply is traced too.
func (p *Project) Origins(model *dbt.Node, column string) []Origin { return nil }
