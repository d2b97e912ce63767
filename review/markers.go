package review

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lazy"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/prover/binding"
	"github.com/dbtprove/dbtprove/review/finding"
)

func mayHoldMarkers(n *dbt.Node) bool {
	return (n.Kind == dbt.Model || n.Kind == dbt.Test || n.Kind == dbt.Snapshot) && n.Language != "python" &&
		(n.Config.Materialized == "incremental" || !n.Compiled() || strings.Contains(n.CompiledCode, "/**") || strings.Contains(n.RawCode, "/**"))
}

func (p *reviewer) reportMarkers(in *part) {
	in.findings = append(in.findings, p.unreadMarkers(in.node)...)
	for _, m := range p.Markers(in.node) {
		f := finding.Finding{Severity: finding.Error, Location: m.Location, Subject: m.ID}
		switch {
		case m.Fault != "":
			f.Code, f.Message, f.Subject = m.Fault, m.FaultDetail, in.node.ID
		case m.Declare:
			in.declarations = append(in.declarations, prover.Declaration{Text: m.Claim, Location: m.Location})
		default:
			outcome := p.settle(in, p.MarkerGoal(m))
			in.markers = append(in.markers, MarkerResult{outcome.Result, m.ID, m.Claim, m.Location})
			if outcome.Verdict != prover.Proved {
				f.Code, f.Message = finding.Unproved(m.Kind), m.Claim+" is not proved: "+outcome.Reason.Message
			} else if column, ok := p.AlwaysNull(m); ok {
				f.Code, f.Severity, f.Message = finding.AlwaysNullColumn, finding.Warning, m.Claim+" holds only because "+column+" is always NULL"
			}
		}
		if f.Code != "" {
			in.findings = append(in.findings, f)
		}
	}
}

// rawMarker finds a marker in a file, as its first group, and passes over comments and strings.
var rawMarker = lazy.Regexp(`(?is)(/\*\*\s*(?:ASSERT|DECLARE)\b.*?\*/)|\{#.*?#\}|/\*.*?\*/|--[^\n]*|'[^'\n]*'`)

// unreadMarkers reports the markers of a file that no plan holds, so that none is passed over.
func (p *reviewer) unreadMarkers(n *dbt.Node) (findings []finding.Finding) {
	statements, problem := p.Statements(n)
	for _, span := range rawMarkers(n.RawCode) {
		text := n.RawCode[span[0]:span[1]]
		f := finding.Finding{Severity: finding.Error, Location: p.project.LocateRaw(n, span[0]), Subject: n.ID}
		switch {
		case len(statements) == 0:
			f.Code, f.Message = finding.UnanalyzedAssertion, "the marker is not checked: "+problem.Cause
		case statements[0].Query == nil && problem.Code == binding.NotCompiled:
			f.Code, f.Message = finding.UncompiledMarker, "the marker is not checked, because "+n.Name+" is not compiled; run `dbt compile`"
		case statements[0].Query == nil:
			f.Code, f.Message = binding.ParseFailed, "the marker is not checked, because the SQL could not be analyzed: "+problem.Cause
		case strings.Contains(text, "{") && problem == nil || strings.Contains(statements[0].SQL, text) || strings.Contains(statements[len(statements)-1].SQL, text):
			continue
		case problem != nil:
			f.Code, f.Message = finding.UnanalyzedAssertion, "the marker is not checked: "+problem.Cause
		default:
			f.Code, f.Severity = finding.UnrenderedMarker, finding.Warning
			f.Message = "the marker is not checked, because Jinja left it out of the compiled SQL"
		}
		findings = append(findings, f)
	}
	if len(findings) > 0 || problem == nil {
		return findings
	}
	f := finding.Finding{Severity: finding.Error, Location: p.project.Label(n).File, Subject: n.ID}
	switch {
	case len(statements) > 0 && statements[0].Query == nil && len(p.Binder().Analyzer.Markers(statements[0].SQL)) > 0:
		f.Code, f.Message = binding.ParseFailed, "the markers that its macros write are not checked, because the SQL could not be analyzed: "+problem.Cause
	case problem.Code != binding.ParseFailed && slices.ContainsFunc(p.project.Manifest.MacrosOf(n), holdsMarker):
		f.Code, f.Message = finding.UnanalyzedAssertion, "the markers that its macros may write are not checked: "+problem.Cause
	default:
		return nil
	}
	return []finding.Finding{f}
}

func holdsMarker(macro *dbt.Macro) bool { return len(rawMarkers(macro.SQL)) > 0 }

// rawMarkers lists where each marker of a template starts and ends.
func rawMarkers(code string) (spans [][]int) {
	if !strings.Contains(code, "/**") {
		return nil
	}
	for _, match := range rawMarker().FindAllStringSubmatchIndex(code, -1) {
		if match[2] >= 0 {
			spans = append(spans, match[2:4])
		}
	}
	return spans
}
