package pattern

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// cues are lower-case texts of which every match of an expression holds one. The empty text among them
// rules nothing out.
type cues struct {
	texts []string
	whole bool // every match is one of them
}

// maxSpellings is how many texts a run of whole parts may be multiplied out to.
const maxSpellings = 24

func cuesOf(re *syntax.Regexp) cues {
	switch re.Op {
	case syntax.OpLiteral:
		return cues{[]string{strings.ToLower(string(re.Rune))}, true}
	case syntax.OpEmptyMatch, syntax.OpBeginText, syntax.OpEndText, syntax.OpWordBoundary:
		return cues{[]string{""}, true}
	case syntax.OpCharClass:
		return classCues(re.Rune)
	case syntax.OpCapture:
		return cuesOf(re.Sub[0])
	case syntax.OpPlus:
		return cues{texts: cuesOf(re.Sub[0]).texts}
	case syntax.OpAlternate:
		all := cues{whole: true}
		for _, sub := range re.Sub {
			c := cuesOf(sub)
			all = cues{append(all.texts, c.texts...), all.whole && c.whole}
		}
		return all
	case syntax.OpConcat:
		return sequenceCues(re.Sub)
	}
	return cues{texts: []string{""}}
}

func classCues(ranges []rune) cues {
	var c cues
	for span := range slices.Chunk(ranges, 2) {
		for r := span[0]; r <= span[1]; r++ {
			if c.texts = append(c.texts, strings.ToLower(string(r))); len(c.texts) > maxSpellings {
				return cues{texts: []string{""}}
			}
		}
	}
	slices.Sort(c.texts)
	return cues{slices.Compact(c.texts), true}
}

// sequenceCues joins neighbours that are whole, and picks the run whose shortest text is longest.
func sequenceCues(parts []*syntax.Regexp) cues {
	runs := []cues{{[]string{""}, true}}
	for _, part := range parts {
		last, next := &runs[len(runs)-1], cuesOf(part)
		if !last.whole || !next.whole || len(last.texts)*len(next.texts) > maxSpellings {
			runs = append(runs, next)
			continue
		}
		var joined []string
		for _, a := range last.texts {
			for _, b := range next.texts {
				joined = append(joined, a+b)
			}
		}
		last.texts = joined
	}
	best := slices.MaxFunc(runs, func(a, b cues) int { return a.shortest() - b.shortest() })
	return cues{best.texts, len(runs) == 1}
}

func (c cues) shortest() int {
	return len(slices.MinFunc(c.texts, func(a, b string) int { return len(a) - len(b) }))
}
