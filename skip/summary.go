package skip

import (
	"cmp"
	"slices"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/skip/evidence"
)

// mostDearest bounds Summary.Dearest.
const mostDearest = 5

// Summary accounts for each selected data test.
type Summary struct {
	Proved, Remembered, NewRows, Scanned, HeldBack int
	// Forgone counts the tests that needed a query, but would not have under the assumption SoleWriter.
	Forgone int
	Alone   Groups
	// Kept holds the tests whose proof was not enough.
	Kept         Groups
	Contradicted []*dbt.Node // were cleared, but ran and did not pass
	Barred       *Kept       // why no proof counts, if none does
	Notes        []string    // sentences
	// Spent is what testing took, and Plain what it takes under plain dbt. Of the tests that were
	// spared their query, Costed are counted in Plain, and make up Saved.
	Spent, Plain, Saved Cost
	Costed              int
	Dearest             []Expense

	Assumed       evidence.Assumptions
	AssumedProofs prover.Assumptions
}

// Groups lists tests by kind of reason, the largest group first.
type Groups []Group

// Group is the tests that share one kind of reason.
type Group struct {
	Example *Kept
	Tests   []*dbt.Node
}

// Expense is a test that ran alone, or a scan.
type Expense struct {
	Name    string
	Scanned int // how many tests a scan stood for
	Cost    Cost
}

// Decision returns the last decision about a test. If there was none, it ran alone.
func (r *Run) Decision(test *dbt.Node) *Decision {
	if d := r.state(test).decision; d != nil {
		return d
	}
	if !r.sendsFor(test) {
		return &Decision{Alone: r.barToQueries(test)}
	}
	if r.state(test).status == "error" && r.known.SQL(test) == "" {
		return &Decision{Alone: evidence.Keep(evidence.RunTimeSQL, "", "dbt could not compile it")}
	}
	return &Decision{Alone: evidence.Keep(NotProved, "", "dbtprove was not asked about it")}
}

// Summary counts what is known so far.
func (r *Run) Summary() Summary {
	s := Summary{Barred: cmp.Or(r.known.Barred(), r.withheld)}
	for _, results := range r.known.Results {
		if why := r.known.Foreign(results); why != "" {
			s.Notes = append(s.Notes, "The results of "+results.Metadata.GeneratedAt+" do not count: "+why+".")
		}
	}
	if r.ledgerFault != nil {
		s.Notes = append(s.Notes, "The ledger could not be kept: "+r.ledgerFault.Error()+".")
	}
	if r.known.MayMissRuns() && r.known.Assume.Has(evidence.SoleWriter) {
		s.Notes = append(s.Notes, "On "+r.manifest.Metadata.Adapter+", a ledger that a server keeps remembers no pass: it cannot tell whether a run has lost the server.")
	}
	s.Notes = append(s.Notes, r.whyWhole()...)
	for _, query := range r.sent {
		s.Spent.add(query.cost)
		if query.Scan != nil {
			s.Dearest = append(s.Dearest, Expense{query.Scan.name(), len(query.Scan.Tests), query.cost})
		}
	}
	for _, n := range r.manifest.Nodes {
		switch status := r.state(n).status; {
		case n.Kind != dbt.Test || status == "" && !r.known.Selected.Has(n):
		case status == "" || status == "skipped":
			s.HeldBack++
		default:
			r.count(&s, n)
		}
	}
	for _, groups := range []Groups{s.Alone, s.Kept} {
		slices.SortStableFunc(groups, func(a, b Group) int { return len(b.Tests) - len(a.Tests) })
	}
	s.Dearest = slices.DeleteFunc(s.Dearest, func(e Expense) bool { return e.Cost.Seconds == 0 })
	slices.SortStableFunc(s.Dearest, func(a, b Expense) int {
		return cmp.Or(cmp.Compare(b.Cost.Bytes, a.Cost.Bytes), cmp.Compare(b.Cost.Seconds, a.Cost.Seconds))
	})
	s.Dearest = s.Dearest[:min(len(s.Dearest), mostDearest)]
	return s
}

func (r *Run) count(s *Summary, test *dbt.Node) {
	state, d := r.state(test), r.Decision(test)
	own := Cost{Queries: 1}
	if state.cost != nil {
		own.Seconds, own.Bytes = state.cost.Seconds, state.cost.Bytes
	}
	s.Kept.add(test, d.Kept)
	if state.forgone && (d.Way == Alone || d.Scan != nil) {
		s.Forgone++
	}
	if d.Way == Alone || state.contradicts {
		why := d.Alone
		if state.contradicts {
			s.Contradicted, why = append(s.Contradicted, test), evidence.Keep(NotCleared, "", "it was cleared, but did not pass")
		}
		s.Alone.add(test, why)
		s.Spent.add(own)
		s.Plain.add(own)
		s.Dearest = append(s.Dearest, Expense{Name: test.Name, Cost: own})
		return
	}
	s.Assumed, s.AssumedProofs = s.Assumed|d.Grounds().Run, s.AssumedProofs|d.Grounds().Proof
	switch d.Way {
	case Proved:
		s.Proved++
	case Remembered:
		s.Remembered++
	case NewRows:
		s.NewRows++
	default:
		s.Scanned++
	}
	saved := state.lastCost
	if r.verifies {
		saved, own = new(own), Cost{Queries: 1}
	}
	if d.Hollow != "" {
		s.Spent.add(own)
	}
	if saved != nil {
		s.Costed++
		s.Saved.add(*saved)
	}
	s.Plain.add(*cmp.Or(saved, &Cost{Queries: 1}))
}

func (groups *Groups) add(test *dbt.Node, why *Kept) {
	if why == nil {
		return
	}
	i := slices.IndexFunc(*groups, func(g Group) bool { return g.Example.Code == why.Code })
	if i < 0 {
		i, *groups = len(*groups), append(*groups, Group{Example: why})
	}
	(*groups)[i].Tests = append((*groups)[i].Tests, test)
}

// Len returns how many tests there are in all.
func (groups Groups) Len() (n int) {
	for _, g := range groups {
		n += len(g.Tests)
	}
	return n
}
