package advice

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/prover"
)

func (a *adviser) remedyFrom(proof *prover.Proof, edits ...*Edit) Remedy {
	r := Remedy{Edits: edits, Assumptions: proof.Assumptions &^ (a.options.Assume | prover.Catalog)}
	for _, premise := range proof.Premises {
		r.TrustTests = r.TrustTests || premise.Kind == prover.TestPremise && !a.options.TrustTests && a.options.Admit == nil
		if made := a.proposals[premise.ID]; made != nil {
			r.Tests = append(r.Tests, made)
		}
	}
	slices.SortFunc(r.Tests, func(x, y *Proposal) int { return strings.Compare(x.Statement, y.Statement) })
	parts := lists.Map(edits, func(e *Edit) string { return e.Action })
	for _, t := range r.Tests {
		part := "test that " + t.Statement
		if t.Existing != nil {
			part = "raise the severity of " + t.Existing.Name + " to error"
		}
		if parts = append(parts, part); a.Installed(t.On) {
			parts[len(parts)-1] += " (in the package " + t.On.Package + ")"
		}
	}
	for _, t := range r.Tests {
		if name := t.Kind.Package(); name != "" && a.Manifest.MacroIn(name, "test_"+string(t.Kind)) == nil && !slices.Contains(r.Packages, name) {
			r.Packages, parts = append(r.Packages, name), append(parts, "install "+name)
		}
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
	if len(edits) > 0 {
		r.Message += "; this changes the rows of " + a.Label(edits[0].Model).Name
	}
	return r
}

// size orders remedies by how much they ask. To change a model's rows is more than all else.
func (r Remedy) size() int {
	size := 2 * (100*len(r.Edits) + len(r.Tests) + 2*bits.OnesCount8(uint8(r.Assumptions)))
	if r.TrustTests {
		size++
	}
	return size
}

// includes reports whether r makes every change that other does.
func (r Remedy) includes(other Remedy) bool {
	return (other.Edits == nil || slices.Equal(r.Edits, other.Edits)) && other.Assumptions&^r.Assumptions == 0 && (r.TrustTests || !other.TrustTests) && !slices.ContainsFunc(other.Tests, func(t *Proposal) bool {
		return !slices.ContainsFunc(r.Tests, func(u *Proposal) bool { return t.On == u.On && t.Statement == u.Statement })
	})
}

// Rank gives the best remedies of each goal, by its id, and all remedies by what they would save.
func Rank(p *prover.Project, goals []Open, price Price) (map[string][]Remedy, []Advice) {
	best := make(map[string][]Remedy, len(goals))
	for _, g := range goals {
		best[g.id] = g.best()
	}
	return best, rank(p, goals, newTally(p.Manifest, goals, price))
}

// rank lists each remedy with the goals that it, or a part of it, proves.
func rank(p *prover.Project, goals []Open, tally tally) []Advice {
	byMessage := map[string]*Advice{}
	byTest := map[string][]*Advice{} // under its first test
	for _, g := range goals {
		for _, r := range g.remedies {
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
		whole := Advice{Remedy: advice.Remedy, Proves: slices.Compact(proves)}
		whole.Saving = tally.saving(whole)
		ranked = append(ranked, whole)
	}
	// The reward is what is freed beyond the tests that must be added.
	reward := func(a Advice) int {
		return len(a.Proves) - lists.Count(a.Remedy.Tests, func(t *Proposal) bool { return t.Existing == nil })
	}
	ranked = slices.DeleteFunc(ranked, func(advice Advice) bool {
		s := advice.Saving
		return reward(advice) <= 0 || s.Queries < 0 || s.Bytes < 0 || s.Bytes == 0 && s.Seconds < 0
	})
	// To change rows is for the user to weigh, and a package's YAML is not theirs to edit.
	burden := func(advice Advice) int {
		if slices.ContainsFunc(advice.Remedy.Tests, func(t *Proposal) bool { return p.Installed(t.On) }) {
			return 2
		}
		return min(len(advice.Remedy.Edits), 1)
	}
	slices.SortFunc(ranked, func(x, y Advice) int {
		return cmp.Or(burden(x)-burden(y), cmp.Compare(y.Saving.Bytes, x.Saving.Bytes), cmp.Compare(y.Saving.Seconds, x.Saving.Seconds),
			y.Saving.Queries-x.Saving.Queries, reward(y)-reward(x), x.Remedy.size()-y.Remedy.size(), strings.Compare(x.Remedy.Message, y.Remedy.Message))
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
