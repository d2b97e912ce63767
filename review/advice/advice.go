// Package advice proposes the tests and the edits of models that would prove a goal, and the tests that
// a model could have for free. The prover confirms each, and no verdict depends on any.
package advice

import (
	"context"
	"maps"
	"math/bits"
	"slices"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/internal/parallel"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/stdtest"
)

// The search for advice proves all open goals again a fixed number of times, each time with many
// proposed tests at once. A proof lists the premises that suffice for it, so it both confirms a
// remedy and names it, and the work stays linear in the project.
const (
	singleRounds   = 4   // each with one need of every goal
	combinedRounds = 4   // each with all needs so far
	mostShrinks    = 500 // attempts, each for one goal, to do with a test less
	mostRemedies   = 3   // for one goal
)

// Remedy is a set of changes that together give a proof, confirmed by proving again.
type Remedy struct {
	Message     string
	Tests       []*Proposal
	Edits       []*Edit
	Packages    []string // that define its tests, and are not installed
	Assumptions prover.Assumptions
	TrustTests  bool
	Catalog     bool // alone among remedies, this one cannot be confirmed
}

// Advice is a change to the project, with the ids of all that it would prove.
type Advice struct {
	Remedy Remedy
	Proves []string
	Saving Saving
}

// adviser searches for the changes that would prove the open goals.
type adviser struct {
	*Proposer
	ctx          context.Context
	options      prover.Options
	proposals    map[string]*Proposal // by id; nil if it cannot be advised
	failing      map[string]bool
	remedies     map[*prover.Outcome][]Remedy
	shrinks      int
	contradicted func(stdtest.Test) bool
}

// Options say what to advise.
type Options struct {
	// Edits lets a remedy change a model's SQL.
	Edits bool
	// Frozen models are not edited, since goals that are not given may rely on them.
	Frozen dbt.Set
	// Contradicted, if set, keeps tests that are known to fail out of the advice.
	Contradicted func(stdtest.Test) bool
	// Price, if set, ranks the advice by what tests cost.
	Price Price
}

// Open is an unproved goal, with its remedies: each enough by itself, the smallest first.
type Open struct {
	id       string
	remedies []Remedy
	catalog  bool // a catalog may help too
}

// best lists the remedies that are shown with the goal.
func (o Open) best() []Remedy {
	best := slices.Clone(o.remedies[:min(len(o.remedies), mostRemedies)])
	if last := len(o.remedies) - 1; last >= mostRemedies && o.remedies[last].Edits != nil {
		best[mostRemedies-1] = o.remedies[last]
	}
	if o.catalog {
		best = append(best, Remedy{Catalog: true, Message: "pass a catalog (`dbt docs generate`), which may settle the columns and types involved"})
	}
	return best
}

// Advise finds the remedies of each unproved goal.
func Advise(ctx context.Context, p *prover.Prover, goals []*prover.Outcome, o Options) []Open {
	a := &adviser{NewProposer(p.Project()), ctx, p.Options(), map[string]*Proposal{}, map[string]bool{}, map[*prover.Outcome][]Remedy{}, 0, o.Contradicted}
	open := slices.DeleteFunc(slices.Clone(goals), func(g *prover.Outcome) bool { return g.Verdict != prover.Unknown })
	trusting := a.options
	trusting.TrustTests = true

	// What is proved by trusting the tests that exist needs no more advice.
	needs := map[*prover.Outcome][]*Proposal{}
	for i, d := range a.attempt(a.prover(trusting), open) {
		if d.Reason != nil {
			needs[open[i]] = a.propose(open[i], d.Reason.Needs)
		}
	}
	rest := slices.DeleteFunc(slices.Clone(open), func(g *prover.Outcome) bool { return len(a.remedies[g]) > 0 })

	assuming := trusting
	assuming.Assume = prover.SurrogateKeys | prover.JoinTypes | a.options.Assume
	if slices.ContainsFunc(a.Manifest.Nodes, p.Binder().Hooked) {
		assuming.Assume |= prover.Hooks
	}
	assumed := a.attempt(a.prover(assuming), rest)
	guesser, given := a.Guesser(ctx, trusting), map[string]*Proposal{}
	a.trySingly(guesser, rest, needs)
	a.tryTogether(guesser, rest, needs, given)
	a.tryTogether(a.Guesser(ctx, assuming), rest, needs, given)
	if o.Edits {
		a.tryEdits(assuming, rest, assumed, goals, o.Frozen)
	}
	return lists.Map(open, func(g *prover.Outcome) Open {
		slices.SortStableFunc(a.remedies[g], func(x, y Remedy) int { return x.size() - y.size() })
		return Open{g.ID, a.remedies[g], a.catalogMayHelp(g)}
	})
}

// trySingly tries the furthest need of each goal, which most others share, and then the nearest ones.
func (a *adviser) trySingly(guesser prover.Guesser, goals []*prover.Outcome, needs map[*prover.Outcome][]*Proposal) {
	for round := range singleRounds {
		goals = slices.DeleteFunc(slices.Clone(goals), func(g *prover.Outcome) bool { return round >= len(needs[g]) })
		given := map[string]*Proposal{}
		for _, g := range goals {
			made := needs[g][(round+len(needs[g])-1)%len(needs[g])]
			given[made.ID] = made
		}
		a.attempt(guesser.Given(hypotheses(a.options, given)), goals)
	}
}

// tryTogether follows the goals that no one test proves. It adds to given what each attempt still
// lacks, and goes on with a goal for as long as that is something new.
func (a *adviser) tryTogether(guesser prover.Guesser, goals []*prover.Outcome, needs map[*prover.Outcome][]*Proposal, given map[string]*Proposal) {
	isNew := func(made *Proposal) bool { return given[made.ID] == nil }
	for round := range combinedRounds {
		goals = slices.DeleteFunc(slices.Clone(goals), func(g *prover.Outcome) bool {
			return len(a.remedies[g]) > 0 || round > 0 && !slices.ContainsFunc(needs[g], isNew)
		})
		for _, g := range goals {
			for _, made := range needs[g] {
				given[made.ID] = made
			}
		}
		for i, d := range a.attempt(guesser.Given(hypotheses(a.options, given)), goals) {
			if d.Reason != nil {
				needs[goals[i]] = a.propose(goals[i], d.Reason.Needs)
			}
		}
	}
}

// hypotheses adds proposals to those that the options give.
func hypotheses(o prover.Options, given map[string]*Proposal) []prover.Hypothesis {
	all := slices.Clip(o.Given)
	for _, id := range slices.Sorted(maps.Keys(given)) {
		all = append(all, given[id].hypothesis())
	}
	return all
}

func withGiven(o prover.Options, given map[string]*Proposal) prover.Options {
	o.Given, o.Hasty = hypotheses(o, given), len(given) > 0
	return o
}

func (a *adviser) prover(o prover.Options) *prover.Prover {
	return a.Prover(o).WithContext(a.ctx).Terse()
}

// attempt decides the goals under other options, and keeps the remedy that each proof shows.
func (a *adviser) attempt(other *prover.Prover, goals []*prover.Outcome) []prover.Result {
	decisions := make([]prover.Result, len(goals))
	parallel.Each(a.ctx, "Trying remedies", len(goals), func(i int) { decisions[i] = other.Decide(goals[i].Goal) })
	for i, d := range decisions {
		if d.Verdict != prover.Proved {
			continue
		}
		remedy, known := a.remedyFrom(d.Proof), a.remedies[goals[i]]
		if remedy.size() > 0 && !slices.ContainsFunc(known, func(r Remedy) bool { return remedy.includes(r) }) {
			remedy = a.shrink(goals[i], other.Options(), remedy)
			a.remedies[goals[i]] = append(slices.DeleteFunc(known, func(r Remedy) bool { return r.includes(remedy) }), remedy)
		}
	}
	return decisions
}

// shrink drops each test and assumption that a remedy can do without, as long as the budget for that lasts.
func (a *adviser) shrink(g *prover.Outcome, o prover.Options, r Remedy) Remedy {
	for i := 0; len(r.Tests) > 1 && i < len(r.Tests); i++ {
		fewer := map[string]*Proposal{}
		for _, t := range slices.Delete(slices.Clone(r.Tests), i, i+1) {
			fewer[t.ID] = t
		}
		if a.shrinks++; a.shrinks > mostShrinks || a.ctx.Err() != nil {
			break
		}
		o.Given = a.options.Given
		if d := a.prover(withGiven(o, fewer)).Decide(g.Goal); d.Verdict == prover.Proved {
			r, i = a.remedyFrom(d.Proof), -1
		}
	}
	for one := prover.SurrogateKeys; one <= prover.Hooks && bits.OnesCount8(uint8(r.Assumptions)) > 1; one <<= 1 {
		if r.Assumptions&one == 0 || a.shrinks > mostShrinks {
			continue
		}
		tests := map[string]*Proposal{}
		for _, t := range r.Tests {
			tests[t.ID] = t
		}
		a.shrinks++
		o.Given, o.Assume = a.options.Given, a.options.Assume|r.Assumptions&^one
		if d := a.prover(withGiven(o, tests)).Decide(g.Goal); d.Verdict == prover.Proved {
			r = a.remedyFrom(d.Proof)
		}
	}
	return r
}

// catalogMayHelp reports whether a goal fails on types that no catalog gives.
func (a *adviser) catalogMayHelp(g *prover.Outcome) bool {
	assumesTypes := func(r Remedy) bool { return r.Assumptions&prover.JoinTypes != 0 }
	return a.Catalog == nil && (g.Reason.Code == "unknown-type" || slices.ContainsFunc(a.remedies[g], assumesTypes))
}
