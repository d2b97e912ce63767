package documents

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	extast "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/testgen/evidence"
	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
	"github.com/dbtprove/dbtprove/testgen/reading"
)

// What a table's heading cells may say.
var (
	columnHead = pattern.New(`^(?:column|field|attribute|col)s?(?:[ _]name)?$`)
	tableHead  = pattern.New(`^(?:table|model|dataset)s?(?:[ _]name)?$`)
	// A cell under one of these answers its heading, and is read with it.
	questionHead = pattern.New(`^(?:(?:is[ _])?null(?:able|s)?|not null|nulls? allowed|allows? nulls?|required|mandatory|optional|unique|PK|primary key|key|` +
		`FK|foreign key|references?|PII|range|(?:\w+ )?values|enum|examples?|grain)\??$`)
	ignoredHead = pattern.New(`\b(?:default|computation|formula|expression|calculation|logic|sql|source|owner|sample|example)\b|^#$`)
	yesOrNo     = pattern.New(`^(?:yes|no|y|n|true|false|x|[✓✔✅☑✗✘❌]\x{FE0F}?)$`)
	tableRow    = pattern.New(`(?m)^\s*(?:\|.*\||(?:column|field)(?:[ _]name)? *[|\t])`)
	nothing     = pattern.New(`^(?:[-—–]*|n/?a|none)$`)
)

type row struct {
	node  ast.Node
	cells []string
}

// rows returns a table's rows that are not blank. A table from a spreadsheet may have a title
// where Markdown expects the heading row, and that row further down.
func (p *page) rows(table *extast.Table) (title string, head []string, body []row) {
	read := func(node ast.Node) row {
		r := row{node: node}
		for cell := range node.Children() {
			r.cells = append(r.cells, p.inline(cell))
		}
		return r
	}
	all := []row{read(table.FirstChild())}
	if rows := table.FirstChild().NextSibling(); rows != nil {
		for node := range rows.Children() {
			if r := read(node); len(r.cells) == len(all[0].cells) && r.filled() > 0 {
				all = append(all, r)
			}
		}
	}
	at := slices.IndexFunc(all, func(r row) bool { return r.filled() > 1 })
	if at > 0 && slices.ContainsFunc(all[at].cells, columnHead.MatchString) {
		title, all = strings.Join(all[0].cells, ""), all[at:]
	}
	return title, lists.Map(all[0].cells, reading.Unquoted), all[1:]
}

func (r row) filled() int { return lists.Count(r.cells, func(cell string) bool { return cell != "" }) }

// findBrokenTable reports the rows of a table in what Markdown takes for prose or code.
func (p *page) findBrokenTable(block ast.Node, text string) {
	if p.place.Document && tableRow.MatchString(text) {
		p.unread(block, "it is no Markdown table; that needs a heading row, under it a |---| for each cell, and no blank line or indent")
	}
}

// table reads a table of columns, of tables, or of one column's values.
func (p *page) table(table *extast.Table, in scope) {
	title, head, body := p.rows(table)
	in = p.under(title, in)
	if len(body) == 0 {
		return
	}
	columnAt := slices.IndexFunc(head, columnHead.MatchString)
	tableAt := slices.IndexFunc(head, tableHead.MatchString)
	if columnAt < 0 && (tableAt != 0 && p.valueTable(table, head, body, in)) || p.fixed && in.column != "" {
		return
	}
	declared := columnAt >= 0
	if !declared && tableAt != 0 {
		columnAt, tableAt = 0, -1
		declared = strings.EqualFold(head[0], "name") && strings.Contains(strings.ToLower(in.heading), "column")
	}

	scopes, known := make([]scope, len(body)), 0
	for i, r := range body {
		about := scope{table: in.table}
		if tableAt >= 0 && !p.fixed {
			if name := r.cells[tableAt]; name == "" && i > 0 {
				about.table = scopes[i-1].table
			} else if found := p.tablesIn(name); len(found) == 1 {
				about.table = found[0]
			} else {
				continue
			}
		} else if columnAt < 0 {
			return
		}
		if columnAt >= 0 {
			name := aside.ReplaceAllString(r.cells[columnAt], "")
			if table, column := p.resolve(name, about, declared); table != nil {
				about = scope{table: table, column: column}
				known++
			} else if about.column = reading.Unquoted(name); !declared || !identifier.MatchString(about.column) {
				continue
			}
		}
		scopes[i] = about
	}

	// Rows that mostly name other columns describe some other table.
	if columnAt >= 0 && tableAt < 0 && known*2 < len(body) {
		if declared && in.table == nil {
			p.unread(table, "no heading above this table of columns names one table of the project")
		} else if declared {
			p.unread(table, "most of these columns are not in %s", in.table.Name)
		}
		return
	}
	for i, r := range body {
		p.add(r.node, scopes[i], rowText(head, r.cells, columnAt, tableAt))
	}
}

// rowText joins the cells that describe a row's subject, one to a line.
func rowText(head, cells []string, columnAt, tableAt int) string {
	var lines []string
	for i, cell := range cells {
		switch {
		case i == columnAt:
			lines = append(lines, strings.Trim(aside.FindString(cell), " ()—–-"))
		case i == tableAt, nothing.MatchString(cell):
		case questionHead.MatchString(head[i]) && (yesOrNo.MatchString(cell) || !speaksForItself(head[i])):
			lines = append(lines, head[i]+": "+cell)
		case !ignoredHead.MatchString(head[i]) && !yesOrNo.MatchString(cell):
			lines = append(lines, cell)
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// speaksForItself reports whether the cells under a heading say it all, as "NOT NULL" does under "Null".
func speaksForItself(head string) bool {
	return slices.ContainsFunc(evidence.Words(head), func(word string) bool {
		return strings.HasPrefix(word, "null") || word == "required" || word == "pii"
	}) || strings.EqualFold(head, "key")
}
