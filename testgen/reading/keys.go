package reading

import (
	"strings"

	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
)

var (
	notKey  = pattern.New(`(?:\bnot|n[’']t|\bnever|\bno longer|\bformerly) ` + article + `(?:\w+ )?(?:primary key|PK)\b|^(?:primary key|PK)` + no + `$`)
	repeats = pattern.New(`(?:\bnot|n[’']t|\bnon|\bno longer)[- ](?:(?:an?|be|to|always|necessarily|globally|guaranteed) )*unique\b|` +
		`\b(?:may|can|might|will) (?:repeat|be (?:repeated|duplicated|shared|reused)|(?:contain|have) duplicates|appear (?:more than once|multiple times))|` +
		`\bduplicates (?:are (?:possible|allowed|expected)|may|can|exist)|^unique` + no + `$`)
	keyPart = pattern.New(subject + `(?:(?:\w+ )?(?:part|half|component|column) (?:\d )?of ` + article +
		`(?:table's )?(?:(?:composite|compound) (?:primary )?(?:key|PK)|primary key|PK)|` +
		article + `(?:composite|compound) (?:primary key|PK|key)|(?:primary key|PK) (?:part|column \d))(?: part)?(?: \d+(?: of \d+)?)?` +
		`(?: (?:of|for) (?:the|this) (?:table|model))?(?:$| (?:together |along )?with )`)
	partners = pattern.New(`\b(?:together with|along with|combined with|in combination with|in conjunction with|(?:key|PK|unique),? \(?with) ([^.;)]+)`)
	primary  = pattern.New(subject + article + `(?:table's )?(?:(?:unique|surrogate|natural|generated|synthetic|integer|auto-?increment\w*) )*(?:primary[ _-]key|PK)\b ?(.*)`)
	identity = pattern.New(subject + article + `(?:(?:globally|system-generated|generated|internal) )?` +
		`(?:(?:unique )?surrogate key|unique (?:identifier|id|key))\b ?(.*)`)
	namedIdentity = pattern.New(subject + article + `unique ((?:\w+ ){1,3})(?:identifier|id|key)$`)
	identifies    = pattern.New(`(?:^|\b(?:that|which|to) )uniquely identif(?:y|ies) (.*)`)
	unique        = pattern.New(subject + `(?:globally )?unique(?: (?:across|among|in) (?:all |the |this )*(?:table|model|rows|records))?$`)
	uniquePer     = pattern.New(subject + `unique (?:per|for each|for every|to each|across(?: all)?) (.*)`)
	uniqueWithin  = pattern.New(`\bunique (?:only )?(?:within|inside)\b|\bonly unique\b`)
	flaggedKey    = pattern.New(`^(primary key|PK|key|unique)` + yes + `$`)

	owner       = pattern.New(`^(?:of|for|in) ` + article + `(.+)`)
	leadArticle = pattern.New(`^` + article)
	recipe      = pattern.New(`^$|^(?:column|field|hashed|generated|made|built|created|derived|composed|computed|based|assigned)\b`)
	forSome     = pattern.New(`^\w+ for (?:old|new|some|certain|legacy)\b`)
	// tableID finds a row in a list of tables, where "the table" is not the one described.
	tableID    = pattern.New(`\b(?:identifier|id) (?:of|for) the (table|model|view)$`)
	provenance = pattern.New(`^$|^in (?:(?-i:[A-Z])\w*|(?:the|this) (?:table|model|system))$|^(?:generated|assigned|created) by `)
	rowWord    = pattern.New(`(?:^| )(?:table|model|view|row|record|entry|object)$`)
)

// keys reads what a sentence says of a column's uniqueness.
func keys(sentence string) []Claim {
	switch {
	case repeats.MatchString(unstopped(sentence)), uniqueWithin.MatchString(sentence):
		return []Claim{{Kind: Repeats}}
	case notKey.MatchString(unstopped(sentence)):
		return []Claim{{Kind: NotKey}}
	}
	if claims := statedKeys(sentence); claims != nil && !Hedged(sentence) {
		return claims
	}
	return nil
}

func statedKeys(sentence string) []Claim {
	if m := flaggedKey.FindStringSubmatch(sentence); m != nil {
		if strings.EqualFold(m[1], "unique") {
			return []Claim{{Kind: Unique}}
		}
		return []Claim{{Kind: PrimaryKey}}
	}
	if negatedFlag.MatchString(sentence) {
		return nil
	}
	if m := partners.FindStringSubmatch(sentence); m != nil {
		if strings.Contains(strings.ToLower(sentence), "primary key") || strings.Contains(sentence, "PK") {
			names, _ := nameList(m[1])
			return []Claim{{Kind: KeyPart, Columns: names}}
		}
		if strings.Contains(strings.ToLower(sentence), "unique") {
			return []Claim{{Kind: Repeats}}
		}
	}
	var claims []Claim
	for _, clause := range clauses(sentence) {
		if claim, ok := keyClause(clause); ok {
			if claim.Kind == PrimaryKey && composite.MatchString(sentence) {
				claim.Kind = KeyPart
			}
			claims = append(claims, claim)
		}
	}
	return claims
}

var (
	composite   = pattern.New(`\((?:composite|compound|part\b|\d(?: of |/)\d)`)
	negatedFlag = pattern.New(`^[\w ]+` + no + `$`)
)

func keyClause(clause string) (Claim, bool) {
	if keyPart.MatchString(clause) {
		return Claim{Kind: KeyPart}, true
	}
	if m := primary.FindStringSubmatch(clause); m != nil {
		return keyOf(PrimaryKey, m[1])
	}
	if m := identity.FindStringSubmatch(clause); m != nil {
		if listing := tableID.FindStringSubmatch(clause); listing != nil {
			return Claim{Kind: Identifier, Subject: listing[1]}, true
		}
		return keyOf(Identifier, m[1])
	}
	if m := namedIdentity.FindStringSubmatch(clause); m != nil {
		return about(Identifier, m[1]), true
	}
	if m := identifies.FindStringSubmatch(clause); m != nil {
		return about(Identifier, leadArticle.ReplaceAllString(m[1], "")), true
	}
	if unique.MatchString(clause) {
		return Claim{Kind: Unique}, true
	}
	if m := uniquePer.FindStringSubmatch(clause); m != nil {
		return about(Unique, m[1]), true
	}
	return Claim{}, false
}

// keyOf reads the words after "primary key" or "unique identifier".
func keyOf(kind Kind, tail string) (Claim, bool) {
	if recipe.MatchString(tail) && !forSome.MatchString(tail) {
		return Claim{Kind: kind}, true
	}
	m := owner.FindStringSubmatch(tail)
	if m == nil {
		return Claim{}, false
	}
	return about(kind, m[1]), true
}

// about makes a claim on the thing that words name. "The record" and "this table" name no thing
// in particular, while "the invoice of this line" is kept whole, so that it matches no table.
func about(kind Kind, words string) Claim {
	words = strings.TrimSpace(words)
	if phrase, rest := nounPhrase(words); provenance.MatchString(rest) {
		words = rowWord.ReplaceAllString(phrase, "")
	}
	return Claim{Kind: kind, Subject: Unquoted(words)}
}
