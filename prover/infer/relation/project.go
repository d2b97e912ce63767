package relation

import (
	"github.com/dbtprove/dbtprove/plan"
)

// Project holds the relations that have been asked about.
type Project struct {
	lookup    func(id string) Spec
	relations memo[string, *Relation]
}

func (p *Project) newRelation() *Relation { return &Relation{project: p} }

// Relation returns the relation with the given id, which must be loaded before it is used.
func (p *Project) Relation(id string) *Relation {
	return p.relations.Get(id, func() *Relation {
		r := p.newRelation()
		r.ID = id
		return r
	})
}

func (p *Project) cteRelation(cte *plan.CTE, home *Relation) *Relation {
	r := p.newRelation()
	r.CTE, r.home, r.View = cte, home, true
	r.loading.do(func() {})
	return r
}

// NewProject calls lookup, perhaps concurrently, at most once for each relation that is needed.
func NewProject(lookup func(id string) Spec) *Project { return &Project{lookup: lookup} }
