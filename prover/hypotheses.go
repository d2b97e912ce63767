package prover

import (
	"cmp"
	"context"
	"maps"

	"github.com/dbtprove/dbtprove/dbt"
)

// Hypothesis is a test that the project does not have.
type Hypothesis struct {
	ID      string
	Name    string // what a proof calls it; ID if empty
	Parents []*dbt.Node
	SQL     string // names each parent as Project.RelationName does
}

func byParent(hypotheses []Hypothesis) map[*dbt.Node][]Hypothesis {
	given := map[*dbt.Node][]Hypothesis{}
	for _, h := range hypotheses {
		for _, parent := range h.Parents {
			given[parent] = append(given[parent], h)
		}
	}
	return given
}

// givenOf lists the hypotheses that are taken to hold of a relation.
func (p *Prover) givenOf(n *dbt.Node) (found []*premise) {
	for _, h := range p.given[n] {
		if !p.options.only.hasPremise(h.ID) {
			continue
		}
		made := p.hypotheses.Get(h.ID, func(string) *premise {
			return p.newPremise(Premise{ID: h.ID, Name: cmp.Or(h.Name, h.ID)}, h.Parents, p.binder.Bind(h.SQL, h.Parents))
		})
		if made != nil {
			found = append(found, made)
		}
	}
	return found
}

// Guesser proves under one set of hypotheses after another. It gives the answers of a new prover for
// each, and learns again only what lies downstream of a change.
type Guesser struct{ prover *Prover }

// Guesser returns one that is Terse and Hasty. Hypotheses of one ID must be the same.
func (p *Project) Guesser(ctx context.Context, o Options) Guesser {
	o.Hasty = true
	return Guesser{p.newProver(o).WithContext(ctx).Terse()}
}

// Given returns a prover with these as Options.Given. The last that it returned must be out of use.
func (g Guesser) Given(hypotheses []Hypothesis) *Prover {
	p, touched := g.prover, g.prover.given
	p.options.Given, p.given = hypotheses, byParent(hypotheses)
	maps.Copy(touched, p.given)
	for n := range touched {
		if p.premises.Asked(n) {
			p.infer.Replace(n.ID, p.lookup(n.ID).Premises)
		}
	}
	p.decided.Store(newDecided(p.project.Manifest))
	return p
}
