package prover

import (
	"context"
	"maps"
	"slices"

	"github.com/dbtprove/dbtprove/internal/parallel"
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

// adviser searches for the changes that would prove the open goals.
type adviser struct {
	*Prover
	ctx       context.Context
	proposals map[string]*proposal
	remedies  map[*goal][]Remedy
	shrinks   int
}

// advise gives each unproved goal its remedies, and ranks those by all that they would prove.
func (p *Prover) advise(ctx context.Context, goals []*goal) []Advice {
	a := &adviser{p, ctx, map[string]*proposal{}, map[*goal][]Remedy{}, 0}
	open := slices.DeleteFunc(slices.Clone(goals), func(g *goal) bool { return g.Verdict != Unknown })
	trusting := p.options
	trusting.TrustTests = true

	// What is proved by trusting the tests that exist needs no more advice.
	needs := map[*goal][]*proposal{}
	for i, d := range a.attempt(trusting, open) {
		if d != nil && d.Verdict != Proved {
			needs[open[i]] = a.propose(open[i], d.needs)
		}
	}
	rest := slices.DeleteFunc(slices.Clone(open), func(g *goal) bool { return len(a.remedies[g]) > 0 })

	assuming := trusting
	assuming.Assume = SurrogateKeys | JoinTypes | Hooks
	a.attempt(assuming, rest)
	a.trySingly(trusting, rest, needs)
	a.tryTogether(trusting, rest, needs)
	a.tryTogether(assuming, rest, needs)

	for _, g := range open {
		remedies := a.remedies[g]
		slices.SortStableFunc(remedies, func(x, y Remedy) int { return x.size() - y.size() })
		if g.Reason.Remedies = slices.Clone(remedies[:min(len(remedies), mostRemedies)]); a.catalogMayHelp(g) {
			g.Reason.Remedies = append(g.Reason.Remedies, Remedy{Catalog: true, Message: "pass a catalog (`dbt docs generate`), which may settle the columns and types involved"})
		}
	}
	return a.rank(open)
}

// trySingly tries the furthest need of each goal, which most others share, and then the nearest ones.
func (a *adviser) trySingly(o Options, goals []*goal, needs map[*goal][]*proposal) {
	for round := range singleRounds {
		given := map[string]*proposal{}
		for _, g := range goals {
			if list := needs[g]; round < len(list) {
				made := list[(round+len(list)-1)%len(list)]
				given[made.ID] = made
			}
		}
		if len(given) > 0 {
			a.attempt(withGiven(o, given), goals)
		}
	}
}

// tryTogether follows the goals that no one test proves, adding what each attempt still lacks.
func (a *adviser) tryTogether(o Options, goals []*goal, needs map[*goal][]*proposal) {
	given, needs := map[string]*proposal{}, maps.Clone(needs)
	for range combinedRounds {
		goals = slices.DeleteFunc(slices.Clone(goals), func(g *goal) bool { return len(a.remedies[g]) > 0 })
		known := len(given)
		for _, g := range goals {
			for _, made := range needs[g] {
				given[made.ID] = made
			}
		}
		if len(given) == known {
			return
		}
		for i, d := range a.attempt(withGiven(o, given), goals) {
			if d != nil {
				needs[goals[i]] = a.propose(goals[i], d.needs)
			}
		}
	}
}

func withGiven(o Options, given map[string]*proposal) Options {
	o.Given = slices.Clip(o.Given)
	for _, id := range slices.Sorted(maps.Keys(given)) {
		o.Given = append(o.Given, given[id].Hypothesis)
	}
	return o
}

// attempt decides the goals under other options, and keeps the remedy that each proof shows.
func (a *adviser) attempt(o Options, goals []*goal) []*decision {
	other, decisions := a.project.Prover(o), make([]*decision, len(goals))
	parallel.Each(a.ctx, "Trying remedies", len(goals), func(i int) { decisions[i] = goals[i].decide(other) })
	for i, d := range decisions {
		if d == nil || d.Verdict != Proved {
			continue
		}
		remedy, known := a.remedyFrom(d.Proof), a.remedies[goals[i]]
		if remedy.size() > 0 && !slices.ContainsFunc(known, func(r Remedy) bool { return remedy.includes(r) }) {
			remedy = a.shrink(goals[i], o, remedy)
			a.remedies[goals[i]] = append(slices.DeleteFunc(known, func(r Remedy) bool { return r.includes(remedy) }), remedy)
		}
	}
	return decisions
}

// shrink drops each test that a remedy can do without, as long as the budget for that lasts.
func (a *adviser) shrink(g *goal, o Options, r Remedy) Remedy {
	for i := 0; len(r.Tests) > 1 && i < len(r.Tests); i++ {
		fewer := map[string]*proposal{}
		for _, t := range slices.Delete(slices.Clone(r.Tests), i, i+1) {
			fewer[t.id()] = a.proposals[t.id()]
		}
		if a.shrinks++; a.shrinks > mostShrinks || a.ctx.Err() != nil {
			break
		}
		o.Given = a.options.Given
		if d := g.decide(a.project.Prover(withGiven(o, fewer))); d.Verdict == Proved {
			r, i = a.remedyFrom(d.Proof), -1
		}
	}
	return r
}

// catalogMayHelp reports whether a goal fails on types that no catalog gives.
func (a *adviser) catalogMayHelp(g *goal) bool {
	assumesTypes := func(r Remedy) bool { return r.Assumptions&JoinTypes != 0 }
	return a.project.Catalog == nil && (g.Reason.Code == "unknown-type" || slices.ContainsFunc(a.remedies[g], assumesTypes))
}
