package jinja

import "strings"

// stretch is a part of a rendering from a hole to a hole, with the text that it
// stands for in the compiled code.
type stretch struct{ pattern, text string }

// align matches a rendering with holes against the compiled code. Known text that
// could sit at more than one place is no landmark: it joins the holes around it in one stretch.
func (ts *terms) align(pattern, compiled string) (stretches []stretch, matches bool) {
	// The pattern is literals[0] holes[0] literals[1] ... literals[n].
	var literals, holes []string
	for rest := pattern; ; {
		before, t, after := ts.nextHole(rest)
		if literals = append(literals, before); t == nil {
			break
		}
		holes, rest = append(holes, t.hole()), after
	}
	n := len(holes)
	if n == 0 {
		return nil, pattern == compiled
	}
	start, end := len(literals[0]), len(compiled)-len(literals[n])
	if start > end || !strings.HasPrefix(compiled, literals[0]) || !strings.HasSuffix(compiled, literals[n]) {
		return nil, false
	}

	latest := make([]int, n+1)
	latest[n] = end
	for i := n - 1; i > 0; i-- {
		found := strings.LastIndex(compiled[start:latest[i+1]], literals[i])
		if found < 0 {
			return nil, false
		}
		latest[i] = start + found
	}
	var open strings.Builder
	for i, from := 1, start; i <= n; i++ {
		earliest := end
		if i < n {
			earliest = from + strings.Index(compiled[from:end], literals[i])
		}
		from = earliest + len(literals[i])
		if open.WriteString(holes[i-1]); earliest != latest[i] {
			open.WriteString(literals[i])
			continue
		}
		stretches = append(stretches, stretch{open.String(), compiled[start:earliest]})
		start = from
		open.Reset()
	}
	return stretches, true
}

// fill replaces, in another rendering, the stretches whose text is known. A stretch
// that stood for different texts, such as the time of day, stays open.
func fill(pattern string, stretches []stretch) string {
	texts, conflicts := map[string]string{}, map[string]bool{}
	byFirstHole := map[string][]string{}
	for _, s := range stretches {
		if text, seen := texts[s.pattern]; seen {
			conflicts[s.pattern] = conflicts[s.pattern] || text != s.text
			continue
		}
		texts[s.pattern] = s.text
		byFirstHole[firstHole(s.pattern)] = append(byFirstHole[firstHole(s.pattern)], s.pattern)
	}
	var out strings.Builder
	for {
		at := strings.Index(pattern, holeStart)
		if at < 0 {
			return out.String() + pattern
		}
		out.WriteString(pattern[:at])
		pattern = pattern[at:]
		longest, text := "", firstHole(pattern)
		for _, candidate := range byFirstHole[firstHole(pattern)] {
			if len(candidate) > len(longest) && !conflicts[candidate] && strings.HasPrefix(pattern, candidate) {
				longest, text = candidate, texts[candidate]
			}
		}
		out.WriteString(text)
		pattern = pattern[max(len(longest), len(firstHole(pattern))):]
	}
}

func firstHole(s string) string { return s[:strings.Index(s, holeEnd)+1] }
