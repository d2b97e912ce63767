package prover

import (
	"cmp"
	"context"
	"maps"
	"math/bits"
	"slices"
	"strings"
)

// The search for advice proves all open goals again a fixed number of times, each time with many
// proposed tests at once. A proof lists the premises that suffice for it, so it both confirms a
// remedy and names it, and the work stays linear in the project.
const (
	singleRounds   = 4 // each with one need of every goal
	combinedRounds = 4 // each with all needs so far
	mostRemedies   = 3 // for one goal
)

// adviser searches for the changes that would prove the open goals.
type adviser struct {
	*Prover
	ctx       context.Context
	proposals map[string]*proposal
	remedies  map[*goal][]Remedy
}

// advise gives each unproved goal its remedies, and ranks those by all that they would prove.
func (p *Prover) advise(ctx context.Context, goals []*goal) []Advice {
	a := &adviser{p, ctx, map[string]*proposal{}, map[*goal][]Remedy{}}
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
	parallel(a.ctx, len(goals), func(i int) { decisions[i] = goals[i].decide(other) })
	for i, d := range decisions {
		if d == nil || d.Verdict != Proved {
			continue
		}
		remedy, known := a.remedyFrom(d.Proof), a.remedies[goals[i]]
		if remedy.size() > 0 && !slices.ContainsFunc(known, func(r Remedy) bool { return remedy.includes(r) }) {
			a.remedies[goals[i]] = append(slices.DeleteFunc(known, func(r Remedy) bool { return r.includes(remedy) }), remedy)
		}
	}
	return decisions
}

func (a *adviser) remedyFrom(proof *Proof) Remedy {
	r := Remedy{Assumptions: proof.Assumptions &^ a.options.Assume}
	for _, premise := range proof.Premises {
		r.TrustTests = r.TrustTests || premise.Kind == TestPremise && !a.options.TrustTests && a.options.Admit == nil
		if made := a.proposals[premise.ID]; made != nil {
			r.Tests = append(r.Tests, made.ProposedTest)
		}
	}
	slices.SortFunc(r.Tests, func(x, y ProposedTest) int { return strings.Compare(x.Statement, y.Statement) })
	var parts []string
	for _, t := range r.Tests {
		parts = append(parts, "test that "+t.Statement)
	}
	if r.TrustTests {
		parts = append(parts, "pass --trust-upstream-tests")
	}
	for i, name := range []string{"surrogate-keys", "join-types", "hooks"} {
		if r.Assumptions&(1<<i) != 0 {
			parts = append(parts, "pass --assume "+name)
		}
	}
	r.Message = strings.Join(parts, ", and ")
	return r
}

// size orders remedies by how much they ask.
func (r Remedy) size() int {
	size := 2 * (len(r.Tests) + 2*bits.OnesCount8(uint8(r.Assumptions)))
	if r.TrustTests {
		size++
	}
	return size
}

// includes reports whether r makes every change that other does.
func (r Remedy) includes(other Remedy) bool {
	return other.Assumptions&^r.Assumptions == 0 && (r.TrustTests || !other.TrustTests) && !slices.ContainsFunc(other.Tests, func(t ProposedTest) bool {
		return !slices.ContainsFunc(r.Tests, func(u ProposedTest) bool { return t.Node == u.Node && t.Statement == u.Statement })
	})
}

// catalogMayHelp reports whether a goal fails on types that no catalog gives.
func (a *adviser) catalogMayHelp(g *goal) bool {
	assumesTypes := func(r Remedy) bool { return r.Assumptions&JoinTypes != 0 }
	return a.project.Catalog == nil && (g.Reason.Code == "unknown-type" || slices.ContainsFunc(a.remedies[g], assumesTypes))
}

// rank lists each remedy with the goals that it, or a part of it, proves.
func (a *adviser) rank(goals []*goal) []Advice {
	byMessage := map[string]*Advice{}
	byTest := map[string][]*Advice{} // under its first test
	for _, g := range goals {
		for _, r := range a.remedies[g] {
			if byMessage[r.Message] == nil {
				byMessage[r.Message] = &Advice{Remedy: r}
				if len(r.Tests) > 0 {
					byTest[r.Tests[0].Statement] = append(byTest[r.Tests[0].Statement], byMessage[r.Message])
				}
			}
			byMessage[r.Message].Proves = append(byMessage[r.Message].Proves, g.id)
		}
	}
	var ranked []Advice
	for _, advice := range byMessage {
		proves := slices.Clone(advice.Proves)
		for _, t := range advice.Remedy.Tests {
			for _, part := range byTest[t.Statement] {
				if part != advice && advice.Remedy.includes(part.Remedy) {
					proves = append(proves, part.Proves...)
				}
			}
		}
		slices.Sort(proves)
		ranked = append(ranked, Advice{advice.Remedy, slices.Compact(proves)})
	}
	// The reward is what is freed beyond the tests that must be added.
	reward := func(a Advice) int { return len(a.Proves) - len(a.Remedy.Tests) }
	slices.SortFunc(ranked, func(x, y Advice) int {
		return cmp.Or(reward(y)-reward(x), x.Remedy.size()-y.Remedy.size(), strings.Compare(x.Remedy.Message, y.Remedy.Message))
	})
	// Of the ways to free the same tests, the best is enough.
	covered := map[string]bool{}
	return slices.DeleteFunc(ranked, func(advice Advice) bool {
		fresh := slices.ContainsFunc(advice.Proves, func(id string) bool { return !covered[id] })
		for _, id := range advice.Proves {
			covered[id] = covered[id] || advice.Remedy.Assumptions == 0
		}
		return !fresh
	})
}
