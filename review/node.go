package review

import (
	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/prover/binding"
	"github.com/dbtprove/dbtprove/review/advice"
	"github.com/dbtprove/dbtprove/review/finding"
	"github.com/dbtprove/dbtprove/review/lint"
)

// part is the report on one node.
type part struct {
	node         *dbt.Node
	test         *TestResult
	model        *ModelResult
	constraints  []ConstraintResult
	markers      []MarkerResult
	declarations []prover.Declaration
	untested     []advice.Fact
	findings     []finding.Finding
	goals        []*prover.Outcome
}

func (p *reviewer) settle(in *part, g prover.Goal) *prover.Outcome {
	outcome := &prover.Outcome{Goal: g, Result: p.Decide(g)}
	in.goals = append(in.goals, outcome)
	return outcome
}

func (p *reviewer) reportOn(n *dbt.Node) *part {
	in := &part{node: n}
	switch n.Kind {
	case dbt.Test:
		outcome := p.settle(in, p.TestGoal(n))
		in.test = &TestResult{outcome.Abridged(), n.ID, n.Name, outcome.Location, n}
		in.findings = lint.Linter{Prover: p.Prover}.Faults(n, outcome.Result, p.Faulty)
	case dbt.Model:
		p.reportModel(in)
		for _, c := range p.project.Constraints(n) {
			if c.Type != dbt.Custom {
				in.constraints = append(in.constraints, ConstraintResult{p.settle(in, p.ConstraintGoal(c)).Result, c})
			}
		}
		if p.Untested {
			in.untested = p.proposer.Untested(p.Prover, n)
		}
	}
	if mayHoldMarkers(n) {
		p.reportMarkers(in)
	}
	return in
}

func (p *reviewer) reportModel(in *part) {
	model := in.node
	label, r := p.project.Label(model), p.Binder().Relation(model)
	result := ModelResult{Model: model, Location: label.File, Analyzed: r.Compiled != nil && r.Compiled.Query != nil}
	if r.Problem != nil {
		reason := &prover.Reason{Code: r.Problem.Code, Message: r.Problem.Cause, Model: label.Name, Location: p.project.Locate(model, r.Compiled, r.Problem.Offset)}
		if result.Analyzed {
			result.Opaque = reason
		} else if result.Reason = reason; reason.Code != binding.NoSQL && reason.Code != binding.NotBuilt {
			in.findings = append(in.findings, finding.Finding{
				Code: finding.UnanalyzedModel, Severity: finding.Warning, Location: reason.Location, Subject: model.ID,
				Message: model.Name + " was not analyzed: " + reason.Message,
			})
		}
	}
	in.model = &result
}
