package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/internal/plaintext"
	"github.com/dbtprove/dbtprove/plan"
)

// The codes of a marker's faults that its text and place reveal.
const (
	FaultUnrecognized = "unrecognized-marker"
	FaultUnattached   = "unattached-marker"
	FaultMisplaced    = "sql-parse-failed"
)

// Marker is an ASSERT or DECLARE comment.
type Marker struct {
	Span
	Kind    plan.MarkerKind
	Declare bool
	Columns []Ident
	Others  []Ident // the right side of DETERMINES, or the referenced columns
	Target  []Ident // the referenced relation
	Values  []Expr  // of an ENUM

	// Fault is the code of what is wrong with the marker, if anything.
	Fault, FaultDetail string

	attached bool
}

func (m *Marker) fault(code, format string, args ...any) {
	m.Fault, m.FaultDetail = code, fmt.Sprintf(format, args...)
}

var markerKinds = [...]struct {
	words string
	kind  plan.MarkerKind
}{
	{"unique(", plan.MarkUnique},
	{"not null(", plan.MarkNotNull},
	{"not null unique(", plan.MarkPrimaryKey},
	{"primary key(", plan.MarkPrimaryKey},
	{"not null elements(", plan.MarkNotNullElements},
	{"foreign key(", plan.MarkForeignKey},
	{"determines(", plan.MarkDetermines},
	{"enum(", plan.MarkEnum},
	{"unique", plan.MarkUniqueJoin},
	{"not many to many", plan.MarkUniqueJoin},
	{"many to one", plan.MarkManyToOne},
	{"one to many", plan.MarkOneToMany},
	{"one to one", plan.MarkOneToOne},
	{"exactly one", plan.MarkExactlyOne},
	{"exhaustive", plan.MarkExhaustive},
}

func isProperty(kind plan.MarkerKind) bool { return kind <= plan.MarkEnum }

func isJoinKind(kind plan.MarkerKind) bool { return !isProperty(kind) && kind != plan.MarkExhaustive }

// readMarkers parses every /** comment but for banners, which name no marker.
func (p *parser) readMarkers() {
	p.notes = slices.DeleteFunc(p.notes, func(n note) bool { return isBanner(p.lower[n.Pos:n.End]) })
	for _, n := range p.notes {
		m := &Marker{Span: n.Span}
		p.readMarker(m)
		p.markers = append(p.markers, m)
	}
}

// isBanner tells decoration and prose from an attempt at a marker, which opens with ASSERT, DECLARE
// or a property, or has a marker's words after a verb, even a misspelled one.
func isBanner(comment string) bool {
	text := plaintext.OneLine(strings.Trim(comment, "/* \t\r\n"))
	first, rest, _ := strings.Cut(text, " ")
	tight := !strings.ContainsAny(comment[3:4], "* \t\r\n")
	for _, verb := range [...]string{"assert", "declare"} {
		if first == verb || tight && strings.HasPrefix(first, verb) {
			return false
		}
	}
	for _, k := range markerKinds {
		if text == k.words || tight && rest == k.words ||
			strings.Contains(text, "assert "+k.words) || strings.Contains(text, "declare "+k.words) ||
			isProperty(k.kind) && (strings.HasPrefix(text, k.words) || strings.HasPrefix(rest, k.words)) {
			return false
		}
	}
	return true
}

func (p *parser) readMarker(m *Marker) {
	text, closed := strings.CutSuffix(p.lower[m.Pos+3:m.End], "**/")
	head, _, _ := strings.Cut(text, "(")
	words := strings.Fields(head)
	opening := len(head)
	if closed && !strings.HasSuffix(text, "*") && len(words) > 1 && head == strings.TrimSpace(head) && (words[0] == "assert" || words[0] == "declare") {
		m.Declare = words[0] == "declare"
		phrase := strings.Join(words[1:], " ") + text[opening:min(opening+1, len(text))]
		for _, k := range markerKinds {
			if k.words != phrase || m.Declare && !isProperty(k.kind) {
				continue
			}
			if m.Kind = k.kind; isProperty(k.kind) {
				if err := p.readProperty(m, int(m.Pos)+3+opening); err != nil {
					m.fault(FaultUnattached, "%v", err)
				}
			}
			return
		}
	}
	m.fault(FaultUnrecognized, "this comment opens with /** but is no marker; write one like /**ASSERT UNIQUE(id)**/")
}

// readProperty parses a property from its opening parenthesis on.
func (p *parser) readProperty(m *Marker, from int) (err error) {
	defer Catch(&err)
	// A fault may leave lists half built.
	defer func() { p.idents.stack, p.exprs.stack, p.items.stack, p.ctes.stack = nil, nil, nil, nil }()
	inner := &parser{lower: p.lower, arena: p.arena, lexer: lexer{Features: p.Features, src: p.src[:m.End-3]}}
	if text := inner.src[from:]; strings.Contains(text, "/*") || strings.Contains(text, "*/") {
		Fail(m.Pos, "a marker cannot hold /* or */, since engines differ on where it then ends")
	}
	inner.run(from)
	inner.seek(0)
	inner.property(m)
	if inner.tok.kind != tokEnd {
		inner.expected("**/")
	}
	return nil
}

func (p *parser) property(m *Marker) {
	p.expect("(")
	m.Columns = p.markerColumns()
	switch m.Kind {
	case plan.MarkDetermines:
		p.expect("->")
		m.Others = p.markerColumns()
	case plan.MarkForeignKey:
		p.expect(")")
		p.expect("references")
		m.Target = p.tableName()
		p.expect("(")
		if m.Others = p.markerColumns(); len(m.Others) != len(m.Columns) {
			Fail(m.Pos, "the foreign key has %d columns but references %d", len(m.Columns), len(m.Others))
		}
	case plan.MarkEnum:
		if len(m.Columns) > 1 {
			Fail(m.Pos, "ENUM takes one column")
		}
		p.expect("in")
		m.Values = p.parenList()
		if problem := checkLiterals(m.Values); problem != "" {
			Fail(m.Pos, "ENUM has %s", problem)
		}
	}
	p.expect(")")
}

func (p *parser) markerColumns() (columns []Ident) {
	seen := map[string]bool{}
	for ok := true; ok; ok = p.accept(",") {
		column := p.ident()
		key := strings.ToLower(column.Text)
		if seen[key] {
			Fail(column.Pos, "the column %s is listed twice", column.Text)
		}
		seen[key], columns = true, append(columns, column)
	}
	return columns
}

// checkLiterals says what, if anything, keeps values from being a set of literals.
func checkLiterals(values []Expr) string {
	if len(values) == 0 {
		return "no value"
	}
	seen := map[Literal]bool{}
	for _, value := range values {
		sign := ""
		if negated, ok := value.(*Unary); ok && negated.Op == "-" {
			sign, value = "-", negated.X
		}
		l, ok := value.(*Literal)
		switch {
		case !ok, l.Kind == Bytes, sign != "" && l.Kind != Number:
			return "a value that is not a plain string, number, TRUE or FALSE"
		case l.Kind == Null:
			return "NULL among its values"
		}
		key := Literal{Kind: l.Kind, Text: l.Text}
		if l.Kind == Number {
			key.Text = sign + strings.TrimLeft(l.Text, "0")
		}
		if seen[key] {
			return "the value " + sign + l.Text + " twice"
		}
		seen[key] = true
	}
	return ""
}

// attach claims the sound markers of a wanted kind that stand before the current token.
func (p *parser) attach(wanted func(plan.MarkerKind) bool, most int) (markers []*Marker) {
	if !p.tok.marked {
		return nil
	}
	first, _ := slices.BinarySearchFunc(p.notes, p.index, func(n note, index int) int { return n.before - index })
	for i := first; i < len(p.notes) && p.notes[i].before == p.index && len(markers) < most; i++ {
		if m := p.markers[i]; m.Fault == "" && !m.attached && wanted(m.Kind) {
			m.attached, markers = true, append(markers, m)
		}
	}
	return markers
}

func (p *parser) attachOne(wanted func(plan.MarkerKind) bool) *Marker {
	if markers := p.attach(wanted, 1); markers != nil {
		return markers[0]
	}
	return nil
}

func (p *parser) propertyMarkers() []*Marker { return p.attach(isProperty, len(p.markers)) }

func (p *parser) joinMarker() *Marker { return p.attachOne(isJoinKind) }

func (p *parser) caseMarker() *Marker {
	return p.attachOne(func(kind plan.MarkerKind) bool { return kind == plan.MarkExhaustive })
}

func checkExhaustive(c *Case) {
	values := make([]Expr, len(c.Whens))
	for i, when := range c.Whens {
		values[i] = when.If
	}
	if c.Operand == nil {
		c.Marker.fault(FaultUnattached, "EXHAUSTIVE needs a simple CASE, as in CASE x WHEN 1")
	} else if problem := checkLiterals(values); problem != "" {
		c.Marker.fault(FaultUnattached, "the CASE has %s", problem)
	}
	if c.Marker.Fault != "" {
		c.Marker = nil
	}
}

// finishMarkers faults the markers that nothing claimed.
func (p *parser) finishMarkers() []*Marker {
	for _, m := range p.markers {
		switch {
		case m.attached || m.Fault != "":
		case isProperty(m.Kind):
			m.fault(FaultMisplaced, "a property must follow the last token of a query")
		case isJoinKind(m.Kind):
			m.fault(FaultUnattached, "a join takes one marker, right before its first keyword; a comma join takes none")
		default:
			m.fault(FaultUnattached, "EXHAUSTIVE must stand right before CASE")
		}
	}
	return p.markers
}
