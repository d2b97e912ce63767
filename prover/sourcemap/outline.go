package sourcemap

import (
	"slices"
	"strings"
)

// Outline finds the entries of one of dbt's YAML files by their indentation. It is far quicker than
// parsing, and where it cannot follow the file it only points less closely.
type Outline struct {
	lines []string
	named map[string][]int // the lines "- name: x", by x
}

// NewOutline reads a YAML file.
func NewOutline(text string) *Outline {
	o := &Outline{strings.Split(text, "\n"), map[string][]int{}}
	for i, line := range o.lines {
		if name, ok := strings.CutPrefix(strings.TrimLeft(line, " -"), "name:"); ok {
			name, _, _ = strings.Cut(name, " #")
			name = strings.Trim(name, " \r'\"")
			o.named[name] = append(o.named[name], i)
		}
	}
	return o
}

// Line follows entries by their names, each within the one before, and then looks for a word. It
// returns the last line that it reached, from 1, or 0 if it reached none.
func (o *Outline) Line(names []string, word string) int {
	at, end := -1, len(o.lines)
	for _, name := range names {
		lines := o.named[strings.Trim(name, `"`)]
		first, _ := slices.BinarySearch(lines, at+1)
		last, _ := slices.BinarySearch(lines, end)
		if first >= last {
			break
		}
		// A column may have the name of a model, but lies deeper.
		at = slices.MinFunc(lines[first:last], func(a, b int) int { return indent(o.lines[a]) - indent(o.lines[b]) })
		end = o.endOf(at)
	}
	for i := at + 1; at >= 0 && word != "" && i < end; i++ {
		text := strings.TrimSpace(o.lines[i])
		if (strings.HasPrefix(text, "-") || strings.Contains(text, "tests:")) && slices.Contains(strings.FieldsFunc(text, isSeparator), word) {
			return i + 1
		}
	}
	return at + 1
}

// endOf returns the first line that is no longer part of the entry that starts at a line.
func (o *Outline) endOf(start int) int {
	for i := start + 1; i < len(o.lines); i++ {
		if text := strings.TrimSpace(o.lines[i]); text != "" && text[0] != '#' && indent(o.lines[i]) <= indent(o.lines[start]) {
			return i
		}
	}
	return len(o.lines)
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isSeparator(r rune) bool { return r < 0x80 && !isWord(byte(r)) }
