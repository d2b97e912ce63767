package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/dbtprove/dbtprove/internal/plaintext"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
)

// topGaps is how many gaps are shown without Options.Explain.
const topGaps = 10

type suggestText struct {
	text
	tables map[string]*pb.Table
}

func newSuggestText(w io.Writer, response *pb.SuggestResponse, options Options) suggestText {
	t := suggestText{text{terminal{bufio.NewWriter(w), options.Color}, options}, map[string]*pb.Table{}}
	for _, table := range response.GetTables() {
		t.tables[table.GetUniqueId()] = table
	}
	return t
}

// Suggestions writes suggestions and refusals for a terminal, and then a diff, if there is one.
func Suggestions(w io.Writer, response *pb.SuggestResponse, diff string, options Options) error {
	t := newSuggestText(w, response, options)
	section(t.text, "Suggested", response.GetSuggestions(), t.suggestion)
	refusals, flagged := response.GetRefusals(), 0
	if gaps := response.GetGaps(); options.Explain {
		section(t.text, "Refused", refusals, t.refusal)
		section(t.text, "Document first", gaps, t.gap)
	} else {
		refusals = slices.DeleteFunc(slices.Clone(refusals), func(r *pb.Refusal) bool { return r.GetReason() == "nullability-flag" })
		flagged = len(response.GetRefusals()) - len(refusals)
		section(t.text, "Refused", refusals, t.refusal)
		section(t.text, "Document first", gaps[:min(len(gaps), topGaps)], t.gap)
	}
	section(t.text, "Nullability flags in the catalog", response.GetCensus(), func(c *pb.NullabilityCensus) {
		t.line(2, bold(c.GetPlatform()), plain(fmt.Sprintf("%d NOT NULL, %d nullable", c.GetNotNull(), c.GetNullable())))
	})
	section(t.text, "Findings", response.GetFindings(), t.finding)
	t.diff(diff)

	proved := 0
	for _, s := range response.GetSuggestions() {
		if s.GetProof() != nil {
			proved++
		}
	}
	t.line(0, bold(count(len(response.GetSuggestions()), "test")+" suggested"), plain(fmt.Sprintf("(%d with a proof), %d refused.", proved, len(response.GetRefusals()))))
	if flagged > 0 {
		t.line(0, plain(count(flagged, "refused not_null test")+" had only the catalog's flag as evidence; --explain lists them."))
	}
	if diff != "" {
		t.line(0, plain("--write applies the diff."))
	}
	if n := response.GetWrittenBack(); n > 0 {
		t.line(0, plain("Wrote the coverage of "+count(n, "dataset")+" to DataHub."))
	}
	if urn := response.GetGapsUrn(); urn != "" {
		t.line(0, plain("Saved the gaps as "+urn+"."))
	}
	return t.out.Flush()
}

// subject gives "orders.id", or "orders(a, b)" for several columns.
func (t suggestText) subject(node string, columns ...string) string {
	name := node
	if table := t.tables[node]; table != nil {
		name = strings.TrimPrefix(table.GetSourceName()+"."+table.GetName(), ".")
		if table.GetVersion() != "" {
			name += ".v" + table.GetVersion()
		}
	}
	if len(columns) == 1 {
		return name + "." + columns[0]
	}
	return name + "(" + strings.Join(columns, ", ") + ")"
}

var basisNotes = map[pb.Basis]string{
	pb.Basis_BASIS_IMPLIED:           "[implied: its document says which columns may be null]",
	pb.Basis_BASIS_INHERITED:         "[inherited]",
	pb.Basis_BASIS_INHERITED_BY_NAME: "[inherited by name]",
	pb.Basis_BASIS_PROVED:            "[inherited by proof]",
}

func (t suggestText) suggestion(s *pb.Suggestion) {
	var detail string
	switch {
	case s.GetTo() != "":
		detail = "to " + t.subject(s.GetTo(), s.GetField())
	case s.GetValues() != nil:
		detail = "(" + strings.Join(s.GetValues(), ", ") + ")"
	case s.GetMinValue()+s.GetMaxValue() != "":
		detail = s.GetMinValue() + ".." + s.GetMaxValue()
		if s.GetExclusive() {
			detail += " exclusive"
		}
	}
	t.line(2, bold(t.subject(s.GetNode(), s.GetColumns()...)), span{s.GetTest(), color.FgGreen}, plain(detail), faint(basisNotes[s.GetBasis()]))
	t.citations(s.GetEvidence())
	if s.GetProved() {
		t.line(4, span{"already proved, so free:", color.FgGreen}, plain(s.GetProof().GetSummary()))
	} else if s.GetProof() != nil {
		t.line(4, span{"free once the other suggestions are added:", color.FgGreen}, plain(s.GetProof().GetSummary()))
	}
	if proves := s.GetProves(); len(proves) > 0 && t.Explain {
		t.line(4, plain("would prove "+strings.Join(proves, ", ")))
	} else if len(proves) > 0 {
		t.line(4, plain("would prove "+count(len(proves), "other test")))
	}
}

func (t suggestText) citations(citations []*pb.Citation) {
	if !t.Explain {
		citations = citations[:min(len(citations), 1)]
	}
	for _, c := range citations {
		place := c.GetSource()
		if c.GetLine() > 0 {
			place = fmt.Sprintf("%s:%d", place, c.GetLine())
		} else if !t.Explain {
			place = "description"
		}
		t.line(4, plain(`"`+c.GetText()+`"`), faint("("+c.GetAbout()+", "+place+")"))
	}
}

func (t suggestText) refusal(r *pb.Refusal) {
	t.line(2, bold(t.subject(r.GetNode(), r.GetColumns()...)), span{r.GetTest() + ":", color.FgYellow}, plain(r.GetMessage()), faint("["+r.GetReason()+"]"))
	if t.Explain {
		t.citations(r.GetEvidence())
	}
}

func (t suggestText) gap(g *pb.Gap) {
	t.line(2, bold(t.subject(g.GetNode(), g.GetColumn())), plain(strings.Join(g.GetMissing(), "; ")), faint("("+count(g.GetTests(), "test")+")"))
}

// diff keeps tabs and line ends as they are, so that patch can apply the output.
func (t suggestText) diff(diff string) {
	for line := range strings.Lines(diff) {
		body := strings.TrimRight(line, "\r\n")
		shown := strings.Map(printableOr('\t'), body)
		if t.color && strings.HasPrefix(line, "+") {
			t.line(0, span{shown, color.FgGreen})
		} else {
			_, _ = t.out.WriteString(shown + line[len(body):])
		}
	}
	if diff != "" {
		t.line(0)
	}
}

// Validation writes the outcome of running a response's suggestions.
func Validation(w io.Writer, validation *pb.Validation, response *pb.SuggestResponse, options Options) error {
	t := newSuggestText(w, response, options)
	var suggested, refused []*pb.ValidatedTest
	for _, test := range validation.GetTests() {
		if test.GetRefused() {
			refused = append(refused, test)
		} else {
			suggested = append(suggested, test)
		}
	}
	passed := func(test *pb.ValidatedTest) bool { return test.GetStatus() == "pass" }
	outcome := func(test *pb.ValidatedTest) {
		t.line(2, span{test.GetStatus(), color.FgRed}, bold(t.subject(test.GetNode(), test.GetColumns()...)), plain(test.GetTest()),
			faint(plaintext.OneLine(test.GetMessage())))
	}
	badSuggested, badRefused := slices.DeleteFunc(slices.Clone(suggested), passed), slices.DeleteFunc(slices.Clone(refused), passed)
	section(t.text, "Suggested tests that did not pass", badSuggested, outcome)
	section(t.text, "Refused tests that did not pass", badRefused, outcome)
	t.line(0, bold(fmt.Sprintf("%d of %s passed.", len(suggested)-len(badSuggested), count(len(suggested), "suggested test"))))
	if len(refused) > 0 {
		t.line(0, plain(fmt.Sprintf("%d of %s passed.", len(refused)-len(badRefused), count(len(refused), "refused test"))))
	}
	return t.out.Flush()
}
