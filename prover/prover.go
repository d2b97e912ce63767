package prover

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/prover/binding"
	"github.com/dbtprove/dbtprove/prover/infer"
	"github.com/dbtprove/dbtprove/prover/memo"
)

// Options say what a proof may rest on. Enforced constraints and declarations always count.
type Options struct {
	// TrustTests lets upstream tests that fail on any bad row serve as premises.
	TrustTests bool
	// Admit, if set, decides in place of TrustTests which tests are known to return no rows,
	// whatever their severity. It is called lazily, perhaps concurrently, and again after Passed.
	Admit func(test *dbt.Node) bool
	// Given are further premises.
	Given []Hypothesis
	// AnyOrder lets a premise serve wherever it stands, on the tested model too, and not only
	// upstream. It is for a run, where time keeps proofs from forming a cycle: Admit and Given must
	// then hold only what is already known to pass. It voids TrustTests.
	AnyOrder bool
	// AnyMaterialization proves that a test has no rows even where a materialization of the project's
	// own decides its outcome. It is for a run, which still goes through that, and needs Admit.
	AnyMaterialization bool
	// Hasty gives up early on each goal. It is for guesses, of which many are tried.
	Hasty  bool
	Assume Assumptions

	only *certificate // all that a replay may use
}

// settings are the options that can be compared.
type settings struct {
	trust  bool
	assume Assumptions
}

func (o Options) settings() settings { return settings{o.TrustTests, o.Assume} }

// plain reports whether the settings are all there is.
func (o Options) plain() bool {
	return o.Admit == nil && len(o.Given) == 0 && !o.AnyOrder && !o.Hasty && o.only == nil
}

// Prover gives verdicts under one set of options, and remembers what it learns. It is safe for
// concurrent use, and its answers do not depend on the order of the questions.
type Prover struct {
	*knowledge
	ctx              context.Context
	terse, byLineage bool
	infer            *infer.Prover
}

// knowledge is what a Prover shares with those that WithContext, Terse and ByLineage make of it.
type knowledge struct {
	project *Project
	options Options
	binder  *binding.Binder
	given   map[*dbt.Node][]Hypothesis
	// uncataloged has the same options, and is asked whether a proof can do without the catalog.
	uncataloged func() *Prover

	premises     memo.Nodes[[]*premise] // of each relation
	testPremises memo.Nodes[*premise]
	hypotheses   memo.Map[string, *premise]
	cited        sync.Map                // *infer.Premise to *premise
	decided      atomic.Pointer[decided] // since a premise last arrived
	fingerprints memo.Nodes[uint64]
}

// WithContext returns a prover that shares all that this one knows, and that answers Unknown once
// the context ends.
func (p *Prover) WithContext(ctx context.Context) *Prover {
	other := *p
	other.ctx, other.infer = ctx, p.infer.WithContext(ctx)
	return &other
}

// Terse returns a prover that shares all that this one knows, and spends nothing on words. Its proofs
// need have only their lists, and list Catalog as under ByLineage. Its reasons need have only a Code
// and Needs.
func (p *Prover) Terse() *Prover {
	other := p.ByLineage()
	other.terse = true
	return other
}

// ByLineage returns a prover that shares all that this one knows, and lists Catalog whenever that
// describes an ancestor. It saves binding the project a second time, to see if a proof can do without.
func (p *Prover) ByLineage() *Prover {
	other := *p
	other.byLineage = true
	return &other
}

// Project returns the project that the prover is about.
func (p *Prover) Project() *Project { return p.project }

// Options returns what its proofs may rest on.
func (p *Prover) Options() Options { return p.options }

// Binder gives the plans that it reads.
func (p *Prover) Binder() *binding.Binder { return p.binder }

// Prover returns a prover that is cheap until it is asked. Without Admit and Given, equal options
// give the same one.
func (p *Project) Prover(o Options) *Prover {
	if o.plain() {
		return p.provers.Get(o.settings(), func(settings) *Prover { return p.newProver(o) })
	}
	return p.newProver(o)
}

func (p *Project) newProver(o Options) *Prover {
	m := p.Manifest
	prover := &Prover{ctx: context.Background(), knowledge: &knowledge{
		project: p, options: o, binder: p.binder, given: byParent(o.Given),
		premises: memo.ForNodes[[]*premise](m), testPremises: memo.ForNodes[*premise](m),
		fingerprints: memo.ForNodes[uint64](m),
	}}
	prover.decided.Store(newDecided(m))
	if o.Assume&Hooks != 0 {
		prover.binder = p.hookless()
	}
	prover.infer = infer.New(prover.lookup, infer.Assumptions(o.Assume&(SurrogateKeys|JoinTypes)))
	prover.uncataloged = sync.OnceValue(func() *Prover { return p.WithoutCatalog().Prover(o) })
	return prover
}

func (p *Prover) lookup(id string) infer.Relation {
	n := p.project.Manifest.Node(id)
	relation := p.binder.Relation(n).Relation
	relation.Name = p.project.Label(n).Name
	if !p.options.only.hasModel(id) && relation.Query != nil {
		relation.Query, relation.Incremental, relation.Opaque = nil, nil, "is not listed by the proof"
	} else if base := p.basePremises(n); len(base) > 0 {
		relation.Incremental = new(*relation.Incremental)
		for _, premise := range base {
			relation.Incremental.Base = append(relation.Incremental.Base, premise.plans...)
		}
	}
	for _, premise := range slices.Concat(p.premisesOf(n), p.givenOf(n)) {
		relation.Premises = append(relation.Premises, premise.plans...)
	}
	return relation
}

// Suppose decides a test that the project does not have. Its proof lists only the models that
// its steps name, which are all of them unless the chain is very long.
func (p *Prover) Suppose(h Hypothesis) Result {
	return *p.listingCatalog(h.Parents, func(p *Prover) *Result {
		return p.decideSQL(&claim{statement: p.binder.Bind(h.SQL, h.Parents), parents: h.Parents, ownConstraints: true, informal: true})
	})
}

// Facts lists what the SQL of a model, and the premises above it, say of each of its columns.
func (p *Prover) Facts(model *dbt.Node) (facts []infer.ColumnFacts) {
	defer func() {
		if recover() != nil {
			facts = nil
		}
	}()
	return p.infer.Facts(model.ID)
}

// NeverNull reports whether Facts would say so of one folded column.
func (p *Prover) NeverNull(model *dbt.Node, column string) bool {
	defer func() { _ = recover() }() // a fault of ours leaves it at no
	return p.infer.NeverNull(model.ID, column)
}

// Confirm gives the result for one of a model's Facts, from the method that has its proof. The proof
// is for people to read, as that of Suppose is. It has no Derivation, and lists Catalog whenever that may have helped.
func (p *Prover) Confirm(model *dbt.Node, proof func(nearModels bool) infer.Proof) Result {
	c := &claim{parents: []*dbt.Node{model}, informal: true}
	d := p.withBelievedKeys(c, p.explain(c, proof(p.nearModels(c)))).Abridged()
	if d.Verdict == Proved && p.mayUseCatalog(c.parents) {
		d.Proof.Assumptions |= Catalog
	}
	return d
}
