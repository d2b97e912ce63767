// Package sourcemap finds the place in a Jinja file that wrote a place in its compiled SQL.
//
// dbt keeps no such map, and rendering needs the warehouse. So the file's literal text is aligned
// with the compiled text, and what is left over is put down to the {{ ... }} that stands there.
package sourcemap

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// Place is a position in both texts. Lines and columns count from 1; 0 means not known.
type Place struct {
	Line, Column int
	CompiledLine int
}

// Map relates one file to its compiled SQL. It is immutable.
type Map struct {
	raw, compiled           string
	rawLines, compiledLines []int
	copies                  []copied
	prints                  []int // where each {{ ... }} that may write something starts
	ascii                   bool  // so a column on a long line needs no counting
}

// copied says that the file's text from start to end stands at an offset of the compiled SQL.
type copied struct{ at, start, end int }

// New aligns a file's text with its compiled SQL, in time about linear in both.
func New(raw, compiled string) *Map {
	t := parseTemplate(raw)
	return &Map{raw, compiled, lineStarts(raw), lineStarts(compiled), align(raw, compiled, t.pieces), t.prints, utf8.RuneCountInString(raw) == len(raw)}
}

// Find locates a byte offset of the compiled SQL. Text that a macro wrote lies at the call.
func (m *Map) Find(offset int) Place {
	offset = max(0, min(offset, len(m.compiled)))
	place := Place{CompiledLine: sort.SearchInts(m.compiledLines, offset+1)}
	if at := m.rawOffset(offset); at >= 0 {
		place.Line = sort.SearchInts(m.rawLines, at+1)
		before := m.raw[m.rawLines[place.Line-1]:at]
		if place.Column = len(before) + 1; !m.ascii {
			place.Column = utf8.RuneCountInString(before) + 1
		}
	}
	return place
}

func (m *Map) rawOffset(offset int) int {
	next := sort.Search(len(m.copies), func(i int) bool { return m.copies[i].at > offset })
	from, to := 0, len(m.raw) // the part of the file that wrote the text between two copies
	fallback, nearNext := -1, false
	if next < len(m.copies) {
		after := m.copies[next]
		to = after.start
		fallback, nearNext = to, !strings.Contains(m.compiled[offset:after.at], "\n")
	}
	if next > 0 {
		before := m.copies[next-1]
		if at := before.start + offset - before.at; at < before.end {
			return at
		}
		if from = before.end; !nearNext {
			fallback = before.start
		}
	}
	first, end := sort.SearchInts(m.prints, from), sort.SearchInts(m.prints, to)
	switch looped := to < from; {
	case end > 0 && (first < end || looped) && (nearNext || first == len(m.prints)):
		return m.prints[end-1]
	case first < end || looped && first < len(m.prints):
		return m.prints[first]
	}
	return fallback
}

func lineStarts(text string) []int {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	at := 0
	for line := range strings.Lines(text) {
		if at += len(line); line[len(line)-1] == '\n' {
			starts = append(starts, at)
		}
	}
	return starts
}
