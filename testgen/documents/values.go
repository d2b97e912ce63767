package documents

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/dbtprove/dbtprove/testgen/evidence"
	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
	"github.com/dbtprove/dbtprove/testgen/reading"
)

var (
	announcesValues = pattern.New(`\b(?:values?|one of|can be|either|statuses|states|types|codes|options|tiers|levels|lifecycle|enum)\b`)
	valueHead       = pattern.New(`^(?:(?:\w+ )?values?|codes?|name|option|)$`)
	valueItem       = pattern.New("^(`[^`]*`|'[^']*'|\"[^\"]*\"|[\\pL\\d_.…-]+(?: [\\pL\\d_-]+){0,2}?)(?:[,.;]?$| ?[:=—–(]| -+ )")
	codeSpan        = pattern.New("`[^`]+`")
)

// introduction returns the words that lead to a table or a list, and the column that they are about.
func (p *page) introduction(block ast.Node, in scope) (string, scope) {
	before := block.PreviousSibling()
	if before == nil || !ast.IsParagraph(before) {
		return in.heading, in
	}
	sentences := reading.Sentences(p.inline(before))
	if len(sentences) == 0 {
		return in.heading, in
	}
	lead := sentences[len(sentences)-1]
	if !strings.HasSuffix(lead, ":") && !announcesValues.MatchString(lead) {
		return in.heading, in
	}
	if names := codeSpan.FindAllString(lead, 2); len(names) == 1 && (!p.fixed || in.column == "") {
		if table, column := p.resolve(names[0], in, false); table != nil {
			in.table, in.column = table, column
		}
	} else if in.column == "" {
		in.column = columnIn(lead, in.table)
	}
	return lead, in
}

// valueTable reads a table whose first cells are the values of one column.
func (p *page) valueTable(table ast.Node, head []string, body []row, in scope) bool {
	lead, in := p.introduction(table, in)
	if in.column == "" && in.table != nil && strings.Contains(head[0], "_") && announcesValues.MatchString(lead+" "+strings.Join(head[1:], " ")) {
		in.table, in.column = p.resolve(head[0], in, false)
	}
	words := evidence.Words(in.column)
	if in.column == "" || !valueHead.MatchString(head[0]) &&
		!slices.ContainsFunc(evidence.Words(head[0]), func(word string) bool { return slices.Contains(words, word) }) {
		return false
	}
	values := make([]string, len(body))
	for i, r := range body {
		values[i] = reading.Unquoted(aside.ReplaceAllString(r.cells[0], ""))
	}
	if lead == "" || strings.HasPrefix(strings.ToLower(head[0]), "example") {
		lead = head[0]
	}
	p.add(table, in, lead, values...)
	return true
}

// valueList reads bullets that each start with a value of one column.
func (p *page) valueList(list *ast.List, in scope) bool {
	lead, in := p.introduction(list, in)
	if in.column == "" || !announcesValues.MatchString(lead) {
		return false
	}
	var values []string
	for item := range list.Children() {
		if item.FirstChild() == nil {
			continue
		}
		m := valueItem.FindStringSubmatch(p.inline(item.FirstChild()))
		if m == nil {
			return false
		}
		values = append(values, reading.Unquoted(m[1]))
	}
	p.add(list, in, lead, values...)
	return true
}
