package server

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/internal/parallel"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/review"
	"github.com/dbtprove/dbtprove/review/advice"
	"github.com/dbtprove/dbtprove/review/baseline"
	"github.com/dbtprove/dbtprove/review/finding"
)

// This file gives the prover's results their protobuf form, field for field.

// eachInParallel is lists.Map for the lists that grow with the project. It stops if ctx ends.
func eachInParallel[From, To any](ctx context.Context, list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	parallel.Each(ctx, "Writing", len(list), func(i int) { converted[i] = convert(list[i]) })
	return converted
}

// text mends a message that quotes SQL cut inside a character, which protobuf would refuse to send.
func text(s string) string {
	if utf8.ValidString(s) { // which is much quicker
		return s
	}
	return strings.ToValidUTF8(s, "\ufffd")
}

func nodeID(n *dbt.Node) string {
	if n == nil {
		return ""
	}
	return n.ID
}

func nodeName(n *dbt.Node) string {
	if n.Kind == dbt.Source {
		return n.SourceName + "." + n.Name
	}
	return n.Name
}

func verdictProto(v prover.Verdict) pb.Verdict {
	switch v {
	case prover.Proved:
		return pb.Verdict_VERDICT_PROVED
	case prover.AlwaysFails:
		return pb.Verdict_VERDICT_ALWAYS_FAILS
	}
	return pb.Verdict_VERDICT_UNKNOWN
}

func locationProto(l prover.Location) *pb.Location {
	if l == (prover.Location{}) {
		return nil
	}
	return &pb.Location{Node: l.Node, File: l.File, Line: int32(l.Line), Column: int32(l.Column), CompiledLine: int32(l.CompiledLine)}
}

func proofProto(p *prover.Proof) *pb.Proof {
	if p == nil {
		return nil
	}
	return &pb.Proof{
		Summary: text(p.Summary), Steps: lists.Map(p.Steps, stepProto), Premises: lists.Map(p.Premises, premiseProto),
		Declarations: lists.Map(p.Declarations, declarationProto), Assumptions: assumptionsProto(p.Assumptions),
		Models: p.Models, IncrementalModels: p.Incremental,
	}
}

func stepProto(s prover.Step) *pb.Step {
	return &pb.Step{
		Rule: s.Rule, Conclusion: text(s.Conclusion), Because: text(s.Because), Model: s.Model, Location: locationProto(s.Location),
	}
}

var premiseKinds = [...]pb.PremiseKind{
	prover.TestPremise:       pb.PremiseKind_PREMISE_KIND_TEST,
	prover.ConstraintPremise: pb.PremiseKind_PREMISE_KIND_CONSTRAINT,
	prover.WarehousePremise:  pb.PremiseKind_PREMISE_KIND_WAREHOUSE,
}

func premiseProto(p prover.Premise) *pb.Premise {
	return &pb.Premise{UniqueId: p.ID, Name: p.Name, Kind: premiseKinds[p.Kind], Statement: text(p.Statement), Location: locationProto(p.Location)}
}

func declarationProto(d prover.Declaration) *pb.Declaration {
	return &pb.Declaration{Text: text(d.Text), Location: locationProto(d.Location)}
}

func reasonProto(r *prover.Reason, remedies ...advice.Remedy) *pb.Reason {
	if r == nil {
		return nil
	}
	return &pb.Reason{
		Code: r.Code, Message: text(r.Message), Model: r.Model, Location: locationProto(r.Location), Remedies: lists.Map(remedies, remedyProto),
	}
}

func remedyProto(r advice.Remedy) *pb.Remedy {
	remedy := &pb.Remedy{
		Message: text(r.Message), Packages: r.Packages, Assumptions: assumptionsProto(r.Assumptions),
		TrustUpstreamTests: r.TrustTests, Catalog: r.Catalog, Edits: lists.Map(r.Edits, editProto),
	}
	for _, t := range r.Tests {
		if t.Existing != nil {
			remedy.RaisedTests = append(remedy.RaisedTests, t.Existing.ID)
		} else {
			remedy.Tests = append(remedy.Tests, proposedTestProto(t))
		}
	}
	return remedy
}

func editProto(e *advice.Edit) *pb.ModelEdit {
	return &pb.ModelEdit{Caution: text(e.Caution), Hunks: lists.Map(e.Hunks, func(h advice.Hunk) *pb.Hunk {
		return &pb.Hunk{Location: locationProto(h.Location), Before: text(h.Before), After: text(h.After)}
	})}
}

func proposedTestProto(t *advice.Proposal) *pb.ProposedTest {
	return &pb.ProposedTest{
		Node: t.On.ID, Model: nodeName(t.On), Test: t.Kind.Qualified(), Columns: lists.Map(t.Columns, t.Syntax.Identifier),
		Values: lists.Map(t.Values, text), To: nodeID(t.To), Field: t.Syntax.Identifier(t.Field),
		Statement: text(t.Statement), Yaml: text(t.Syntax.YAML(t.Test)), Location: locationProto(t.Location),
	}
}

// reportWriter converts the parts of a report that draw on the rest of it.
type reportWriter struct {
	*review.Report
	manifest *dbt.Manifest
}

func (w reportWriter) test(t review.TestResult) *pb.TestResult {
	result := &pb.TestResult{
		UniqueId: t.ID, Name: t.Name, Location: locationProto(t.Location),
		Verdict: verdictProto(t.Verdict), Proof: proofProto(t.Proof), Reason: reasonProto(t.Reason, w.Remedies[t.ID]...),
		Node: nodeID(w.manifest.Subject(t.Test)), Columns: t.Test.NamedColumns(), Parents: lists.Map(t.Test.Parents, nodeID),
	}
	if generic := t.Test.TestMetadata; generic != nil {
		result.Generic = strings.TrimPrefix(generic.Namespace+"."+generic.Name, ".")
	}
	return result
}

func (w reportWriter) constraint(c review.ConstraintResult) *pb.ConstraintResult {
	return &pb.ConstraintResult{
		UniqueId: c.ID, Name: c.Name, Location: locationProto(c.Location),
		Verdict: verdictProto(c.Verdict), Proof: proofProto(c.Proof), Reason: reasonProto(c.Reason, w.Remedies[c.ID]...),
		Type: string(c.Type), Node: c.Model.ID, Columns: c.Columns, Enforced: c.Enforced,
	}
}

func (w reportWriter) marker(m review.MarkerResult) *pb.MarkerResult {
	return &pb.MarkerResult{
		UniqueId: m.ID, Text: text(m.Text), Location: locationProto(m.Location),
		Verdict: verdictProto(m.Verdict), Proof: proofProto(m.Proof), Reason: reasonProto(m.Reason, w.Remedies[m.ID]...),
	}
}

func modelProto(m review.ModelResult) *pb.ModelResult {
	return &pb.ModelResult{
		UniqueId: m.Model.ID, Name: m.Model.Name, Location: locationProto(m.Location), Materialized: m.Model.Config.Materialized,
		Analyzed: m.Analyzed, Reason: reasonProto(m.Reason), Opaque: reasonProto(m.Opaque),
	}
}

func untestedProto(u advice.Fact) *pb.UntestedFact {
	return &pb.UntestedFact{Test: proposedTestProto(u.Test), Proof: proofProto(u.Proof)}
}

var severities = [...]pb.Severity{
	finding.Note: pb.Severity_SEVERITY_NOTE, finding.Warning: pb.Severity_SEVERITY_WARNING, finding.Error: pb.Severity_SEVERITY_ERROR,
}

func findingProto(f finding.Finding) *pb.Finding {
	return &pb.Finding{
		Code: f.Code, Severity: severities[f.Severity], Message: text(f.Message), Location: locationProto(f.Location),
		Subject: f.Subject, Related: f.Related,
	}
}

func adviceProto(a advice.Advice) *pb.Advice {
	saving := &pb.Cost{Queries: int32(a.Saving.Queries), Seconds: a.Saving.Seconds, Bytes: a.Saving.Bytes}
	return &pb.Advice{Remedy: remedyProto(a.Remedy), Proves: a.Proves, Saving: saving}
}

func changeProto(c baseline.Change) *pb.ProofChange {
	kind := pb.ChangeKind_CHANGE_KIND_LOST
	if c.Gained {
		kind = pb.ChangeKind_CHANGE_KIND_GAINED
	}
	return &pb.ProofChange{UniqueId: c.ID, Name: c.Name, Kind: kind, Message: text(c.Message), Location: locationProto(c.Location)}
}
