package types

import (
	"strconv"
	"strings"

	"github.com/dbtprove/dbtprove/internal/plaintext"
	"github.com/dbtprove/dbtprove/plan"
)

// Names gives each type its names, in lower case and separated by commas. A name stands for that
// type when it has no parameters.
type Names map[plan.Type]string

// Parse reads a type's name as a catalog spells it, in any case. A catalog may leave parameters out,
// so a name without them stands for the widest reading. A name that is not listed gives a type of
// which nothing is claimed.
func (s *System) Parse(name string) plan.Type {
	t, bare := s.read(name)
	switch {
	case t.Kind == plan.Integer && s.HidesUnsigned && t.Name == "":
		t.Size++
	case !bare:
	case t.Kind == plan.Decimal && !s.FixedDecimals:
		return s.Bounded(-1, AnyScale, false)
	case t.Kind == plan.Text && t.Size < widestText:
		t.Size = 0
	case t.Kind == plan.Timestamp && s.HidesFractions:
		return Timestamp(t.Name, s.MaxFraction, t.Traits)
	}
	return t
}

// Declared reads a type's name as a cast or a contract spells it, with the engine's defaults for
// parameters that are left out.
func (s *System) Declared(name string) plan.Type {
	t, _ := s.read(name)
	return t
}

// Element is the type of an array's elements.
func (s *System) Element(array plan.Type) plan.Type {
	if element, ok := strings.CutPrefix(array.Name, arrayOf); ok && array.Kind == plan.Array {
		return s.Parse(element)
	}
	return s.Unknown(Origin("element", []*plan.Expr{{Type: array}}))
}

const (
	arrayOf    = "array of "
	widestText = 1<<16 - 1 // varchar(max), where that is limited
)

// read finds a type by its name, and tells whether that came without parameters.
func (s *System) read(spelling string) (t plan.Type, bare bool) {
	s.once.Do(s.index)
	if t, ok := s.byName[spelling]; ok {
		return t, true
	}
	name := strings.ToLower(spelling)
	if t, ok := s.byName[name]; ok {
		return t, true
	}
	if strings.ContainsAny(name, `"'`+"`") { // case and spacing may matter
		return plan.Type{Kind: shape(name), Name: spelling}, false
	}
	name = plaintext.OneLine(name)
	if element, ok := elementName(name); ok {
		return plan.Type{Kind: plan.Array, Name: arrayOf + element}, false
	}
	if base, collation, ok := strings.Cut(name, " collate "); ok && !strings.ContainsAny(collation, ")>") { // not that of a field
		t, bare = s.read(base)
		return s.collate(t, collation), bare
	}
	head, rest, hasParameters := strings.Cut(name, "(")
	parameters, tail, _ := strings.Cut(rest, ")")
	t, ok := s.byName[strings.TrimSpace(strings.TrimSpace(head)+" "+strings.TrimSpace(tail))]
	if ok && hasParameters {
		t, ok = s.parameterize(t, parameters)
	}
	if !ok {
		return plan.Type{Kind: shape(name), Name: name}, false
	}
	return t, !hasParameters
}

func (s *System) index() {
	s.byName = map[string]plan.Type{}
	for t, names := range s.Names() {
		for name := range strings.SplitSeq(names, ",") {
			s.byName[strings.TrimSpace(name)] = t
		}
	}
}

// elementName reads t[], t[3], array<t> and array(t).
func elementName(name string) (string, bool) {
	if open := strings.LastIndexByte(name, '['); open > 0 && strings.HasSuffix(name, "]") {
		return strings.TrimSpace(name[:open]), true
	}
	rest, ok := strings.CutPrefix(name, "array")
	if rest = strings.TrimSpace(rest); ok && len(rest) > 2 && (rest[0] == '<' || rest[0] == '(') {
		return strings.TrimSpace(rest[1 : len(rest)-1]), true
	}
	return "", false
}

// shape is the kind of a type that is not listed.
func shape(name string) plan.Kind {
	end := strings.IndexAny(name, "<( ")
	if end < 0 {
		end = len(name)
	}
	switch head := name[:end]; {
	case name == "":
		return plan.Symbolic
	case head == "array" || head == "map" || strings.HasSuffix(name, "]"):
		return plan.Array
	case head == "struct" || head == "row" || head == "record":
		return plan.Row
	}
	return plan.Unlisted
}

func (s *System) parameterize(t plan.Type, parameters string) (plan.Type, bool) {
	first, second, hasSecond := strings.Cut(parameters, ",")
	if t.Kind == plan.Text && strings.TrimSpace(first) == "max" {
		first = strconv.Itoa(widestText)
	}
	size, err := strconv.ParseUint(strings.TrimSpace(first), 10, 31)
	if err != nil {
		return t, false
	}
	switch t.Kind {
	case plan.Integer: // a width for display
		return t, !hasSecond
	case plan.Decimal:
		scale := uint64(0)
		if hasSecond {
			scale, err = strconv.ParseUint(strings.TrimSpace(second), 10, 9)
		}
		t = Decimal(int32(size), int16(scale))
		if s.DecimalNaN {
			t.Traits &^= plan.Finite
		}
		return t, err == nil && size > 0 && scale <= size && size < AnyScale
	case plan.Text:
		if s.Lengths != Meaningless {
			t.Size = int32(size)
		}
		return t, size > 0
	case plan.Timestamp:
		const finest = 12
		return Timestamp(t.Name, int16(size), t.Traits), size <= finest
	default:
		return t, false
	}
}
