package jinja

import (
	"slices"
	"strings"
)

// stringMethod computes the methods of Python's str that templates commonly use.
func (r *run) stringMethod(s, name string, args arguments) (result value, known bool) {
	switch name {
	case "join":
		return r.join(args.get(0, ""), s)
	case "format":
		return r.format(s, "{}", "{}", args)
	}
	// A hook's text need only be right in its words, so its holes can stay.
	if r.goal != branchSQL && args.count() == 0 && hasHole(s) && slices.Contains([]string{"lower", "upper", "strip"}, name) {
		return s, true
	}
	texts := make([]string, args.count())
	for i := range texts {
		if texts[i], known = args.string(i, ""); !known {
			return nil, false
		}
	}
	r.spend(len(s) / bytesPerStep)
	switch {
	case len(texts) == 0 && name == "strip" && ascii(s[:min(1, len(s))]+s[max(len(s)-1, 0):]):
		trimmed := strings.Trim(s, " \t\n\v\f\r")
		return trimmed, trimmed == "" || ascii(trimmed[:1]+trimmed[len(trimmed)-1:])
	case hasHole(s):
	case len(texts) == 0 && name == "lower":
		return strings.ToLower(s), ascii(s)
	case len(texts) == 0 && name == "upper":
		return strings.ToUpper(s), ascii(s)
	case len(texts) == 0 && name == "split":
		return &list{items: valuesOf(strings.Fields(s))}, ascii(s)
	case len(texts) == 1 && name == "split":
		return &list{items: valuesOf(strings.Split(s, texts[0]))}, texts[0] != ""
	case len(texts) == 1 && name == "strip":
		return strings.Trim(s, texts[0]), true
	case len(texts) == 1 && name == "startswith":
		return strings.HasPrefix(s, texts[0]), true
	case len(texts) == 1 && name == "endswith":
		return strings.HasSuffix(s, texts[0]), true
	case len(texts) == 2 && name == "replace":
		r.spend(strings.Count(s, texts[0]) * len(texts[1]) / bytesPerStep)
		return strings.ReplaceAll(s, texts[0], texts[1]), true
	}
	return nil, false
}

func (r *run) join(subject value, separator string) (result value, known bool) {
	all, known := items(subject)
	if l, ok := subject.(*list); ok && l.sampled { // as in a hook's loop
		all, known = l.items, true
	}
	var parts []string
	for i, item := range all {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, r.text(item))
	}
	return r.concat(parts...), known
}

// format fills each slot in s with the next argument, if s uses no other special character.
func (r *run) format(s, slot, special string, args arguments) (result value, known bool) {
	pieces := strings.Split(s, slot)
	if len(pieces) != len(args.positional)+1 || args.count() != len(args.positional) || hasHole(s) && r.goal == branchSQL {
		return nil, false
	}
	var parts []string
	for i, piece := range pieces {
		if strings.ContainsAny(piece, special) {
			return nil, false
		}
		if parts = append(parts, piece); i < len(args.positional) {
			parts = append(parts, r.text(args.positional[i]))
		}
	}
	return r.concat(parts...), true
}

func (r *run) percentFormat(s string, operand value) (result value, known bool) {
	args := arguments{[]value{operand}, newDict()}
	switch operand := operand.(type) {
	case *list:
		if operand.tuple {
			args.positional = operand.items
		}
	case *term: // it may be a tuple
		if r.goal == branchSQL {
			return nil, false
		}
	}
	return r.format(s, "%s", "%", args)
}
