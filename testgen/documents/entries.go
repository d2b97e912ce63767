package documents

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/dbtprove/dbtprove/testgen/evidence"
	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
	"github.com/dbtprove/dbtprove/testgen/reading"
)

var (
	entryHead = pattern.New("^(`[\\w.$ ]+`|[\\w.$]+) ?(\\([^()]*\\))? ?(?::|[—–]|-+ |\\n|$) ?")
	statement = pattern.New("^(?:the )?(?:column |field )?(`[\\w.$]+`|\\w+_\\w+)(?: column| field)? ((?:is|must|can|cannot|may|will|should|references|refers|points|ranges|uniquely)\\b.*)")
)

// entry reads the form "`status` (text): the rest".
func (p *page) entry(text string, in scope) (table *evidence.Table, column, rest string) {
	m := entryHead.FindStringSubmatch(text)
	if m == nil || in.column != "" {
		return nil, "", ""
	}
	heading := strings.ToLower(in.heading)
	table, column = p.resolve(m[1], in, m[1][0] == '`' && (strings.Contains(heading, "column") || strings.Contains(heading, "field")))
	return table, column, strings.TrimSpace(strings.Trim(m[2], "()") + "\n" + text[len(m[0]):])
}

// statements records the sentences whose subject is a column, as in "`email` is never null".
func (p *page) statements(at ast.Node, text string, in scope) {
	if in.column != "" && p.fixed {
		return
	}
	for _, sentence := range reading.Sentences(text) {
		if m := statement.FindStringSubmatch(sentence); m != nil {
			if table, column := p.resolve(m[1], in, false); table != nil {
				p.found.Passages = append(p.found.Passages,
					evidence.Passage{Table: table, Column: column, Text: "It " + m[2], Quote: sentence, Place: p.placeOf(at)})
			}
		}
	}
}
