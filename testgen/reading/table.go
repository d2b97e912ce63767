package reading

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
)

const ofTable = `(?: (?:of|for) (?:the|this) (?:table|model|view))?`

var (
	keyIs = pattern.New(`(?:^|[,;(] ?|\bwith |\bhas )(?:(?:an?|the|its|this table's) )?(?:(?:composite|compound|natural) )?` +
		`(primary key|PK|unique key|(?:composite|compound) key|grain)s?` + ofTable + `(?: is| are| of| on| consists of| is made up of|:| =| -| —)? (.+)`)
	uniqueOn  = pattern.New(`(?:^|[,;] |\b(?:is|are) )(?:unique (?:on|by|per|across|for each|at the level of)|uniquely identified by|keyed (?:on|by)) (.+)`)
	rowPer    = pattern.New(`(?:^|[,;:(] ?|\b(?:with|has|have|is|contains|holds) |[—–-] )(?:exactly )?(?:one|1|a single) (?:row|record) (?:per|for each|for every) (.+)`)
	formKey   = pattern.New(`^(?:together,? )?(.+?) (?:together )?(?:is|are|forms?|makes? up) (?:an?|the|its) (?:(?:composite |compound )?(?:primary key|PK)|(?:composite|compound) key)` + ofTable + `$`)
	areUnique = pattern.New(`^(?:the|each) (?:combination|pair) (.+?) (?:is|must be) unique$`)

	combination = pattern.New(`^(?:an?|the|each)? ?(?:unique )?(?:combination|pair)? ?of |^(?:the )?columns? |^(?:its|their) | (?:combination|pair|columns?)$`)
	nameBreak   = pattern.New(`,? (?:and|per|&|\+|x|×|->) (?:per )?|, ?(?:per )?| ?[+/] ?`)
	listEnd     = pattern.New(`[;:)]| \(| [—–-] |, (?:with|so|which|including|grain)\b`)
)

// Table reads text that describes a table as a whole: its keys and its grain.
func Table(text string) []Claim {
	var claims []Claim
	for _, sentence := range Sentences(text) {
		add := func(kind Kind, list string) {
			if names, ok := nameList(list); ok {
				claims = append(claims, Claim{Kind: kind, Sentence: sentence, Columns: names})
			}
		}
		bare := unstopped(sentence)
		if m := formKey.FindStringSubmatch(bare); m != nil {
			add(PrimaryKey, m[1])
		} else if m := keyIs.FindStringSubmatch(bare); m != nil {
			if word := strings.ToLower(m[1]); word == "grain" || word == "unique key" {
				add(Unique, m[2])
			} else {
				add(PrimaryKey, m[2])
			}
		}
		if m := uniqueOn.FindStringSubmatch(bare); m != nil {
			add(Unique, m[1])
		}
		if m := areUnique.FindStringSubmatch(bare); m != nil {
			add(Unique, m[1])
		}
		if m := rowPer.FindStringSubmatch(bare); m != nil {
			add(Unique, m[1])
			if names, ok := nameList(m[1]); ok {
				claims = append(claims, Claim{Kind: Grain, Sentence: sentence, Subject: strings.Join(names, " and ")})
			}
		}
	}
	return slices.DeleteFunc(claims, func(c Claim) bool {
		return Hedged(c.Sentence) || notKey.MatchString(c.Sentence) || repeats.MatchString(c.Sentence)
	})
}

// nameList splits "(`a`, b and c)" into names. Whether they are columns is for the caller to see.
func nameList(s string) (names []string, ok bool) {
	s = strings.TrimLeft(combination.ReplaceAllString(s, ""), "(`")
	if end := listEnd.FindStringIndex(s); end != nil {
		s = s[:end[0]]
	}
	for _, name := range nameBreak.Split(combination.ReplaceAllString(s, ""), -1) {
		if name = Unquoted(name); name == "" {
			return nil, false
		}
		names = append(names, name)
	}
	return names, true
}
