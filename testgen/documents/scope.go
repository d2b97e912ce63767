package documents

import (
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"go.yaml.in/yaml/v3"

	"github.com/dbtprove/dbtprove/testgen/evidence"
	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
	"github.com/dbtprove/dbtprove/testgen/reading"
)

var (
	// Words that may surround the name in a heading.
	tableFiller  = strings.Fields("the table view model source seed snapshot dataset dbt data dictionary schema reference overview docs documentation columns fields of for")
	columnFiller = strings.Fields("the column field valid allowed accepted possible example common of for value values lifecycle reference code codes " +
		"classification state states tier tiers levels types definitions meanings enum")

	frontMatter  = pattern.New(`\A---[ \t]*\n((?s:.*?)\n)---[ \t]*\n`)
	numbering    = pattern.New(`^[\d.]+[.)]? `)
	caption      = pattern.New(`^(?:table )?\d[\d.]*[:).]? (?:[—–-] )?`)
	aside        = pattern.New(` \(.*| [—–-] .*`)
	identifier   = pattern.New(`^[\pL_][\pL\d_$]*$`)
	dotted       = pattern.New(`\w+(?:\.\w+)+`)
	labelled     = pattern.New("^(table|model|view|source|dataset|schema|relation)(?: name)?: ?`?([\\w.]+)`?(?:$|\\s)|^`([\\w.]+)`$")
	saysTable    = pattern.New("^(?:table|model|view):? `?\\w+`?$|^(?:the )?[\\w` ]+ (?:table|model|view)$|^`[\\w.]+`$|^\\w+_\\w+$")
	severalNames = pattern.New(` ?[/,&] ?| and | vs\.? `)
)

// readDocument reads a page. Its front matter, title or name may say which table it is about.
func (p *page) readDocument(document Document, text string) {
	text = plain(text)
	var front struct{ Table, Model, Title string }
	if m := frontMatter.FindStringSubmatch(text); m != nil && yaml.Unmarshal([]byte(m[1]), &front) == nil {
		text = strings.Repeat("\n", strings.Count(m[0], "\n")) + text[len(m[0]):]
	}
	stem := document.Name[strings.LastIndexAny(document.Name, "/:")+1:]
	stem = strings.TrimSuffix(stem, path.Ext(stem))
	_, unprefixed, _ := strings.Cut(stem, "-")
	var top scope
	for _, name := range []string{front.Table, front.Model, front.Title, document.Title, stem, unprefixed} {
		if found := p.tablesIn(name); len(found) == 1 {
			top.table = found[0]
			break
		}
	}
	p.read(text, top)
}

// enter returns the scope of the section under a heading.
func (p *page) enter(outer scope, heading string, level int) scope {
	text := numbering.ReplaceAllString(heading, "")
	in := scope{table: outer.table, column: outer.column, heading: text, level: level}
	if p.fixed && outer.column != "" {
		return in
	}
	name := aside.ReplaceAllString(text, "")
	found := p.tablesIn(name)
	column := columnIn(name, outer.table)
	switch {
	case column != "" && (len(found) == 0 || level > 1 && strings.EqualFold(reading.Unquoted(name), column)):
		in.column = column
	case len(found) == 1 && (!p.fixed || found[0] == outer.table):
		in.table, in.column = found[0], ""
	case p.fixed && len(found) == 0:
	case len(found) > 0, saysTable.MatchString(name) && level > 1,
		slices.ContainsFunc(severalNames.Split(name, -1), func(part string) bool { return len(p.tablesIn(part)) > 0 }):
		in.table, in.column = nil, ""
	}
	return in
}

// titled returns the scope of a table or a list, which the line above it may give.
func (p *page) titled(block ast.Node, in scope, depth int) scope {
	if before := block.PreviousSibling(); depth == 0 && before != nil && ast.IsParagraph(before) {
		return p.under(p.inline(before), in)
	}
	return in
}

// under follows a title that is no heading, such as "Table 2: Orders", if it names a table.
func (p *page) under(title string, in scope) scope {
	title = strings.Trim(caption.ReplaceAllString(title, ""), "#:. ")
	name := aside.ReplaceAllString(title, "")
	if p.fixed || columnIn(name, in.table) != "" {
		return in
	}
	if found := p.tablesIn(name); len(found) == 1 && found[0] != in.table {
		in.table, in.column = found[0], ""
	}
	return in
}

// turnsToTable follows a line such as "Table: `shop.orders`".
func (p *page) turnsToTable(text string, in *scope) bool {
	m := labelled.FindStringSubmatch(text)
	if m == nil || p.fixed {
		return false
	}
	name := m[2] + m[3]
	found := p.tables.Named(name)
	switch label := strings.ToLower(m[1]); {
	case len(found) == 1 && (label != "source" && label != "schema" || in.table == nil || evidence.Key(found[0].Name) == evidence.Key(in.table.Name)):
		in.table, in.column = found[0], ""
	case (label == "table" || label == "model") && len(p.tablesIn(name)) == 0:
		in.table, in.column = nil, ""
	}
	return len(m[0]) == len(text)
}

// tablesIn returns the tables that a heading names, if it says nothing else.
func (p *page) tablesIn(heading string) []*evidence.Table {
	if name := dotted.FindString(heading); name != "" {
		if found := p.tables.Named(name); len(found) > 0 && !slices.ContainsFunc(evidence.Words(strings.Replace(heading, name, "", 1)),
			func(word string) bool { return !slices.Contains(tableFiller, word) }) {
			return found
		}
		// The documents may know the table under the schema of another environment.
		heading = strings.Replace(heading, name, path.Ext(name), 1)
	}
	for _, name := range trimmings(evidence.Words(heading), tableFiller) {
		if found := p.tables.Named(name); len(found) > 0 {
			return found
		}
	}
	return nil
}

// columnIn returns the column that a heading names, as "Order Status Values" names status or order_status.
func columnIn(heading string, table *evidence.Table) string {
	if table == nil {
		return ""
	}
	if column := table.Column(reading.Unquoted(heading)); column != nil {
		return column.Name
	}
	entity := evidence.Key(table.Entity())
	for _, name := range trimmings(evidence.Words(heading), columnFiller) {
		key := evidence.Key(name)
		for _, column := range table.Columns {
			if own := evidence.Key(column.Name); own == key || own == withoutFirstWord(name, entity) || key == withoutFirstWord(column.Name, entity) {
				return column.Name
			}
		}
	}
	return ""
}

// withoutFirstWord returns the key of the rest of a name that starts with the entity.
func withoutFirstWord(name, entity string) string {
	if first, rest, ok := strings.Cut(name, "_"); ok && evidence.Key(first) == entity {
		return evidence.Key(rest)
	}
	return "\x00"
}

// trimmings lists the names left as filler is taken off either end of words, the longest first.
func trimmings(words, filler []string) []string {
	const most = 4
	var names []string
	for from := range min(len(words), most) {
		for to := len(words); to > max(from, len(words)-most); to-- {
			names = append(names, strings.Join(words[from:to], "_"))
			if !slices.Contains(filler, words[to-1]) {
				break
			}
		}
		if !slices.Contains(filler, words[from]) {
			break
		}
	}
	return names
}

// resolve finds the column that "status" or "orders.status" means. Where not all of a table's
// columns are known, a name in code is taken on trust.
func (p *page) resolve(name string, in scope, trusted bool) (*evidence.Table, string) {
	table, name := in.table, reading.Unquoted(name)
	if i := strings.LastIndexByte(name, '.'); i > 0 {
		found := p.tablesIn(name[:i])
		if len(found) != 1 || p.fixed && found[0] != table {
			return nil, ""
		}
		table, name = found[0], name[i+1:]
	}
	if table == nil {
		return nil, ""
	}
	if column := table.Column(name); column != nil {
		return table, column.Name
	}
	if trusted && !table.Complete && identifier.MatchString(name) && len(p.tables.Named(name)) == 0 {
		return table, name
	}
	return nil, ""
}
