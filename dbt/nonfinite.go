package dbt

import "bytes"

// Python writes the floats that JSON lacks as bare words, so a `.inf` in a project's YAML makes
// dbt's own artifacts invalid JSON.
var nonFiniteWords = []string{"NaN", "Infinity", "-Infinity"}

// quoteNonFinite makes a string of each such word, and reports whether there was any.
func quoteNonFinite(text []byte) (quoted []byte, found bool) {
	done, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case !inString && (c == 'N' || c == 'I' || c == '-'):
			for _, word := range nonFiniteWords {
				if bytes.HasPrefix(text[i:], []byte(word)) {
					quoted = append(append(quoted, text[done:i]...), `"`+word+`"`...)
					done = i + len(word)
					i = done - 1
					break
				}
			}
		}
	}
	if done == 0 {
		return text, false
	}
	return append(quoted, text[done:]...), true
}
