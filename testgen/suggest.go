package testgen

import (
	"cmp"
	"context"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/parallel"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/prover/memo"
	"github.com/dbtprove/dbtprove/testgen/documents"
	"github.com/dbtprove/dbtprove/testgen/evidence"
	"github.com/dbtprove/dbtprove/testgen/reading"
)

// Request is a project and where its documentation is.
type Request struct {
	*prover.Project
	// Options say what proofs may rest on, besides the suggestions.
	Options prover.Options
	// Sources are read in addition to the manifest's descriptions.
	Sources []evidence.Source
	// Selected limits what is reported. Nil means everything.
	Selected func(*dbt.Node) bool
}

// suggester holds one run of Suggest.
type suggester struct {
	Request
	index  *evidence.Tables
	tables []*table
	byID   map[string]*table
	// today is what the prover says of the project as it is.
	today    *prover.Report
	analyzed map[*dbt.Node]bool
	report   Report
}

// Suggest reads the evidence and decides on each test that it makes tempting.
func Suggest(ctx context.Context, request Request) (*Report, error) {
	s := &suggester{Request: request, byID: map[string]*table{}}
	if err := s.analyze(ctx); err != nil {
		return nil, err
	}
	if err := s.listTables(ctx); err != nil {
		return nil, err
	}
	for _, source := range append([]evidence.Source{documents.Descriptions{}}, request.Sources...) {
		found, err := source.Gather(ctx, s.index)
		if err != nil {
			return nil, err
		}
		if err := s.read(ctx, found); err != nil {
			return nil, err
		}
	}
	// References need every table's key, and inheritance needs the parents' decisions.
	for _, t := range s.tables {
		t.decideKeys()
	}
	for _, t := range s.tables {
		for c := range t.each() {
			s.decideReference(c)
			c.decideValues()
			c.decideRange()
		}
		s.checkValuesAgainstSQL(t)
		t.decideNulls()
		s.inherit(t)
		for c := range t.each() {
			s.decideTemptations(c)
		}
	}
	if err := s.collect(ctx); err != nil {
		return nil, err
	}
	s.findDisagreements()
	s.rankGaps()
	return &s.report, nil
}

func (s *suggester) selected(t *table) bool { return s.Selected == nil || s.Selected(t.Node) }

// read files each passage's claims under its table or column.
func (s *suggester) read(ctx context.Context, found evidence.Evidence) error {
	s.report.Census = append(s.report.Census, found.Census...)
	for _, note := range found.Unread {
		s.report.Findings = append(s.report.Findings, Finding{Code: Unread, Message: "not read: " + note.Message, Place: note.Place})
	}
	for _, mark := range found.Marks {
		if c := s.byID[mark.Table.ID].named(mark.Column); c != nil {
			c.personal, c.flagged = c.personal || mark.Personal, c.flagged || mark.NotNull
		}
	}
	claims, err := claimsIn(ctx, found.Passages)
	if err != nil {
		return err
	}
	for i, passage := range found.Passages {
		t := s.byID[passage.Table.ID]
		if passage.Column == "" {
			t.claims = file(t.claims, claims[i], t.Name, passage)
			continue
		}
		if t.Column(passage.Column) == nil && t.Complete {
			t.absent = append(t.absent, passage)
			continue
		}
		c := t.column(t.Add(passage.Column))
		c.claims = file(c.claims, claims[i], c.String(), passage)
	}
	return nil
}

// claimsIn reads each passage.
func claimsIn(ctx context.Context, passages []evidence.Passage) ([][]reading.Claim, error) {
	var known memo.Map[string, []reading.Claim] // projects repeat their descriptions at every layer
	claims := make([][]reading.Claim, len(passages))
	parallel.Each(ctx, "Reading descriptions", len(passages), func(i int) {
		switch passage := passages[i]; {
		case passage.Column == "":
			claims[i] = reading.Table(passage.Text)
		case passage.Values != nil:
			claims[i] = reading.Listed(passage.Text, passage.Values)
		default:
			claims[i] = known.Get(passage.Text, reading.Column)
		}
	})
	return claims, ctx.Err()
}

func file(filed []claim, claims []reading.Claim, about string, passage evidence.Passage) []claim {
	for _, c := range claims {
		filed = append(filed, claim{c, Citation{Text: cmp.Or(passage.Quote, c.Sentence), About: about, Place: passage.Place}})
	}
	return filed
}
