package reading

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dbtprove/dbtprove/internal/plaintext"
	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
)

const (
	quotedValue = tick + `[^` + tick + `]*` + tick + `|'[^']*'|"[^"]*"|‘[^’]*’|“[^”]*”`
	// maxStarts bounds the places in one sentence where a list is looked for, and so the time.
	maxStarts = 16
)

var (
	closedCue = pattern.New(`\b(?:one of(?: the following| these)?(?: \w+:)?|(?:values|statuses|states|options|types|codes|categories)(?: are| can be| is| ?[:=])|` +
		`enum|(?:can|must|will) (?:only )?be(?: either)?|(?:^|\bis |\balways )either|\(either|, either|: either):? ?\(?$`)
	openCue = pattern.New(`\b(?:e\.? ?g\b|ex[.:]|for (?:example|instance)|examples?\b|such as|includes?|including|like|among|common(?:ly)?|typical(?:ly)?|` +
		`usually|often|mostly|some|sample|so far)`)
	listStart = pattern.New(`[:(] ?|\bvalues ?= ?|[—–] ?| - |\b(?:one of(?: the following| these)?|are|is|be|either|e\.?g\.?,?|for (?:example|instance),?|such as|includes?|including|like) `)
	// notOneValue marks a lead after which a list is not the column's own set of values.
	notOneValue = pattern.New(`\b(?:if|when|where|unless|not|never|except|exclud\w+|lists?|arrays?|comma|delimited|separated|concaten\w+|` +
		`sum|total|count|number of|average|hash\w*|combination|combin\w+|format\w*|keys?|columns|fields|derived|computed|calculated|based on|defaults?|see|units?|json|properties|attributes|comprised|consists|identifier)\b`)
	indicates = pattern.New(`\bindicat\w+ (?:if|whether)\b`)
	category  = pattern.New(`\b(?:status|state|type|kind|category|class|classification|tier|level|method|mode|channel|stage|segment|priority|severity|` +
		`frequency|direction|role|flag|result|outcome|gender|size|plan)\b`)

	quotedItem   = pattern.New(`^(?:` + quotedValue + `)`)
	bareItem     = pattern.New(`^-?[\pL\d][\pL\d_+&-]*(?:\.\d+)?(?: [\pL\d][\pL\d_+&-]*){0,4}`)
	gloss        = pattern.New(`^ ?\([^()]*\)`)
	separator    = pattern.New(`^(?:,? (?:or|and) | ?[,/|] ?)`)
	anySeparator = pattern.New(`[,/|]| or | and `)
	conjoined    = pattern.New(` (?:or|and) `)
	openEnd      = pattern.New(`^[, ]*(?:(?:or|and|&) )?(?:etc\b|\.\.\.|…|so on|so forth|more\b|others?$|others\b|similar|among others|any other|another|something else|the like)`)
	closedEnd    = pattern.New(`^(?:\.?$|\)|\]|;| ?[—–] | - |,? (?:or )?null\b)`)
	prose        = pattern.New(`\b(?:the|an|is|are|was|if|when|for|to|with|by|that|which|this|it|from|as|see|per|between|either|one of)\b|^a `)
	formula      = pattern.New(`[<>=×*\\(){}%]| [+/-] |^\w+\.[a-z_]\w*$|^$|^.{65}`)

	notExhaustive = pattern.New(`\b(?:not (?:an? )?(?:exhaustive|complete list|limited to)|non-exhaustive|free[- ](?:form|text)|` +
		`(?:other|new|more|additional|custom) (?:\w+ )?(?:values|statuses|types|codes|options|ones)\b|others (?:may|can|are|exist)|more (?:may|can|will) be added)`)
	definition = pattern.New(`(?:^|[,;:(] ?|\b(?:and|or) )(` + quotedValue + `|\b\d+|\b(?-i:[A-Z][A-Z_]*)) ?(?:=|means )`)
)

// valueLists reads the lists of values in a sentence.
func valueLists(sentence string) []Claim {
	if !anySeparator.MatchString(sentence) {
		return nil
	}
	starts := append([][]int{{0, 0}}, listStart.FindAllStringSubmatchIndex(sentence, maxStarts)...)
	for _, start := range starts {
		lead := sentence[:start[1]]
		if strings.Count(lead, tick)%2 == 1 {
			continue
		}
		list := parseList(sentence[start[1]:])
		if len(list.values) < 2 {
			continue
		}
		if kind := list.kind(lead); kind != 0 {
			return valueClaims(kind, list.values)
		}
	}
	return nil
}

// Listed reads the values that a table or a bulleted list gives under the words in lead.
func Listed(lead string, values []string) []Claim {
	kind := Values
	if last := len(values) - 1; last > 0 && openEnd.MatchString(values[last]) && !strings.EqualFold(values[last], "other") {
		kind, values = Examples, values[:last]
	}
	if openCue.MatchString(lead) || notExhaustive.MatchString(lead) {
		kind = Examples
	}
	claims := valueClaims(kind, values)
	for i := range claims {
		claims[i].Sentence = strings.TrimSpace(strings.TrimRight(plaintext.OneLine(lead), ":.") + ": " + strings.Join(values, ", "))
	}
	return claims
}

// valueClaims takes NULL out of a list, where it states nullability, and tells values from formulas.
func valueClaims(kind Kind, listed []string) []Claim {
	var claims []Claim
	var values []string
	seen := map[string]bool{}
	for _, value := range listed {
		switch {
		case seen[value]:
		case strings.EqualFold(value, "null"):
			claims = append(claims, Claim{Kind: Nullable})
		default:
			values = append(values, value)
		}
		seen[value] = true
	}
	if kind == Values && slices.ContainsFunc(values, formula.MatchString) {
		kind = Expression
	}
	if len(values) > 1 {
		claims = append(claims, Claim{Kind: kind, Values: values})
	}
	return claims
}

// list is a run of values, and the text after it.
type list struct {
	values []string
	bare   bool // some value has no quotes
	open   bool // it ends in "etc."
	rest   string
}

func parseList(s string) list {
	var l list
	conjoinedEarly := false
	for {
		item := quotedItem.FindString(s)
		value := Unquoted(item)
		if item == "" {
			item = bareItem.FindString(s)
			if end := conjoined.FindStringIndex(item); end != nil {
				item = item[:end[0]]
			}
			if item == "" || strings.Count(item, " ") > 2 || len(item) > 2 && prose.MatchString(item) {
				l.rest = ", " + s // the list goes on in words that are no value
				return l
			}
			value, l.bare = item, l.bare || !strings.EqualFold(item, "null")
		}
		l.values = append(l.values, value)
		s = s[len(item):]
		s = s[len(gloss.FindString(s)):]
		l.rest = s
		// A last value "other" is a value; "or other" trails off.
		if l.open = openEnd.MatchString(unstopped(s)) && !strings.EqualFold(unstopped(s), ", other") || strings.HasPrefix(strings.TrimLeft(s, ", "), "..."); l.open {
			return l
		}
		sep := separator.FindString(s)
		if sep == "" {
			return l
		}
		// "a, b and c, d" has "b and c" for one value, or is no list.
		if l.bare && conjoinedEarly && !conjoined.MatchString(sep) {
			return l
		}
		conjoinedEarly = conjoined.MatchString(sep)
		s = s[len(sep):]
	}
}

// kind judges a list by the words that lead to it. It is zero if the list says nothing of the column.
func (l list) kind(lead string) Kind {
	cued := closedCue.MatchString(lead)
	setOff := lead == "" || strings.ContainsAny(lead[max(len(lead)-4, 0):], ":(—–")
	switch {
	case l.open, openCue.MatchString(lead):
		return Examples
	case !closedEnd.MatchString(l.rest), notOneValue.MatchString(indicates.ReplaceAllString(lead, "")):
		return 0
	case !l.bare && (cued || setOff || strings.EqualFold(lead, "is ")):
		return Values
	case !l.bare, !l.spelled(cued):
		return 0
	case cued, setOff && l.isFlag(), setOff && category.MatchString(lead) && len(unstopped(l.rest)) <= 1:
		return Values
	}
	return 0
}

// spelled reports whether unquoted values look as stored. Lower-case phrases such as "credit card"
// are the writer's wording, unless they were announced as the values.
func (l list) spelled(cued bool) bool {
	return !slices.ContainsFunc(l.values, func(value string) bool {
		return strings.Contains(value, " ") && value == strings.ToLower(value) && (!cued || len(l.values) == 2)
	})
}

func (l list) isFlag() bool { return slices.Equal(l.values, []string{"Y", "N"}) }

// definedValues reads values that are explained one by one: "`Y` = hold. `N` = ship."
func definedValues(sentences []string) []Claim {
	var values, cited []string
	kind := Values
	for _, sentence := range sentences {
		found := definition.FindAllStringSubmatchIndex(sentence, -1)
		if found == nil {
			continue
		}
		lead := sentence[:found[0][2]]
		// A definition that is not understood may be of one more value.
		if notOneValue.MatchString(lead) || strings.Count(sentence, " = ") > len(found) {
			return nil
		}
		if openCue.MatchString(lead) || trailsOff.MatchString(sentence) {
			kind = Examples
		}
		for _, m := range found {
			values = append(values, Unquoted(sentence[m[2]:m[3]]))
		}
		cited = append(cited, sentence)
	}
	if kind == Values && hasGaps(values) {
		return nil
	}
	claims := valueClaims(kind, values)
	for i := range claims {
		claims[i].Sentence = strings.Join(cited, " ")
	}
	return claims
}

var trailsOff = pattern.New(`\betc\b|\.\.\.|…|\bso on\b`)

// hasGaps reports numbers that are the ends of a scale or special cases of a measure, as in
// "1 = poor, 5 = excellent", and so not all the values there are.
func hasGaps(values []string) bool {
	var numbers []int
	for _, value := range values {
		n, err := strconv.Atoi(value)
		if err != nil {
			return false
		}
		numbers = append(numbers, n)
	}
	return len(numbers) > 0 && (slices.Min(numbers) < 0 || slices.Max(numbers)-slices.Min(numbers) >= len(numbers))
}
