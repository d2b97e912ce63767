package infer

import "slices"

// Rule names an inference rule.
type Rule string

// rule is how a step is worded: "<conclusion> because line 7 <because>". In the conclusion, %s is
// what the step is about; a step that shows a fact of a value states that fact instead. A rule
// without a conclusion only marks its model's SQL as relied on.
type rule struct {
	name                Rule
	conclusion, because string
}

var rules []Rule

// Rules lists the rules that a Step may name.
func Rules() []Rule { return slices.Clip(rules) }

func newRule(name Rule, conclusion, because string) *rule {
	rules = append(rules, name)
	return &rule{name, conclusion, because}
}

var (
	ruleUnfold = &rule{name: "unfold"}

	ruleEmpty    = newRule("contradiction", "no row can fail the test", "")
	ruleNotEmpty = newRule("always-a-row", "the test returns a row", "does so whatever the data")
	rulePremise  = newRule("premise", "%s", "")
	ruleColumn   = newRule("column", "%s", "passes it on")

	ruleFilter      = newRule("filter", "%s", "filters on it")
	ruleJoin        = newRule("join", "%s in matching rows", "joins on it")
	rulePadding     = newRule("outer-join", "the join adds no NULLs to these rows", "has a match for each")
	ruleNoRows      = newRule("no-rows", "there are no rows", "keeps none")
	ruleUnion       = newRule("branches", "%s comes from one of the branches", "has no other branch")
	ruleRecursion   = newRule("recursion", "this holds of all its rows", "keeps it at each step")
	ruleIncremental = newRule("incremental", "this holds of the whole table", "makes it so in every load")

	ruleStrict       = newRule("strict", "%s needs all its operands", "gives NULL if one is missing")
	ruleKeepsNonNull = newRule("keeps-non-null", "%s is not null", "gives NULL only for a NULL operand")
	ruleSkipsNulls   = newRule("skips-nulls", "%s is null only for nothing but NULLs", "skips them")
	ruleNeverNull    = newRule("never-null", "%s is not null", "always gives a value")
	ruleCoalesce     = newRule("coalesce", "%s is its first operand that is not null", "falls back to %s")
	ruleCase         = newRule("case", "%s is one of the results of its CASE", "has no other")
	ruleRange        = newRule("range", "%s is within its range", "can give nothing else")
	ruleMap          = newRule("computed-values", "%s has few values", "computes it from a few known ones")
	ruleArithmetic   = newRule("arithmetic", "%s is bounded", "computes it from bounded values")
	ruleLinear       = newRule("linear", "%s can be rearranged", "computes it exactly")
	ruleOrder        = newRule("order", "%s bounds the values that it is computed from", "never crosses them")

	ruleCount      = newRule("count", "%s is 0 only without a row", "counts the rows that are there")
	ruleCountOrder = newRule("count-order", "%s is at most the count of the whole group", "counts part of it")
	ruleSample     = newRule("sample", "%s comes from one of the rows", "takes it from them")
	ruleSum        = newRule("sum", "%s is bounded", "is taken over bounded values")
	ruleBags       = newRule("same-rows", "%s is taken over the same rows", "neither drops nor repeats one")
	ruleSeries     = newRule("series", "the series has distinct values between its ends", "counts in even steps")
	ruleOrdinal    = newRule("ordinal", "each element has its own position", "numbers them")

	ruleGroupKey  = newRule("group-key", "%s is unique", "groups by it")
	ruleOneRow    = newRule("one-row", "there is at most one row", "returns no more")
	ruleRowNumber = newRule("row-number", "a row number comes once for each %s", "partitions by it")
	ruleRank      = newRule("rank", "%s is equal exactly for rows that are tied", "ranks them")
	rulePartition = newRule("partition-value", "%s has one value in each partition", "computes it once for each")
	ruleInjective = newRule("injective", "%s keeps distinct values distinct", "loses nothing of them")
	ruleSeparated = newRule("separated-parts", "%s tells its parts apart", "puts a separator between them")
	ruleSurrogate = newRule("surrogate-key", "%s is taken to keep distinct values distinct", "hashes them")
	ruleToOne     = newRule("to-one-join", "the join repeats no row", "matches at most one")
	ruleFullJoin  = newRule("full-join-key", "each key comes once from the full join", "merges the keys that it joins on")
	ruleDisjoint  = newRule("disjoint-branches", "no two branches share a key", "keeps them apart")
	ruleReplace   = newRule("unique-key", "no key comes in two loads", "replaces old rows by its unique_key")
	ruleNewKeys   = newRule("new-keys", "no key comes in two loads", "leaves out those already in the table")
	ruleKey       = newRule("key", "%s", "passes it on")

	ruleSameSource = newRule("same-source", "the matching row of %s is there", "reads all of it")
	ruleKeepsRows  = newRule("keeps-rows", "the matching row is kept", "does not leave it out")
	ruleKeepsKeys  = newRule("keeps-partitions", "each %s keeps a row", "takes the first of each")
)
