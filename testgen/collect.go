package testgen

import (
	"context"
	"math"
	"slices"

	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/testgen/evidence"
)

// candidate is a decision as the test that it would give.
type candidate struct {
	Suggestion
	*decision
	table   *table
	present bool
}

// collect turns the decisions into suggestions and refusals, once the prover has had its say.
func (s *suggester) collect(ctx context.Context) error {
	candidates := s.candidates()
	if err := s.prove(ctx, candidates); err != nil {
		return err
	}
	s.reportOn(candidates)
	return nil
}

func (s *suggester) candidates() (candidates []*candidate) {
	for _, t := range s.tables {
		for c := range t.each() {
			for _, kind := range columnKinds {
				if d := c.decisions[kind]; d.plausible() {
					if objection := c.checkFit(kind, d); objection != nil {
						c.decisions[kind] = objection
					}
				}
				if d := c.decisions[kind]; d != nil {
					candidates = append(candidates, newCandidate(t, kind, d, c))
				}
			}
		}
		for i := range t.combinations {
			k := &t.combinations[i]
			if slices.ContainsFunc(k.columns, func(c *column) bool { return !safeName.MatchString(c.Name) }) {
				k.reason, k.message = UnsafeName, "dbt cannot quote a column's name safely"
			}
			candidates = append(candidates, newCandidate(t, UniqueCombination, &k.decision, k.columns...))
		}
	}
	return candidates
}

func (s *suggester) reportOn(candidates []*candidate) {
	covered, listed := map[*evidence.Column]bool{}, map[*evidence.Table]bool{}
	for _, c := range candidates {
		for _, column := range c.Columns {
			covered[column] = covered[column] || c.accepted()
		}
		switch {
		case c.present, !s.selected(c.table):
		case c.accepted():
			c.Evidence, c.Basis = c.evidence, c.basis
			s.report.Suggestions = append(s.report.Suggestions, &c.Suggestion)
			listed[c.decision.To] = true
			if pkg := c.Kind.Package(); pkg != "" && s.Manifest.Macro("macro."+pkg+".test_"+string(c.Kind)) == nil {
				s.report.MissingPackages = appendNew(s.report.MissingPackages, pkg)
			}
		default:
			s.report.Refusals = append(s.report.Refusals,
				Refusal{Kind: c.Kind, Table: c.Table, Columns: c.columnNames(), Reason: c.reason, Message: c.message, Evidence: c.evidence})
		}
	}
	s.report.Coverage = map[string]float64{}
	for _, t := range s.tables {
		if s.selected(t) || listed[t.Table] {
			s.report.Tables = append(s.report.Tables, t.Table)
		}
		if s.selected(t) && len(t.Columns) > 0 {
			tested := lists.Count(t.Columns, func(c *evidence.Column) bool { return covered[c] })
			s.report.Coverage[t.ID] = math.Round(1000*float64(tested)/float64(len(t.Columns))) / 10
		}
	}
}

func newCandidate(t *table, kind Kind, d *decision, columns ...*column) *candidate {
	c := &candidate{Suggestion: Suggestion{Kind: kind, Table: t.Table, Arguments: d.Arguments}, decision: d, table: t}
	for _, column := range columns {
		c.Columns = append(c.Columns, column.Column)
	}
	c.present = t.tests.has(kind, names(columns)...)
	if kind == AcceptedValues {
		family := evidence.FamilyOf(columns[0].Type)
		all := func(f evidence.Family) bool {
			return !slices.ContainsFunc(d.Values, func(value string) bool { return !f.Holds(value) })
		}
		c.Unquoted = family != evidence.Text && (all(evidence.Number) || all(evidence.Boolean))
	}
	return c
}

func (s *Suggestion) columnNames() []string {
	return lists.Map(s.Columns, func(c *evidence.Column) string { return c.Name })
}
