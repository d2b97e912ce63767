package documents

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	extast "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/dbtprove/dbtprove/testgen/evidence"
)

var markdown = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser()))
})

// page reads one text.
type page struct {
	tables *evidence.Tables
	place  evidence.Place
	// fixed is set for a description, whose headings cannot turn to another table.
	fixed bool

	source []byte
	breaks []int // the offset of each line break
	found  evidence.Evidence
}

// scope is what a part of a page is about.
type scope struct {
	table   *evidence.Table
	column  string
	heading string
	level   int
}

func (p *page) read(text string, top scope) {
	if len(text) > MaxSize {
		p.unread(nil, "it is over the limit of %d MiB", MaxSize>>20)
		return
	}
	p.source = []byte(plain(text))
	for i, c := range p.source {
		if c == '\n' {
			p.breaks = append(p.breaks, i)
		}
	}
	sections := []scope{top}
	for block := range markdown().Parse(p.source).Children() {
		heading, ok := block.(*ast.Heading)
		if !ok {
			p.block(block, &sections[len(sections)-1], 0)
			continue
		}
		sections = slices.DeleteFunc(sections, func(s scope) bool { return s.level >= heading.Level })
		sections = append(sections, p.enter(sections[len(sections)-1], p.inline(heading), heading.Level))
	}
}

// plain gives text one kind of line end, and takes out the invisible characters that pasting leaves.
var plain = strings.NewReplacer(
	"\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u200b", "", "\ufeff", "", "\u00ad", "",
).Replace

// maxDepth is how deep quotes and lists are followed.
const maxDepth = 16

func (p *page) block(block ast.Node, in *scope, depth int) {
	if depth > maxDepth {
		p.unread(block, "it is nested more than %d deep", maxDepth)
		return
	}
	switch block := block.(type) {
	case *ast.Paragraph:
		lines := block.Source()
		p.findBrokenTable(block, string(p.source[lines[0].Start:lines[len(lines)-1].Stop]))
		if depth > 0 || !p.turnsToTable(p.inline(block), in) {
			p.paragraph(block, *in)
		}
	case *ast.CodeBlock:
		if block.CodeBlockKind == ast.CodeBlockKindIndented {
			p.findBrokenTable(block, block.Value.Str(p.source))
		}
	case *extast.Table:
		p.table(block, p.titled(block, *in, depth))
	case *ast.List:
		p.list(block, p.titled(block, *in, depth), depth+1)
	case *ast.Blockquote:
		for child := range block.Children() {
			p.block(child, in, depth+1)
		}
	case *ast.HTMLBlock:
		if in.table != nil && strings.HasPrefix(strings.ToLower(string(p.source[block.Pos():min(block.Pos()+6, len(p.source))])), "<table") {
			p.unread(block, "it is an HTML table; write it in Markdown")
		}
	}
}

// paragraph records prose, and returns the scope of what is nested under it.
func (p *page) paragraph(paragraph ast.Node, in scope) scope {
	text := p.inline(paragraph)
	if table, column, rest := p.entry(text, in); table != nil {
		in = scope{table: table, column: column}
		p.add(paragraph, in, rest)
		return in
	}
	p.add(paragraph, in, text)
	p.statements(paragraph, text, in)
	return in
}

func (p *page) list(list *ast.List, in scope, depth int) {
	if p.valueList(list, in) {
		return
	}
	for item := range list.Children() {
		under := in
		for child := range item.Children() {
			if child == item.FirstChild() && ast.IsParagraph(child) {
				under = p.paragraph(child, in)
			} else {
				p.block(child, &under, depth)
			}
		}
	}
}

func (p *page) add(at ast.Node, in scope, text string, values ...string) {
	if in.table != nil {
		p.found.Passages = append(p.found.Passages,
			evidence.Passage{Table: in.table, Column: in.column, Text: text, Values: values, Place: p.placeOf(at)})
	}
}

func (p *page) unread(at ast.Node, format string, args ...any) {
	p.found.Unread = append(p.found.Unread, evidence.Note{Place: p.placeOf(at), Message: fmt.Sprintf(format, args...)})
}

func (p *page) placeOf(node ast.Node) evidence.Place {
	place := p.place
	if node != nil && place.Document {
		place.Line = sort.SearchInts(p.breaks, node.Pos()) + 1
	}
	return place
}
