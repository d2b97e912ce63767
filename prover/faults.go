package prover

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover/binding"
	"github.com/dbtprove/dbtprove/prover/fault"
	"github.com/dbtprove/dbtprove/prover/flow"
)

// faults lists what is wrong with one test. Unless all are asked for, that is only failing always.
func (p *Prover) faults(t TestResult, all bool) (findings []Finding) {
	test, s := t.Test, p.binder.Test(t.Test)
	report := func(code string, severity Severity, at plan.Pos, message string) {
		findings = append(findings, Finding{
			Code: code, Severity: severity, Message: test.Name + " " + message,
			Location: p.project.locate(test, s, int(at)), Subject: test.ID,
		})
	}
	if t.Reason != nil && t.Reason.Code == AlwaysReturnsRows && (t.Verdict == AlwaysFails || all && countsRows(test)) {
		severity := Warning
		if t.Verdict == AlwaysFails {
			severity = Error
		}
		if call := fault.BareAggregate(s.Query); call != nil {
			report(testAlwaysFails, severity, call.Pos, "always fails: it selects a bare "+call.Function.Name+", which is one row whatever its value. Select the failing rows, or add a HAVING")
		} else {
			report(testAlwaysFails, severity, -1, "always fails: it returns a row whatever the data")
		}
	}
	if !all {
		return findings
	}
	if test.TestMetadata == nil && fault.VagueName(test.Name) {
		report(testVagueName, Note, -1, "has a name that does not say what it checks")
	}
	if s.Query == nil {
		return findings
	}
	if len(s.Missing) > 0 && s.Stale {
		report(testUnknownColumn, Warning, plan.Pos(s.Missing[0].Offset), "may not run: "+s.Missing[0].Cause+", unless the catalog is out of date")
	} else if len(s.Missing) > 0 {
		report(testUnknownColumn, Warning, plan.Pos(s.Missing[0].Offset), "cannot run: "+s.Missing[0].Cause)
	}
	if e := fault.SelectsCondition(s.Query); e != nil && countsRows(test) && (t.Reason == nil || t.Reason.Code != AlwaysReturnsRows) {
		report(testSelectsCondition, Warning, e.Pos, "fails whenever its model has a row: it selects a condition, but dbt counts rows. Select the rows where it does not hold")
	}
	if e := fault.NullInList(s.Query); e != nil {
		report(testNullInList, Warning, e.Pos, "cannot fail on its list: NOT IN is never true of a list that holds a NULL. Leave the NULL out")
	} else if why, at := p.checksNoRows(t, s); why != "" {
		report(testChecksNoRows, Warning, at, "passes without checking anything: "+why)
	} else if model, at, ok := p.rowNumberInKey(t, s); ok {
		report(testRowNumberKey, Note, -1, fmt.Sprintf("passes however rows repeat: its key holds the row number from line %d of %s", at.Line, model))
	}
	return findings
}

// countsRows reports whether any row makes a test fail or warn.
func countsRows(test *dbt.Node) bool {
	plain := func(setting, standard string) bool { return cmp.Or(setting, standard) == standard }
	c := &test.Config
	return plain(c.FailCalc, "count(*)") && plain(c.WarnIf, "!= 0") && c.Limit != "0"
}

// checksNoRows says why a proved test looks at no row at all.
func (p *Prover) checksNoRows(t TestResult, s *binding.Statement) (why string, at plan.Pos) {
	if t.Verdict != Proved {
		return "", -1
	}
	if where := t.Test.Config.Where; where != "" && t.Subject != nil {
		sql := "select 1 from " + binding.RelationName(t.Subject) + " where " + where
		if p.Suppose(Hypothesis{Parents: []*dbt.Node{t.Subject}, SQL: sql}).Verdict == Proved {
			return "no row of " + t.Subject.Name + " can satisfy its where", -1
		}
	}
	if t.Generic == "" || t.Test.Config.Where != "" {
		if safely(func() bool { return fault.Contradictory(s.Query) }) {
			return "its conditions contradict each other", -1
		}
	}
	for _, scope := range fault.Scopes(s.Query) {
		if p.decide(&claim{plans: []*plan.Query{scope.Rows}, statement: s, node: t.Test, parents: t.Test.Parents}).Verdict == Proved {
			return "no row can have " + s.Query.Format(scope.Condition), scope.Condition.Pos
		}
	}
	return "", -1
}

// rowNumberInKey finds the row number that makes a proved key unique.
func (p *Prover) rowNumberInKey(t TestResult, s *binding.Statement) (model string, at Location, ok bool) {
	if t.Verdict != Proved || !slices.ContainsFunc(t.Proof.Steps, func(step Step) bool { return step.Rule == "row-number" }) {
		return "", at, false
	}
	type place struct {
		node *dbt.Node
		flow.Value
	}
	seen := map[place]bool{}
	var search func(n *dbt.Node, s *binding.Statement, v flow.Value) bool
	search = func(n *dbt.Node, s *binding.Statement, v flow.Value) bool {
		if seen[place{n, v}] {
			return false
		}
		seen[place{n, v}] = true
		for _, source := range p.project.flow(s).Sources(v) {
			switch {
			case source.Call != nil && source.Call.Function.Meaning == plan.RowNumber:
				model, at = n.Name, p.project.locate(n, s, int(source.Call.Pos))
				return slices.ContainsFunc(t.Proof.Steps, func(step Step) bool { return step.Location == at })
			case source.Relation != "":
				parent := p.project.Manifest.Node(source.Relation)
				if below := p.binder.Relation(parent).First; below != nil && search(parent, below, p.project.flow(below).Output(source.Column)) {
					return true
				}
			case source.Expr != nil && source.Expr.Type.Kind != plan.Date && source.Expr.Type.Kind != plan.Timestamp: // a date spine is meant to count
				found := false
				source.Expr.Visit(func(e *plan.Expr) {
					found = found || e.Op == plan.ColumnRef && search(n, s, flow.Value{Column: e.Column})
				})
				if found {
					return true
				}
			}
		}
		return false
	}
	for _, v := range fault.RepeatedKey(s.Query) {
		if search(t.Test, s, v) {
			return model, at, true
		}
	}
	return "", at, false
}
