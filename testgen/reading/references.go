package reading

import (
	"strings"

	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
)

var (
	foreignKey = pattern.New(`(?:\bforeign[ _-]key|\bFK)\b(?: column| field| reference| relationship)?[,:]? ?\(?` +
		`(?:(?:that |which )?(?:→|-+>|=>|⟶|to\b|into\b|on\b|from\b|referenc(?:es|ing)\b|(?:refers|referring|points|pointing|links|linking|relat\w+) to\b):? ?)?(.*)`)
	pointsAt = pattern.New(`(?:^|[,;:(] ?|[—–-] |\b(?:that|which|it|this|is|and) )(?:an? )?` +
		`(?:references?:|references? to|references|referencing|refers to|points to|links to|(?:must|always) exists? in|→|->) ?(.+)`)
	notForeign = pattern.New(`(?:\bnot|n[’']t|\bno|\bno longer|\bformerly) ` + article + `(?:\w+ )?(?:foreign key|FK)\b|^(?:foreign key|FK)` + no + `$|` +
		`\b(?:composite|compound) (?:foreign key|FK)|\b(?:used as|referenced by|target of)\b.*\b(?:foreign key|FK)`)
	unreliable = pattern.New(`\b(?:polymorphic|depending on|either)\b`)
	dangling   = pattern.New(`\b(?:orph[ae]\w*|dangling)\b|\b(?:may|might) (?:not|no longer) (?:always )?(?:exist|match|resolve|be found)`)

	refCall    = pattern.New(`^` + tick + `?(?:\{\{ ?)?(?:ref|source)\((?:['"](\w+)['"], ?)?['"](\w+)['"]\)(?: ?\}\})?` + tick + `?(?:\.(\w+))?`)
	qualified  = pattern.New(`^` + tick + `?(\w+(?:` + tick + `?\.` + tick + `?\w+)+)|^` + tick + `?(\w+)` + tick + `?(?: table)? ?\(` + tick + `?(\w*(?:id|key|code|_\w+))` + tick + `?\)`)
	columnIn   = pattern.New(`^(` + tick + `\w+` + tick + `|\w+_\w+|(?:unique )?id|primary key)(?: column| field)? (?:of|in|on|from) ` + article + `(.+)`)
	onColumn   = pattern.New(`^(?:on|via|by|using) (?:its |the )?` + tick + `?(\w+)` + tick + `?$`)
	tableWord  = pattern.New(` (?:table|model|view|dimension|source|seed|record|object)\b.*`)
	codeName   = pattern.New(`^(?:\w+ )?` + tick + `(\w+)` + tick)
	possessive = pattern.New(`^(?:(?:\w+ )?\w+['’]s )+`)
	another    = pattern.New(`^or\b`)
	thing      = pattern.New(` (?:record|object|source)\b`)
	answer     = pattern.New(`^(?:yes|y|true|x|[✓✔✅])?$`)
	phraseCut  = pattern.New(`[,;:()]| [—–-] `)
)

// references reads what a sentence says the column points at.
func references(sentence string) []Claim {
	bare := unstopped(sentence)
	if dangling.MatchString(bare) {
		return []Claim{{Kind: Dangling}}
	}
	if notForeign.MatchString(bare) {
		return nil
	}
	var target Target
	if m := foreignKey.FindStringSubmatch(bare); m != nil {
		target, _ = targetOf(m[1])
	} else if m := pointsAt.FindStringSubmatch(bare); m != nil {
		var named bool
		target, named = targetOf(m[1])
		target.Loose = !named && (m[1] != target.Table || strings.Contains(m[1], " "))
	} else {
		return nil
	}
	if unreliable.MatchString(bare) {
		target.Table = ""
	}
	return []Claim{{Kind: Reference, Target: target}}
}

// targetOf reads the words after "foreign key to". named reports that they are written as the
// name of a table: in code, with a column, or followed by "table".
func targetOf(s string) (target Target, named bool) {
	s = possessive.ReplaceAllString(leadArticle.ReplaceAllString(s, ""), "")
	if m := refCall.FindStringSubmatch(s); m != nil {
		return Target{Table: strings.TrimPrefix(m[1]+"."+m[2], "."), Column: m[3]}, true
	}
	if m := qualified.FindStringSubmatch(s); m != nil {
		// Only the catalog can tell schema.table from table.column.
		if _, rest, _ := strings.Cut(s, " "); another.MatchString(rest) {
			return Target{}, true
		}
		return Target{Table: strings.ReplaceAll(m[1], tick, "") + m[2], Column: m[3]}, true
	}
	if end := phraseCut.FindStringIndex(s); end != nil {
		s = strings.TrimSpace(s[:end[0]])
	}
	if m := columnIn.FindStringSubmatch(s); m != nil {
		// A bare "ID" is prose for the table's key, whatever that is called.
		if strings.ContainsAny(m[1], "`_") {
			target.Column = Unquoted(m[1])
		}
		s = possessive.ReplaceAllString(m[2], "")
	}
	phrase, rest := nounPhrase(s)
	if another.MatchString(rest) || answer.MatchString(phrase) {
		return Target{}, false
	}
	if m := onColumn.FindStringSubmatch(rest); m != nil {
		target.Column = m[1]
	}
	if m := codeName.FindStringSubmatch(phrase); m != nil {
		target.Table = m[1]
		return target, true
	}
	target.Table = Unquoted(tableWord.ReplaceAllString(phrase, ""))
	return target, target.Table != phrase && !thing.MatchString(phrase) || strings.Contains(phrase, "_") || target.Column != ""
}
