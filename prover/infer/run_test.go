package infer_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/dbtprove/dbtprove/prover/infer"
)

// A premise that arrives after the goal has been tried does all that it would have done from the start.
func TestPremisesMayArriveLate(t *testing.T) {
	gained := 0
	for _, c := range allPairs() {
		for _, pick := range []string{"$1", "$2"} {
			if c.given == "" {
				continue
			}
			plans := c.plans(t, pick)
			late := plans.prover()
			before := late.Prove(plans.goal).Verdict
			got := before
			for _, premise := range plans.given {
				late.Add(premise)
				got = late.Prove(plans.goal).Verdict
			}
			if want := plans.prover(plans.given...).Prove(plans.goal).Verdict; got != want {
				t.Errorf("%s, side %s: verdict %d, want %d", c.name, pick, got, want)
			}
			if got != before {
				gained++
			}
		}
	}
	if gained == 0 {
		t.Error("no premise made a difference")
	}
}

// A premise that has been replaced leaves no trace, and one that comes back does all that it did.
func TestPremisesMayBeReplaced(t *testing.T) {
	lost := 0
	for _, c := range allPairs() {
		if c.given == "" {
			continue
		}
		plans := c.plans(t, "$1")
		p, all := plans.prover(plans.given...), plans.given
		p.Prove(plans.goal)
		for _, kept := range [][]*infer.Premise{all[1:], nil, all[:len(all)-1], all} {
			for _, premise := range all {
				for _, id := range premise.Reads {
					p.Replace(id, slices.DeleteFunc(slices.Clone(kept), func(other *infer.Premise) bool { return !slices.Contains(other.Reads, id) }))
				}
			}
			got, want := p.Prove(plans.goal), plans.prover(kept...).Prove(plans.goal)
			if got.Verdict != want.Verdict || !slices.Equal(got.Proof.Premises, want.Proof.Premises) {
				t.Errorf("%s, with %d of %d premises: verdict %d, want %d", c.name, len(kept), len(all), got.Verdict, want.Verdict)
			}
			if got.Verdict != infer.Proved {
				lost++
			}
		}
	}
	if lost == 0 {
		t.Error("no premise made a difference")
	}
}

func TestPremisesMayArriveWhileGoalsRun(t *testing.T) {
	plans := pair{given: "unique orders.id; notnull orders.id", goal: "unique m.id,status",
		models: "a: with c as (select * from {orders}) select x.id, y.status from c x join c y using (id); m: select * from {a}"}.plans(t, "")
	for range 50 {
		p := plans.prover()
		var all sync.WaitGroup
		for _, premise := range plans.given {
			all.Go(func() { p.Prove(plans.goal) })
			all.Go(func() { p.Add(premise) })
		}
		all.Wait()
		if result := p.Prove(plans.goal); result.Verdict != infer.Proved {
			t.Fatal(result.Loss.Reason())
		}
	}
}

func TestPremiseOnTheTestedRelationNeedsLeave(t *testing.T) {
	for _, c := range []pair{
		{given: "holds m id > 5; notnull m.«id¦status»", goal: "select * from {m} where coalesce(id, 0) < 1"},
		{given: "unique m.«id¦status»; notnull m.id", goal: "unique m.id,quantity"},
		{given: "unique orders.id; notnull m.«id¦status»", goal: "unique m.id,status"},
	} {
		c.models = "select id, status, quantity from {orders}"
		proves := func(pick string, admit bool) bool {
			plans := c.plans(t, pick)
			p := plans.prover()
			for _, premise := range plans.given {
				p.Add(premise)
			}
			plans.goal.Admit = func(*infer.Premise) bool { return admit }
			result := p.Prove(plans.goal)
			return result.Verdict == infer.Proved && len(result.Proof.Premises) == len(plans.given)
		}
		if proof, unadmitted, miss := proves("$1", true), proves("$1", false), proves("$2", true); !proof || unadmitted || miss {
			t.Errorf("%s: proved %t, without leave %t, the near miss %t", c.given, proof, unadmitted, miss)
		}
	}
}

// Work is counted in allocations, which do not depend on the machine.
func TestABuildCostsLinearWork(t *testing.T) {
	work := func(models int) float64 {
		plans := pair{
			models: "m0: select id, quantity from {orders};" + each(models, "m%[1]d: select id, quantity from {m%[2]d}", ";"),
			given:  each(models, "notnull m%[1]d.id; refs m%[1]d.id m0.id", ";"), goal: "notnull m0.id",
		}.plans(t, "")
		return testing.AllocsPerRun(1, func() {
			p := plans.prover()
			for i := 1; i <= models; i++ {
				model := fmt.Sprint("model.p.m", i)
				for _, premise := range plans.given {
					if slices.Contains(premise.Reads, model) {
						p.Facts(model)
						p.Add(premise)
					}
				}
			}
		})
	}
	if small, large := work(25), work(100); large > 5*small {
		t.Errorf("four times the models take %.1f times the work", large/small)
	}
}

func TestACancelledGoalLeavesNothingBehind(t *testing.T) {
	plans := pair{given: "notnull orders.id", models: "a: select id from {orders}; m: select id from {a}", goal: "notnull m.id"}.plans(t, "")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	relation := plans.relation
	plans.relation = func(id string) infer.Relation {
		if id == "model.p.a" { // in the midst of the summary of m
			cancel()
		}
		return relation(id)
	}
	p := plans.prover(plans.given...)
	if result := p.WithContext(ctx).Prove(plans.goal); result.Verdict != infer.Unknown || result.Loss.Code != infer.Cancelled {
		t.Errorf("a cancelled goal gives %+v", result)
	}
	if result := p.Prove(plans.goal); result.Verdict != infer.Proved {
		t.Errorf("the next goal is not proved: %s", result.Loss.Reason())
	}
}

func TestFactsComeWithTheirProofs(t *testing.T) {
	plans := pair{given: "unique orders.id; notnull orders.status; values orders.status 'a','b'",
		models: "select id, status from {orders}", goal: "notnull m.id"}.plans(t, "")
	facts := plans.prover(plans.given...).Facts(plans.last)
	for want, proof := range map[string]infer.Proof{
		"m.id is unique":              facts[0].UniqueProof(false),
		"m.status is not null":        facts[1].NotNullProof(false),
		"m.status is one of 'a', 'b'": facts[1].ValuesProof(false),
	} {
		steps := proof.Steps()
		if len(proof.Premises) != 1 || !slices.Equal(proof.Models, []string{plans.last}) || steps[len(steps)-1].Conclusion != want {
			t.Errorf("%s: premises %v, models %v, steps %+v", want, proof.Premises, proof.Models, steps)
		}
	}
}
