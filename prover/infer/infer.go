package infer

import (
	"context"
	"io"

	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover/infer/proof"
	"github.com/dbtprove/dbtprove/prover/infer/relation"
	"github.com/dbtprove/dbtprove/prover/infer/search"
	"github.com/dbtprove/dbtprove/prover/infer/summary"
	"github.com/dbtprove/dbtprove/prover/infer/tableau"
	"github.com/dbtprove/dbtprove/prover/infer/term"
)

// Goal is a plan to be shown empty.
type Goal struct {
	Query *plan.Query
	// Within names the model whose Query this one is derived from, if any.
	Within string
	// Admit tells whether the proof may use a premise that reads a relation which Query itself
	// scans, or that reads several relations. Nil admits none of those. The others, which speak
	// of one relation further up, are always used.
	Admit func(*Premise) bool
	// NearModels leaves out of Proof.Models those whose steps are left out. Such a proof is for
	// people to read, and no ground to skip a test.
	NearModels bool
	// Hasty gives up after a small part of the usual steps.
	Hasty bool
	// Trace, if set, is written a line for each move of the search and each fact that it learns.
	Trace io.Writer
}

// Verdict is the answer to a Goal.
type Verdict uint8

// The verdicts.
const (
	Unknown     Verdict = iota
	Proved              // returns no rows
	AlwaysFails         // returns a row whatever the data
)

// Result is a verdict with its Proof or, if Unknown, with the Loss.
type Result struct {
	Verdict Verdict
	Proof   Proof
	Loss    Loss
}

// Prover answers goals about one project. It remembers what it learns of each relation, and is
// safe for concurrent use. Its answers do not depend on the order of the questions.
type Prover struct {
	project *relation.Project
	assume  Assumptions
	done    <-chan struct{}
}

// New returns a prover that is cheap until it is asked. It calls lookup, perhaps concurrently, at
// most once for each relation that it needs. Relations must form no cycle.
func New(lookup func(id string) Relation, assume Assumptions) *Prover {
	return &Prover{project: relation.NewProject(lookup), assume: assume}
}

// WithContext returns a prover that shares all that this one remembers, but gives up once the
// context is done: a goal then ends Unknown, with the code Cancelled, and Facts lists nothing.
// Nothing that was cut short is remembered.
func (p *Prover) WithContext(ctx context.Context) *Prover {
	return &Prover{p.project, p.assume, ctx.Done()}
}

// Add makes a premise known from now on, as if it had been listed with each relation in its Reads.
// It may be called while goals are under way. Goal.Admit is asked about it whatever its Class.
//
// It drops only what was learnt downstream of the relation, so adding the tests of a build in the
// order in which they run keeps the cost of the whole linear.
func (p *Prover) Add(premise *Premise) {
	for _, id := range premise.Reads {
		p.project.Relation(id).Trust(premise)
	}
}

// Replace gives a relation other premises than it was looked up with. No goal may be under way. What
// was learnt stays, but for that downstream of a change.
func (p *Prover) Replace(id string, premises []*Premise) { p.project.Relation(id).Replace(premises) }

// Prove decides a goal.
func (p *Prover) Prove(goal Goal) (result Result) {
	if !term.Finishes(func() { result = p.prove(goal) }) {
		return Result{Loss: proof.Gap{Code: Cancelled, Reason: proof.Plainly("the request was cancelled, or ran out of time")}.Export()}
	}
	return result
}

func (p *Prover) prove(goal Goal) Result {
	term.Heed(p.done)
	q := p.project.IndexGoal(goal.Query, goal.Within)
	allowed := summary.NewAnalyst(p.assume, p.done).Setting(tableau.Upstream, nil)
	allowed.Admit, allowed.Hasty, allowed.Trace = goal.Admit, goal.Hasty, goal.Trace
	closeBy := func(r *proof.Rule, w *proof.Reason) Proof {
		return proof.NewProof(w, proof.Inference{Rule: r, Source: &q.Source, Pos: q.Root.At()}, goal.NearModels)
	}
	noRows, gap := search.Empty(allowed, q)
	if noRows.Holds {
		return Result{Verdict: Proved, Proof: closeBy(search.RuleEmpty, noRows.Why)}
	}
	if aRow := search.NeverEmpty(allowed, q); aRow.Holds {
		return Result{Verdict: AlwaysFails, Proof: closeBy(search.RuleNotEmpty, aRow.Why)}
	}
	return Result{Loss: gap.Export()}
}

// Facts lists what is known of each output column of a relation. It lists nothing for a relation
// that has no SQL, or whose SQL returns no rows.
func (p *Prover) Facts(id string) (facts []ColumnFacts) {
	term.Finishes(func() { facts = summary.NewAnalyst(p.assume, p.done).Facts(p.project.Relation(id)) })
	return facts
}

// NeverNull reports whether Facts would say so of one column, at the cost of that alone.
func (p *Prover) NeverNull(id, column string) (holds bool) {
	term.Finishes(func() { holds = summary.NewAnalyst(p.assume, p.done).NeverNull(p.project.Relation(id), column) })
	return holds
}
