package testgen

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/parallel"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/prover/infer"
	"github.com/dbtprove/dbtprove/testgen/evidence"
	"github.com/dbtprove/dbtprove/testgen/internal/sqltext"
)

// analyze proves the project as it is.
func (s *suggester) analyze(ctx context.Context) (err error) {
	s.today, err = s.Prover(s.Options).Report(ctx, prover.Request{Selection: s.Manifest.NewSet(s.Manifest.Nodes...)})
	if err != nil {
		return err
	}
	s.analyzed = map[*dbt.Node]bool{}
	for _, model := range s.today.Models {
		s.analyzed[model.Model] = model.Analyzed
	}
	return nil
}

// origins returns the parents' columns that a model's column copies.
func (s *suggester) origins(t *table, c *evidence.Column) []prover.Origin {
	return s.Origins(t.Node, s.Fold(s.identifier(c)))
}

// checkValuesAgainstSQL compares documented values with those that the model's SQL can give. One
// more in the SQL may be a fallback worth catching. Each lacking one of the other's is a misspelling.
func (s *suggester) checkValuesAgainstSQL(t *table) {
	var facts []infer.ColumnFacts
	for c := range t.each() {
		d := c.decisions[AcceptedValues]
		if !d.accepted() || !s.analyzed[t.Node] {
			continue
		}
		if facts == nil {
			facts = s.Prover(prover.Options{Assume: s.Options.Assume}).Facts(t.Node)
		}
		i := slices.IndexFunc(facts, func(f infer.ColumnFacts) bool { return strings.EqualFold(f.Name, c.Name) })
		if i < 0 || subset(facts[i].Values, d.Values) {
			continue
		}
		message := fmt.Sprintf("it is documented as %s, and its SQL gives %s", quoted(d.Values), quoted(facts[i].Values))
		if subset(d.Values, facts[i].Values) {
			s.find(Drift, t, d.evidence[0].Place, "%s: %s", c, message)
		} else {
			d.reason, d.message = Conflict, message
		}
	}
}

// prove finds which candidates are proved, now or once all suggestions are added, and what else
// they would prove. A proof turns a doubtful inheritance into a suggestion.
func (s *suggester) prove(ctx context.Context, candidates []*candidate) error {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return !c.plausible() })
	hypotheses := make([]prover.Hypothesis, len(candidates))
	given := map[string]*candidate{}
	options := s.Options
	for i, c := range candidates {
		hypotheses[i] = s.hypothesis(&c.Suggestion)
		if c.accepted() && !c.present && s.selected(c.table) {
			options.Given = append(options.Given, hypotheses[i])
			given[hypotheses[i].ID] = c
		}
	}
	today, tomorrow := s.Prover(s.Options), s.Prover(options)
	credit := func(proof *prover.Proof, name string) {
		for _, premise := range proof.Premises {
			if c := given[premise.ID]; c != nil {
				c.Proves = append(c.Proves, name)
			}
		}
	}
	parallel.Each(ctx, "Proving suggestions", len(candidates), func(i int) {
		if c := candidates[i]; !c.present || !c.accepted() {
			c.Proof = today.Suppose(hypotheses[i]).Proof
			if c.Proved = c.Proof != nil; !c.Proved {
				c.Proof = tomorrow.Suppose(hypotheses[i]).Proof
			}
		}
	})
	for _, c := range candidates {
		if c.Proof != nil && !c.Proved && !c.present {
			credit(c.Proof, c.Name())
		}
		if c.Proof != nil && c.ifProved {
			c.reason, c.basis = "", Proved
		}
	}
	gained := make([]*prover.Proof, len(s.today.Tests))
	parallel.Each(ctx, "Proving with the suggestions", len(gained), func(i int) {
		if test := s.today.Tests[i]; test.Verdict == prover.Unknown && len(given) > 0 {
			gained[i] = tomorrow.Test(test.Test).Proof
		}
	})
	for i, proof := range gained {
		if proof != nil {
			credit(proof, s.today.Tests[i].Test.Name)
		}
	}
	return ctx.Err()
}

// Name is the suggestion's name in proofs, after dbt's way of naming tests.
func (s *Suggestion) Name() string {
	return string(s.Kind) + "_" + s.Table.Name + "_" + strings.Join(s.columnNames(), "__")
}

// hypothesis writes the query that dbt would run for a test.
func (s *suggester) hypothesis(test *Suggestion) prover.Hypothesis {
	h := prover.Hypothesis{ID: fmt.Sprintf("suggested.%s.%s", test.Table.ID, test.Name()), Parents: []*dbt.Node{test.Table.Node}}
	var columns []string
	for _, c := range test.Columns {
		columns = append(columns, s.identifier(c))
	}
	from, column := s.RelationName(test.Table.Node), strings.Join(columns, ", ")
	switch test.Kind {
	case NotNull:
		h.SQL = fmt.Sprintf("select %s from %s where %[1]s is null", column, from)
	case Unique:
		h.SQL = fmt.Sprintf("select %s from %s where %[1]s is not null group by %[1]s having count(*) > 1", column, from)
	case UniqueCombination:
		h.SQL = fmt.Sprintf("select %s from %s group by %[1]s having count(*) > 1", column, from)
	case Relationships:
		h.Parents = appendNew(h.Parents, test.To.Node)
		h.SQL = fmt.Sprintf("select child.from_field from (select %s as from_field from %s where %[1]s is not null) child "+
			"left join (select %[3]s as to_field from %[4]s) parent on child.from_field = parent.to_field where parent.to_field is null",
			column, from, s.identifier(test.Field), s.RelationName(test.To.Node))
	case AcceptedValues:
		values := slices.Clone(test.Values)
		for i := range values {
			if !test.Unquoted {
				values[i] = "'" + sqltext.Escape(values[i], s.Dialect()) + "'"
			}
		}
		h.SQL = fmt.Sprintf("select %s from %s where %[1]s not in (%[3]s)", column, from, strings.Join(values, ", "))
	case AcceptedRange:
		var outside []string
		orEqual := map[bool]string{false: "="}[test.Bounds.Exclusive]
		if test.Bounds.Min != "" {
			outside = append(outside, fmt.Sprintf("not %s >%s %s", column, orEqual, test.Bounds.Min))
		}
		if test.Bounds.Max != "" {
			outside = append(outside, fmt.Sprintf("not %s <%s %s", column, orEqual, test.Bounds.Max))
		}
		h.SQL = fmt.Sprintf("select %s from %s where %s", column, from, strings.Join(outside, " or "))
	}
	return h
}

func (s *suggester) identifier(c *evidence.Column) string {
	if c.Quote {
		return sqltext.Quote(c.Name, s.Dialect())
	}
	return c.Name
}
