package infer

// Rule names an inference rule.
type Rule string

// rule is how a step is worded. In its conclusion, %s is what the step is about. A rule without a
// conclusion only marks its model's SQL as relied on.
type rule struct {
	name                Rule
	conclusion, because string
}

var rules []Rule

// Rules lists the rules that a Step may name.
func Rules() []Rule { return rules[:len(rules):len(rules)] }

func newRule(name Rule, conclusion, because string) *rule {
	rules = append(rules, name)
	return &rule{name, conclusion, because}
}

var (
	ruleUnfold = &rule{name: "unfold"}

	ruleEmpty    = newRule("contradiction", "the test returns no rows", "asks for a row that cannot exist")
	ruleNotEmpty = newRule("always-a-row", "the test returns a row", "does so whatever the data")
	rulePremise  = newRule("premise", "%s", "")
	ruleColumn   = newRule("column", "%s", "selects it")

	ruleFilter      = newRule("filter", "every row has %s", "filters on it")
	ruleJoin        = newRule("join", "matching rows have %s", "joins on it")
	rulePadding     = newRule("outer-join", "the join adds NULLs only where a row has no match", "is an outer join")
	ruleNoRows      = newRule("no-rows", "there are no rows", "keeps none")
	ruleUnion       = newRule("branches", "each row comes from one of the branches", "lists them all")
	ruleRecursion   = newRule("recursion", "what holds of the first rows holds of all", "keeps it at each step")
	ruleIncremental = newRule("incremental", "what holds of each load holds of the table", "fills it in loads")

	ruleStrict       = newRule("strict", "%s is null if an operand is", "passes NULL on")
	ruleKeepsNonNull = newRule("keeps-non-null", "%s is null only if an operand is", "never makes a NULL")
	ruleSkipsNulls   = newRule("skips-nulls", "%s is null only if all its operands are", "skips NULLs")
	ruleNeverNull    = newRule("never-null", "%s is not null", "always gives a value")
	ruleCoalesce     = newRule("coalesce", "%s is the first of its operands that is not null", "falls back in turn")
	ruleCase         = newRule("case", "%s is one of its results", "chooses among them")
	ruleRange        = newRule("range", "%s is within its range", "gives no other values")
	ruleMap          = newRule("computed-values", "%s has few values", "computes it from few")
	ruleArithmetic   = newRule("arithmetic", "%s is bounded", "computes it from bounded values")
	ruleLinear       = newRule("linear", "%s can be rearranged", "computes it exactly")
	ruleOrder        = newRule("order", "%s lies on one side of its operand", "never passes it")

	ruleCount      = newRule("count", "%s is positive exactly where there is a row to count", "counts rows")
	ruleCountOrder = newRule("count-order", "%s is at most the count of the whole group", "counts part of it")
	ruleSample     = newRule("sample", "%s comes from one of the rows", "takes it from them")
	ruleSum        = newRule("sum", "%s is bounded", "adds up bounded values")
	ruleBags       = newRule("same-rows", "%s is taken over the same rows", "neither drops nor repeats one")
	ruleSeries     = newRule("series", "the series has distinct values between its ends", "counts in even steps")
	ruleOrdinal    = newRule("ordinal", "each element has its own position", "numbers them")

	ruleGroupKey  = newRule("group-key", "%s is unique", "groups by it")
	ruleOneRow    = newRule("one-row", "there is at most one row", "returns no more")
	ruleRowNumber = newRule("row-number", "a row number is unique within %s", "numbers each partition's rows")
	ruleRank      = newRule("rank", "%s is equal exactly for rows that are tied", "ranks them")
	rulePartition = newRule("partition-value", "%s has one value in each partition", "computes it over the whole of it")
	ruleInjective = newRule("injective", "%s keeps distinct values distinct", "loses nothing of them")
	ruleSeparated = newRule("separated-parts", "%s tells its parts apart", "puts a separator between them")
	ruleSurrogate = newRule("surrogate-key", "%s is taken to keep distinct values distinct", "hashes them")
	ruleToOne     = newRule("to-one-join", "the join repeats no row", "matches at most one")
	ruleFullJoin  = newRule("full-join-key", "each key comes once from the full join", "merges the keys that it joins on")
	ruleDisjoint  = newRule("disjoint-branches", "no two branches share a key", "keeps them apart")
	ruleReplace   = newRule("unique-key", "a later load leaves no old row with the same key", "replaces rows by it")
	ruleNewKeys   = newRule("new-keys", "a later load adds no key that is already there", "looks at the table first")
	ruleKey       = newRule("key", "%s", "keeps it so")

	ruleSameSource = newRule("same-source", "each row of %s has its row here", "reads it")
	ruleKeepsRows  = newRule("keeps-rows", "the matching row is there", "does not leave it out")
	ruleKeepsKeys  = newRule("keeps-partitions", "each value of %s keeps a row", "takes the first of each")
)
