package relation

import (
	"slices"
	"sync"

	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover/infer/proof"
)

// PremiseUse is one way for a relation's rows to the top of a premise.
type PremiseUse struct {
	*proof.Premise
	Plan     *Query
	Path     []*Operator // from the top down to the read
	Mentions []Key
	Counter  plan.ColumnID // a count or row number that the filters test
	Follows  bool          // it reads other rows too
	Volatile bool          // the test saw an evaluation of a view whose rows may differ
	Says     proof.Phrase
	Why      *proof.Reason
}

// Plain reports whether the premise may go into its relation's summary.
func (u *PremiseUse) Plain() bool {
	return len(u.Reads) <= 1 && u.Counter == 0 && !u.Follows && !u.Volatile
}

// premiseSet is the premises of a relation at one moment.
type premiseSet struct {
	All []*proof.Premise
	// Samples has one premise of each class, which spares a goal from asking about each test of a
	// wide model.
	Samples []*proof.Premise
}

var noPremises = &premiseSet{}

// TrustedPremises returns the premises that have arrived so far.
func (r *Relation) TrustedPremises() *premiseSet {
	if trusted := r.Load().trusted.Load(); trusted != nil {
		return trusted
	} else if len(r.Premises) == 0 {
		return noPremises
	}
	var seen [256]bool
	samples := slices.DeleteFunc(slices.Clone(r.Premises), func(p *proof.Premise) bool {
		again := len(p.Reads) == 1 && seen[p.Class]
		seen[p.Class] = seen[p.Class] || len(p.Reads) == 1
		return again
	})
	r.trusted.CompareAndSwap(nil, &premiseSet{slices.Clip(r.Premises), samples})
	return r.trusted.Load()
}

// Trust adds a premise, and drops what might now be known better.
func (r *Relation) Trust(p *proof.Premise) {
	r.lock.Lock()
	old := r.TrustedPremises()
	news := !slices.Contains(old.All, p)
	if news {
		r.trusted.Store(&premiseSet{append(old.All, p), append(old.Samples, p)})
	}
	r.lock.Unlock()
	if news {
		r.unlearn(p)
	}
}

// Replace exchanges the premises while no goal is under way. Those at the start of both lists need
// not be examined again.
func (r *Relation) Replace(premises []*proof.Premise) {
	old, same := r.TrustedPremises().All, 0
	for same < min(len(old), len(premises)) && old[same] == premises[same] {
		same++
	}
	r.Premises = premises
	r.trusted.Store(nil)
	r.Uses.examined = min(r.Uses.examined, same)
	r.Uses.uses = slices.DeleteFunc(r.Uses.uses, func(u *PremiseUse) bool { return slices.Contains(old[same:], u.Premise) })
	r.unlearn(slices.Concat(old[same:], premises[same:])...)
}

// unlearn drops what may rest on some premises, or could have. Only goals use one that reads several relations.
func (r *Relation) unlearn(changed ...*proof.Premise) {
	if known := r.known.Load(); known != nil && slices.ContainsFunc(changed, func(p *proof.Premise) bool { return len(p.Reads) == 1 }) {
		known.Admitted.forget()
		r.unlearnReaders()
	}
}

// premiseUses holds the uses of the premises that have been examined so far.
type premiseUses struct {
	lock     sync.Mutex
	examined int
	uses     []*PremiseUse
}

// Of lists the uses of a list of premises that only ever grows.
func (u *premiseUses) Of(premises []*proof.Premise, examine func(*proof.Premise) []*PremiseUse) []*PremiseUse {
	u.lock.Lock()
	defer u.lock.Unlock()
	for ; u.examined < len(premises); u.examined++ {
		u.uses = append(u.uses, examine(premises[u.examined])...)
	}
	return u.uses
}
