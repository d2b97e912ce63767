package prover

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lists"
)

// story cuts a derivation down to what a colleague would say: the claim, the steps that make it
// true, and the way by which it reaches the tested model.
type story struct {
	project *Project
	proof   *Proof
	tested  *dbt.Node // nil if there is no single one
	claim   string    // empty if nothing states it
	topic   topic
	// columns counts those that the test names. nullsPass says that it lets them be null, and
	// constant that its SQL reads no table.
	columns             int
	nullsPass, constant bool
}

// makers lists the rules that make a fact of each topic, the most telling first. Others carry it along.
var makers = [...][]string{
	ofValues:  {"same-rows", "order", "case", "range", "computed-values", "column", "count", "coalesce", "filter", "premise", "series", "no-rows"},
	ofNulls:   {"coalesce", "case", "never-null", "column", "filter", "premise", "join", "count", "series", "no-rows"},
	ofKeys:    {"group-key", "row-number", "one-row", "series", "ordinal", "premise"},
	ofMatches: {"premise", "same-source", "keeps-partitions", "keeps-rows"},
}

// routine lists the rules that only keep a fact true. The last use of each stands for the others.
var routine = []string{
	"keeps-non-null", "strict", "injective", "separated-parts", "arithmetic", "sum", "sample", "linear", "branches", "incremental", "recursion",
}

const (
	mostSteps   = 12
	longestPath = 6 // in models
)

func (p *Prover) newStory(c *claim, proof *Proof) story {
	s := story{project: p.project, proof: proof}
	switch {
	case c.inside:
		s.tested = c.node
	case c.node != nil:
		s.tested = p.project.Manifest.Subject(c.node)
	case len(c.parents) == 1:
		s.tested = c.parents[0]
	}
	if !c.inside && c.node != nil && c.node.TestMetadata != nil && s.tested != nil {
		s.claim, s.topic = p.project.state(c.node, s.tested)
		s.columns, s.constant = len(c.node.NamedColumns()), len(c.statement.Reads) == 0
		if s.nullsPass = s.topic == ofListed; s.nullsPass {
			s.topic = ofValues
		}
		return s
	}
	if c.node != nil && !c.inside {
		s.claim = "no row can fail the test"
	}
	// The derivation tells the rest: it ends in the claim, unless that took several facts.
	for _, step := range proof.Derivation {
		if step.Rule == "same-source" && len(c.parents) > 1 {
			s.topic = ofMatches
			return s
		} else if step.key {
			s.topic = ofKeys
		}
	}
	if n := len(proof.Derivation); n > 0 {
		if last := proof.Derivation[n-1]; last.Rule != "contradiction" {
			if s.claim = cmp.Or(s.claim, last.Conclusion); last.notNull {
				s.topic = ofNulls
			}
		}
	}
	return s
}

func (s story) tell() (summary string, steps []Step) {
	needed := s.needed()
	if len(needed) == 0 || s.constant {
		because := "no row can meet the conditions that would break it, whatever the data"
		if n := len(s.proof.Derivation); s.constant {
			because = "dbt settled it while compiling the test: the compiled SQL reads no table, and returns no rows"
		} else if n > 0 && s.proof.Derivation[n-1].Because != "" {
			last := s.proof.Derivation[n-1]
			return cmp.Or(s.claim, last.Conclusion) + " because " + last.Because, []Step{last}
		}
		step := Step{Rule: "contradiction", Conclusion: cmp.Or(s.claim, "it holds"), Because: because}
		if n := len(s.proof.Derivation); n > 0 {
			step.Model, step.Location = s.proof.Derivation[n-1].Model, s.proof.Derivation[n-1].Location
		}
		return step.Conclusion + " because " + because, []Step{step}
	}
	if only := &needed[0]; len(needed) == 1 && only.is("branches") { // its branches took no inference
		only.Because = strings.Replace(only.Because, "this holds in each branch", "each branch sets a value that passes", 1)
		only.quoting = only.Because
	}
	causes := s.causes(needed)
	summary = s.summarize(causes)
	if i := s.widerGroup(needed); i >= 0 {
		summary = s.summarizeGroup(needed[i], needed)
		needed[i].Because += ", and the tested key decides the others"
		if causes[0].Rule == "group-key" {
			causes[0] = needed[i]
		}
	}
	for most := 3; ; most-- {
		if steps = fold(needed, causes[0], most); len(steps) < mostSteps || most == 1 {
			break
		}
	}
	// The way of one cause would mislead where the tested model itself puts several together.
	if last, ok := s.passage(causes[0]); ok && !strings.EqualFold(steps[len(steps)-1].Conclusion, last.Conclusion) {
		steps = append(steps, last)
	}
	// A report holds very many of these, so each keeps only what is shown.
	return summary, lists.Map(steps, func(step Step) Step {
		return Step{Rule: step.Rule, Conclusion: step.Conclusion, Because: step.Because, Model: step.Model, Location: step.Location}
	})
}

// widerGroup finds the step that groups by more columns than the tested key has, or returns -1.
func (s story) widerGroup(steps []Step) int {
	for i, step := range slices.Backward(steps) {
		if s.topic != ofKeys || s.columns == 0 || step.Rule == "to-one-join" { // what precedes it may be of the joined table
			break
		} else if step.Rule == "group-key" && strings.Count(quotation.ReplaceAllString(step.Conclusion, ""), ", ") >= s.columns {
			return i
		}
	}
	return -1
}

var quotation = regexp.MustCompile("`[^`]*`")

func (s story) summarizeGroup(group Step, steps []Step) string {
	summary := s.claim + " because " + s.cite(group) + ", and the tested key decides the others"
	if i := slices.IndexFunc(steps, func(step Step) bool { return step.key && step != group || step.Rule == "partition-value" }); i >= 0 && steps[i].key {
		summary += ": " + s.cite(steps[i])
	} else if i >= 0 {
		summary += ": " + steps[i].Conclusion
	}
	return summary
}

// idle returns a test for the steps that only the mechanics of the test ask for.
func (s story) idle() func(Step) bool {
	all := s.proof.Derivation
	uses := func(rule string) bool {
		return slices.ContainsFunc(all, func(step Step) bool { return step.Rule == rule })
	}
	switch {
	case s.topic == ofMatches && uses("same-source") && !uses("keeps-rows"):
		// A test finds a missing parent by its null key. The test that vouches for the match says all, and
		// without one the rest only shows the parent's key to have a value.
		vouched := slices.ContainsFunc(all, func(step Step) bool { return step.Rule == "premise" && !step.key && !step.notNull })
		return func(step Step) bool {
			return step.notNull || step.is("outer-join") || vouched && step.is("same-source") && step.about == "" ||
				!vouched && step.is("filter", "recursion", "series", "incremental")
		}
	case s.topic == ofKeys:
		// That a join repeats no row says what its conditions were needed for.
		toOne := uses("to-one-join")
		return func(step Step) bool {
			return step.notNull && !step.is("premise") || step.is("strict", "outer-join") || toOne && step.is("join")
		}
	}
	return func(Step) bool { return false }
}

func (step Step) is(rules ...string) bool { return slices.Contains(rules, step.Rule) }

// ignoresNulls reports whether nulls have no bearing: they pass the test, and nothing turns them into values.
func (s story) ignoresNulls() bool {
	bounds := func(step Step) bool { return !step.notNull && !step.aside }
	return s.nullsPass && !slices.ContainsFunc(s.proof.Derivation, func(step Step) bool { return bounds(step) && step.is("coalesce", "case", "count") })
}

// needed leaves out the steps that hand a fact on, and those that are idle.
func (s story) needed() []Step {
	all, isIdle, ignoresNulls := s.proof.Derivation, s.idle(), s.ignoresNulls()
	type sentence struct{ conclusion, because, model string }
	said, steps := make(map[sentence]bool, len(all)), make([]Step, 0, len(all)+1)
	for _, step := range all {
		isRoutine := slices.Contains(routine, step.Rule)
		key := sentence{step.Conclusion, step.Because, step.Model}
		if step.carries || step.Rule == "contradiction" || said[key] || isIdle(step) || step.aside && (isRoutine || step.Rule == "coalesce" || step.Rule == "case") ||
			step.notNull && s.topic != ofNulls && isRoutine || ignoresNulls && (step.notNull || step.is("outer-join")) {
			continue
		}
		said[key], steps = true, append(steps, step)
	}
	return steps
}

// causes lists the steps that make the claim true, the one that decides it first.
func (s story) causes(steps []Step) (causes []Step) {
	for _, rule := range makers[s.topic] {
		for _, step := range steps {
			if step.Rule == rule && s.speaksToTopic(step) {
				causes = append(causes, step)
			}
		}
	}
	find := func(rule string) int {
		first := slices.IndexFunc(steps, func(step Step) bool { return step.Rule == rule })
		return max(first, slices.IndexFunc(steps, func(step Step) bool { return step.Rule == rule && !step.later }))
	}
	if len(causes) == 0 {
		return []Step{steps[max(slices.IndexFunc(steps, func(step Step) bool { return !slices.Contains(routine, step.Rule) }), 0)]}
	}
	// What only later runs do is half of the story.
	if slices.ContainsFunc(causes, func(step Step) bool { return !step.later }) {
		causes = slices.DeleteFunc(causes, func(step Step) bool { return step.later })
	}
	var partner int
	switch s.topic {
	case ofKeys: // the later keys are those of joined tables
		first := steps[slices.IndexFunc(steps, func(step Step) bool { return slices.Contains(causes, step) })]
		if causes, partner = []Step{first}, find("to-one-join"); first.Rule == "row-number" && find("filter") >= 0 {
			partner = find("filter")
		} else if partner < 0 {
			partner = max(find("disjoint-branches"), find("unique-key"), find("new-keys"))
		}
	case ofNulls:
		partner = cmp.Or(find("outer-join")+1, find("same-source")+1) - 1
		if first := causes[0]; partner < 0 && len(causes) == 1 && (first.Rule == "filter" || first.Rule == "join" || first.Rule == "premise") {
			partner = lastComputation(steps) // the cause is of its input
		}
	case ofValues:
		partner = find("sum")
	default:
		partner = find("same-source")
	}
	if partner >= 0 && causes[0] != steps[partner] {
		causes = slices.Insert(slices.DeleteFunc(causes, func(step Step) bool { return step == steps[partner] }), 1, steps[partner])
	}
	return causes
}

func lastComputation(steps []Step) int {
	for i, step := range slices.Backward(steps) {
		if step.Rule == "keeps-non-null" {
			return i
		}
	}
	return -1
}

func (s story) speaksToTopic(step Step) bool {
	switch {
	case s.topic == ofKeys:
		return step.key || step.Rule != "premise"
	case s.topic == ofMatches:
		return !step.key && !step.notNull
	case step.Rule == "filter" || step.Rule == "join" || step.Rule == "no-rows" || step.Rule == "series":
		return true
	case s.topic == ofNulls:
		return step.notNull
	}
	return !step.notNull && !step.key && !strings.HasSuffix(step.Conclusion, "its CASE")
}

func (s story) summarize(causes []Step) string {
	first := causes[0]
	summary := cmp.Or(s.claim, first.Conclusion) + " because " + s.cite(first)
	if first.Conclusion == s.claim && first.Rule == "premise" {
		return s.claim + " because " + first.Because
	}
	// What one line does several times, as a macro does, is one cause.
	others := slices.DeleteFunc(slices.Clone(causes[1:]), func(step Step) bool {
		return step.Rule != "premise" && step.Rule == first.Rule && step.Model == first.Model && step.Location.Line == first.Location.Line
	})
	if len(others) > 0 {
		summary += ", and " + s.cite(others[0])
	}
	if len(others) > 1 {
		summary += fmt.Sprintf(" (and %d more, in the steps)", len(others)-1)
	}
	return summary
}

// cite gives the reason of a step for a reader who is looking at the tested model.
func (s story) cite(step Step) string {
	text, line := step.quoting, "line "+strconv.Itoa(step.Location.Line)
	if rest, ok := strings.CutPrefix(text, line); ok && (s.tested == nil || step.Location.Node != s.tested.ID) {
		text = line + " of " + step.Model + rest
	}
	switch {
	case step.Rule == "same-source" && step.about == "":
		text = step.Conclusion + ", where the test looks for it"
	case step.Rule == "series" && s.topic == ofValues:
		text += " with no other values"
	case step.Rule == "series" && s.topic == ofKeys:
		text += ", which has no repeats"
	case s.topic != ofNulls:
	case (step.Rule == "filter" || step.Rule == "join") && !strings.Contains(strings.ToLower(text), "null"):
		text += ", which rules out nulls"
	case step.Rule == "series":
		text += ", which has no nulls"
	case step.Rule == "same-source":
		text += ", so the join finds a match"
	}
	return text
}

// fold keeps at most so many uses of each rule, and counts the others in the last that it keeps.
func fold(steps []Step, decisive Step, most int) []Step {
	if len(steps) == 1 {
		return steps
	}
	total, seen, shown := map[string]int{}, map[string]int{}, map[string]int{}
	for _, step := range steps {
		total[step.Rule]++
	}
	lastOf, kept := map[string]int{}, make([]Step, 0, len(steps)+1)
	for _, step := range steps {
		rule := step.Rule
		seen[rule]++
		wanted := shown[rule] < most || rule == "premise" && shown[rule] < 2*most
		if slices.Contains(routine, rule) {
			wanted = seen[rule] == total[rule]
		} else if shown[rule] > 0 && (rule == "coalesce" || rule == "case") {
			before := kept[lastOf[rule]]
			wanted = wanted && (before.Model != step.Model || before.Location.Line != step.Location.Line)
		}
		if wanted || step == decisive {
			lastOf[rule], kept = len(kept), append(kept, step)
			shown[rule]++
		}
	}
	for rule, i := range lastOf {
		if more := total[rule] - shown[rule]; more > 0 && !slices.Contains(routine, rule) {
			kept[i].Because += fmt.Sprintf(" (and %d more like it)", more)
		}
	}
	return kept
}

// passage is the one step that stands for all that hand the fact on, from where it is made to the tested model.
func (s story) passage(cause Step) (Step, bool) {
	if s.tested == nil || s.claim == "" || s.topic == ofMatches && cause.Rule != "premise" || cause.about == s.tested.ID {
		return Step{}, false
	}
	path := s.path(cause.about)
	if len(path) > longestPath {
		path = slices.Replace(path, 2, len(path)-2, fmt.Sprintf("%d more models", len(path)-4))
	} else if len(path) == 0 {
		return Step{}, false
	}
	label := s.project.Label(s.tested)
	step := Step{Rule: "column", Conclusion: s.claim, Because: "this carries through " + strings.Join(path, " → "), Model: label.Name, Location: label.File}
	if s.topic == ofKeys {
		step.Rule = "key"
	}
	for _, last := range s.proof.Derivation {
		if last.Location.Node == s.tested.ID && last.Rule != "premise" {
			if step.Location = last.Location; last.carries && s.topic == ofValues && !last.notNull && !last.aside {
				step.Conclusion = last.Conclusion
			}
		}
	}
	return step, true
}

// path names the nodes from one to the tested model, by the shortest way through the proof's models.
func (s story) path(from string) (names []string) {
	relied := make(map[string]bool, len(s.proof.Models))
	for _, id := range s.proof.Models {
		relied[id] = true
	}
	child := map[*dbt.Node]*dbt.Node{s.tested: nil}
	for queue := []*dbt.Node{s.tested}; len(queue) > 0; queue = queue[1:] {
		if queue[0].ID == from {
			for n := queue[0]; n != nil; n = child[n] {
				names = append(names, s.project.Label(n).Name)
			}
			return names
		}
		for _, parent := range queue[0].Parents {
			if _, seen := child[parent]; !seen && (relied[parent.ID] || parent.ID == from) {
				child[parent], queue = queue[0], append(queue, parent)
			}
		}
	}
	return nil
}
