package prover

import (
	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/plaintext"
	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover/binding"
)

// Test decides one data test. Options aside, a premise is used only if it lies upstream of the
// test, so that proofs form no cycle.
func (p *Prover) Test(test *dbt.Node) Result {
	d := p.listingCatalog(test.Parents, func(p *Prover) *Result {
		return p.remember(p.decided.Load().tests, test, func() *Result { return p.decideTest(test) })
	})
	// A hooked model may lend a proof its types, though none of its SQL is used.
	if d.Verdict == Proved && p.options.Assume&^d.Proof.Assumptions&Hooks != 0 && p.project.hasHooks() && !p.Replay(test, d.Proof) {
		d = assuming(Hooks, d)
	}
	return *d
}

// Empty reports whether a plan that is derived from a test's own is proved to have no rows.
func (p *Prover) Empty(test *dbt.Node, rows *plan.Query) bool {
	c := &claim{plans: []*plan.Query{rows}, statement: p.binder.Test(test), node: test, parents: test.Parents}
	return p.Terse().decide(c).Verdict == Proved
}

func (p *Prover) decideTest(test *dbt.Node) *Result {
	manifest := p.project.Manifest
	c := &claim{statement: p.binder.Test(test), node: test, parents: test.Parents, ownConstraints: true}
	if term, summed := manifest.SumOf(test); summed && c.statement.Query != nil {
		const opening = "select 1 from ("
		sql := opening + c.statement.SQL + "\n) dbt_internal_test where (" + term + ") <> 0"
		c.statement, c.shift = p.binder.Bind(sql, test.Parents), len(opening)
	} else if why := manifest.FailsOnEmpty(test); why != "" && !p.zeroWhenEmpty(c) && (!p.options.AnyMaterialization || manifest.RunsAsUsual(test)) {
		return p.refuse(c, &binding.Problem{Code: TestConfig, Cause: "it may fail even with no rows: " + plaintext.OneLine(why), Offset: -1})
	}
	d := p.decideSQL(c)
	if d.Verdict != AlwaysFails {
		return d
	}
	if doubt := plaintext.OneLine(manifest.Distrust(test)); doubt != "" {
		code := AlwaysReturnsRows
		if c.shift > 0 {
			code = TestConfig
		}
		return &Result{Reason: p.reason(c, code, "it returns a row whatever the data, but "+doubt, -1)}
	}
	return d
}

// zeroWhenEmpty reports whether a test's own fail_calc is all that is in doubt, and is proved to
// give zero over no rows, as that of dbt_utils.equality is.
func (p *Prover) zeroWhenEmpty(c *claim) bool {
	if !p.project.Manifest.OnlyCalculates(c.node) || c.statement.Query == nil {
		return false
	}
	// dbt needs one row, which only an aggregate gives.
	value := "select " + c.node.Config.FailCalc + "\n as failures from (" + c.statement.SQL + "\n) dbt_internal_test where false"
	suppose := func(sql string) Verdict { return p.Terse().Suppose(Hypothesis{Parents: c.parents, SQL: sql}).Verdict }
	return suppose(value) == AlwaysFails && suppose("select 1 from ("+value+") calculated where failures is null or failures <> 0") == Proved
}
