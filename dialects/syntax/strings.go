package syntax

import "strings"

// stringValue decodes a string token. An escape whose meaning differs between
// engines gives SomeString: the value is never guessed.
func (f *Features) stringValue(raw string) (string, LiteralKind) {
	if raw[0] == '$' {
		tag := strings.IndexByte(raw[1:], '$') + 2
		return raw[tag : len(raw)-tag], String
	}
	open := strings.IndexAny(raw, `'"`)
	quote, width := raw[open:open+1], 1
	if f.TripleQuotes && len(raw)-open >= 6 && raw[open+1] == raw[open] && raw[open+2] == raw[open] {
		width = 3
	}
	body, escapes := raw[open+width:len(raw)-width], f.BackslashEscapes
	switch strings.ToLower(raw[:open]) {
	case "":
	case "e":
		escapes = true
	case "r":
		return body, String
	case "u&":
		return raw, SomeString
	default:
		return raw, Bytes
	}
	if escapes && strings.Contains(body, `\`) {
		if value, ok := unescape(body, quote[0], !f.NoDoubledQuotes); ok {
			return value, String
		}
		return raw, SomeString
	}
	if f.NoDoubledQuotes {
		return body, String
	}
	return undouble(body, quote), String
}

// Quote spells any name so that it stays one name.
func (f *Features) Quote(name string) string {
	switch {
	case f.DottedBackticks:
		return "`" + strings.ReplaceAll(strings.ReplaceAll(name, `\`, `\\`), "`", "\\`") + "`"
	case f.BacktickNames:
		return "`" + strings.ReplaceAll(name, "`", "``") + "`"
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func undouble(body, quote string) string {
	if !strings.Contains(body, quote) {
		return body
	}
	return strings.ReplaceAll(body, quote+quote, quote)
}

func unescape(body string, quote byte, doubles bool) (string, bool) {
	const written, meant = `\'"nt`, "\\'\"\n\t"
	value := make([]byte, 0, len(body))
	for i := 0; i < len(body); i++ {
		c := body[i]
		if c == quote && doubles {
			i++
		} else if c == '\\' {
			i++
			known := strings.IndexByte(written, body[i])
			if known < 0 {
				return "", false
			}
			c = meant[known]
		}
		value = append(value, c)
	}
	return string(value), true
}

// lowerASCII keeps every byte at its offset.
func lowerASCII(s string) string {
	if !strings.ContainsAny(s, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
		return s
	}
	var lower strings.Builder
	lower.Grow(len(s))
	var chunk [512]byte
	for len(s) > 0 {
		n := copy(chunk[:], s)
		for i, c := range chunk[:n] {
			chunk[i] = lowered[c]
		}
		lower.Write(chunk[:n])
		s = s[n:]
	}
	return lower.String()
}

var lowered = func() (table [256]byte) {
	for c := range table {
		table[c] = byte(c)
		if 'A' <= c && c <= 'Z' {
			table[c] += 'a' - 'A'
		}
	}
	return table
}()
