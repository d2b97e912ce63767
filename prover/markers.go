package prover

import (
	"regexp"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover/binding"
	"github.com/dbtprove/dbtprove/prover/violation"
)

// marker is one marker as its author sees it. It has an instance in each is_incremental() branch
// that holds it, and a loop makes a marker of each turn.
type marker struct {
	*plan.Marker // the first instance
	id           string
	node         *dbt.Node
	location     Location
	instances    []markerInstance
	// unavailable, if set, says why there may be further instances.
	unavailable *binding.Problem
}

type markerInstance struct {
	*plan.Marker
	statement *binding.Statement
	query     *plan.Query
}

var unprovedCodes = map[plan.MarkerKind]string{
	plan.MarkUnique: "unproved-unique", plan.MarkNotNull: "unproved-not-null",
	plan.MarkPrimaryKey: "unproved-not-null-unique", plan.MarkNotNullElements: "unproved-not-null-elements",
	plan.MarkForeignKey: "unproved-foreign-key", plan.MarkDetermines: "unproved-determines",
	plan.MarkEnum: "unproved-enum", plan.MarkExhaustive: "unproved-exhaustive",
	plan.MarkUniqueJoin: "unproved-unique-join", plan.MarkManyToOne: "unproved-many-to-one-join",
	plan.MarkOneToMany: "unproved-one-to-many-join", plan.MarkOneToOne: "unproved-one-to-one-join",
	plan.MarkExactlyOne: "unproved-exactly-one-join",
}

// markerText is what a marker claims, without the comment around it.
func markerText(m *plan.Marker) string {
	words := strings.Fields(strings.TrimSuffix(strings.TrimPrefix(m.Text, "/**"), "**/"))
	if len(words) > 1 && (strings.EqualFold(words[0], "ASSERT") || strings.EqualFold(words[0], "DECLARE")) {
		words = words[1:]
	}
	return strings.Join(words, " ")
}

// statements lists the SQL that a node may run, and says why if that may not be all of it.
func (p *Prover) statements(n *dbt.Node) ([]*binding.Statement, *binding.Problem) {
	if n.Kind == dbt.Test {
		s := p.binder.Test(n)
		return []*binding.Statement{s}, s.Failure
	}
	return p.binder.Statements(n)
}

func mayHoldMarkers(n *dbt.Node) bool {
	return (n.Kind == dbt.Model || n.Kind == dbt.Test || n.Kind == dbt.Snapshot) && n.Language != "python" &&
		(n.Config.Materialized == "incremental" || strings.Contains(n.CompiledCode, "/**") || strings.Contains(n.RawCode, "/**"))
}

func (p *Prover) markers(n *dbt.Node) (found []*marker) {
	type key struct {
		line, column, turn int
		text               string
	}
	known, taken := map[key]*marker{}, map[string]int{}
	statements, unavailable := p.statements(n)
	for _, s := range statements {
		if s.Query == nil {
			continue
		}
		query, turns := s.Query, map[key]int{}
		if n.Kind == dbt.Model {
			query = p.binder.Relation(n).Stored(s)
		}
		for _, m := range s.Query.Markers {
			at := p.project.locate(n, s, int(m.Pos))
			k := key{at.Line, at.Column, 0, markerText(m)}
			turns[k]++
			if k.turn = turns[k]; known[k] == nil {
				_, rest, _ := strings.Cut(n.ID, ".")
				known[k] = &marker{Marker: m, id: numbered(taken, "marker."+rest+"."+k.text), node: n, location: at, unavailable: unavailable}
				found = append(found, known[k])
			}
			if m.Fault != "" {
				known[k].Marker = m
			}
			known[k].instances = append(known[k].instances, markerInstance{m, s, query})
		}
	}
	return found
}

func (m *marker) claim(in markerInstance, plans ...*plan.Query) *claim {
	return &claim{plans: plans, statement: in.statement, node: m.node, parents: m.node.Parents, inside: true, own: in.Pos}
}

func (p *Prover) decideMarker(m *marker) *decision {
	if m.unavailable != nil {
		return p.refuse(m.claim(m.instances[0]), m.unavailable)
	}
	var proof *Proof
	for _, in := range m.instances {
		d := p.decideInstance(m, in)
		if d.Verdict != Proved {
			return &decision{Result{Reason: d.Reason}, d.needs}
		}
		proof = conjoin(proof, d.Proof)
	}
	return &decision{Result: Result{Verdict: Proved, Proof: proof}}
}

func (p *Prover) decideInstance(m *marker, in markerInstance) (first *decision) {
	defer func() {
		if fault := recover(); fault != nil {
			first = p.refuse(m.claim(in), binding.Recovered(fault))
		}
	}()
	for _, way := range violation.Ways(in.query, in.Marker) {
		d := p.decide(m.claim(in, way.Plans...))
		switch {
		case d.Verdict == Proved && way.Name != "":
			d.Proof.Summary = "it is " + way.Name + ": " + d.Proof.Summary
			fallthrough
		case d.Verdict == Proved:
			return d
		case first == nil:
			first = d
		default:
			first.needs = append(first.needs, d.needs...)
		}
	}
	return first
}

// alwaysNull returns a column that is NULL in every row, if that is all that a proved marker needs.
func (p *Prover) alwaysNull(m *marker) (name string, ok bool) {
	if m.Kind != plan.MarkUnique && m.Kind != plan.MarkEnum && m.Kind != plan.MarkForeignKey && m.Kind != plan.MarkDetermines {
		return "", false
	}
	in := m.instances[0]
	for _, column := range in.Columns {
		if p.decide(m.claim(in, violation.HasValue(in.query, in.Marker, column))).Verdict == Proved {
			column.Visit(func(e *plan.Expr) { name += in.query.Columns[e.Column].Name })
			return name, true
		}
	}
	return "", false
}

// rawMarker finds a marker in a file, as its first group, and passes over comments and strings.
var rawMarker = regexp.MustCompile(`(?is)(/\*\*\s*(?:ASSERT|DECLARE)\b.*?\*/)|\{#.*?#\}|/\*.*?\*/|--[^\n]*|'[^'\n]*'`)

// unreadMarkers reports the markers of a file that no plan holds, so that none is passed over.
func (p *Prover) unreadMarkers(n *dbt.Node) (findings []Finding) {
	statements, problem := p.statements(n)
	var matches [][]int
	if strings.Contains(n.RawCode, "/**") {
		matches = rawMarker.FindAllStringSubmatchIndex(n.RawCode, -1)
	}
	for _, match := range matches {
		if match[2] < 0 {
			continue
		}
		text := n.RawCode[match[2]:match[3]]
		finding := Finding{Severity: Error, Location: p.project.locateRaw(n, match[2]), Subject: n.ID}
		switch {
		case len(statements) == 0:
			finding.Code, finding.Message = unanalyzedAssertion, "the marker is not checked: "+problem.Cause
		case statements[0].Query == nil && problem.Code == binding.NotCompiled:
			finding.Code, finding.Message = uncompiledMarker, "the marker is not checked, because "+n.Name+" is not compiled; run `dbt compile`"
		case statements[0].Query == nil:
			finding.Code, finding.Message = binding.ParseFailed, "the marker is not checked, because the SQL could not be analyzed: "+problem.Cause
		case strings.Contains(text, "{") || strings.Contains(statements[0].SQL, text) || strings.Contains(statements[len(statements)-1].SQL, text):
			continue
		case problem != nil:
			finding.Code, finding.Message = unanalyzedAssertion, "the marker is not checked: "+problem.Cause
		default:
			finding.Code, finding.Severity = unrenderedMarker, Warning
			finding.Message = "the marker is not checked, because Jinja left it out of the compiled SQL"
		}
		findings = append(findings, finding)
	}
	if len(findings) == 0 && len(statements) > 0 && statements[0].Query == nil && len(p.binder.Analyzer.Markers(statements[0].SQL)) > 0 {
		findings = append(findings, Finding{
			Code: binding.ParseFailed, Severity: Error, Location: p.project.label(n).file, Subject: n.ID,
			Message: "the markers that its macros write are not checked, because the SQL could not be analyzed: " + problem.Cause,
		})
	}
	return findings
}
