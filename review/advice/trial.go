package advice

import (
	"maps"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/internal/parallel"
	"github.com/dbtprove/dbtprove/prover"
)

// Edits interfere, so each is tried by itself, on a project that has no other. That proves the
// goal's ancestors again, and a budget keeps the work linear.
const (
	mostAmendments = 5       // edits and tests in one remedy
	trialsPerByte  = 4       // how many times the SQL of the goals the trials may read
	leastBudget    = 500_000 // bytes
)

// trial is the way to one goal's proof through edits of one model, and the tests that they leave wanting.
type trial struct {
	*variant
	goal   *prover.Outcome
	result prover.Result
}

// variant is the project with an edit and some further tests. Goals that ask for the same share it.
type variant struct {
	*prover.Prover
	edit  *Edit // nil if there is none yet
	given map[string]*Proposal
}

// editor tries edits of models.
type editor struct {
	*adviser
	assuming prover.Options
	variants map[string]*variant
	edits    map[string]*Edit // by model and text
	drafts   map[*dbt.Node]*Edit
	frozen   dbt.Set
	budget   int
}

// tryEdits mends what stopped each proof, for as long as that is a model's SQL. All is every goal of the region.
func (a *adviser) tryEdits(o prover.Options, goals []*prover.Outcome, results []prover.Result, all []*prover.Outcome, frozen dbt.Set) {
	size := sqlSize(slices.Collect(a.nodesOf(all).All()))
	e := &editor{a, o, map[string]*variant{}, map[string]*Edit{}, map[*dbt.Node]*Edit{}, frozen, leastBudget + trialsPerByte*size}
	defer func() {
		for _, edit := range e.edits {
			edit.project = nil // a remedy keeps no plans
		}
	}()
	var trials []*trial
	for i, g := range goals {
		trials = append(trials, &trial{e.variant(nil, nil), g, results[i]})
	}
	for range mostAmendments {
		trials = slices.DeleteFunc(trials, func(t *trial) bool { return t.result.Verdict != prover.Unknown || a.ctx.Err() != nil || !e.amend(t) })
		parallel.Each(a.ctx, "Trying edits", len(trials), func(i int) {
			t := trials[i]
			if t.result = t.Decide(t.goal.Goal); t.result.Verdict == prover.Proved && (t.edit == nil || !t.isHarmless(all)) {
				t.result.Proof = nil
			}
		})
		for _, t := range trials {
			if t.result.Proof != nil {
				remedy, known := a.remedyFrom(t.result.Proof, t.edit), a.remedies[t.goal]
				if !slices.ContainsFunc(known, remedy.includes) && slices.Contains(t.result.Proof.Models, t.edit.Model.ID) {
					a.remedies[t.goal] = append(known, remedy)
				}
			}
		}
	}
}

// nodesOf returns the tests among some goals, and all that the goals read.
func (a *adviser) nodesOf(goals []*prover.Outcome) dbt.Set {
	nodes := a.Manifest.NewSet()
	for _, g := range goals {
		for _, parent := range g.Parents {
			nodes.Add(parent)
		}
		if test := a.Manifest.Node(g.ID); test != nil {
			nodes.Add(test)
		}
	}
	return a.Manifest.WithAncestors(nodes)
}

func sqlSize(nodes []*dbt.Node) (bytes int) {
	for _, n := range nodes {
		bytes += len(n.CompiledCode)
	}
	return bytes
}

// amend moves a trial on by an edit or else, unless one test is known to do, by the furthest test that it needs.
func (e *editor) amend(t *trial) bool {
	claim := e.claimOf(t.goal)
	if claim == nil || e.budget <= 0 {
		return false
	}
	edit, given := e.mend(t, claim), t.given
	if edit == nil {
		needs := e.propose(t.goal, t.result.Reason.Needs)
		if edit = t.edit; len(needs) == 0 || edit == nil && slices.ContainsFunc(e.remedies[t.goal], func(r Remedy) bool { return len(r.Tests) <= 1 }) {
			return false
		}
		furthest := needs[len(needs)-1]
		if given[furthest.ID] != nil {
			return false
		}
		given = map[string]*Proposal{furthest.ID: furthest}
		maps.Copy(given, t.given)
	}
	known := len(e.variants)
	if t.variant = e.variant(edit, given); len(e.variants) > known {
		e.budget -= sqlSize(slices.Collect(e.Manifest.Ancestors(claim.on).All()))
	}
	return true
}

func (e *editor) variant(edit *Edit, given map[string]*Proposal) *variant {
	key := strings.Join(slices.Sorted(maps.Keys(given)), "\n") + edit.key()
	if e.variants[key] == nil {
		project := e.Project
		if edit != nil {
			project = edit.project
		}
		e.variants[key] = &variant{project.Prover(withGiven(e.assuming, given)).WithContext(e.ctx).Terse(), edit, given}
	}
	return e.variants[key]
}

// isHarmless reports whether the edited model keeps its columns, and all that was proved of it or by its tests stays so.
func (v *variant) isHarmless(goals []*prover.Outcome) bool {
	model := v.edit.Model
	columns, _ := v.Project().Columns(model)
	if !slices.Equal(lists.Map(columns, func(c prover.Column) string { return c.Name }), v.edit.columns) {
		return false
	}
	onModel := func(premise prover.Premise) bool {
		n := v.Project().Manifest.Node(premise.Location.Node)
		return n == model || n != nil && slices.Contains(n.Parents, model)
	}
	return !slices.ContainsFunc(goals, func(g *prover.Outcome) bool {
		return g.Verdict == prover.Proved && (slices.Contains(g.Proof.Models, model.ID) || slices.ContainsFunc(g.Proof.Premises, onModel)) &&
			v.Decide(g.Goal).Verdict != prover.Proved
	})
}
