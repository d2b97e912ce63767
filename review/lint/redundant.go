package lint

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/internal/parallel"
	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/prover/flow"
	"github.com/dbtprove/dbtprove/review/finding"
)

// Duplicates finds the tests that say the same as others.
func (l Linter) Duplicates(ctx context.Context, all []*dbt.Node) []finding.Finding {
	tests := l.understood(all)
	keys := make([]string, len(tests))
	parallel.Each(ctx, "Reading tests", len(tests), func(i int) { keys[i] = l.topic(tests[i]) })
	topics := groups(tests, keys)
	duplicates := make([][]finding.Finding, len(topics))
	parallel.Each(ctx, "Comparing tests", len(topics), func(i int) { duplicates[i] = l.duplicates(topics[i]) })
	return slices.Concat(duplicates...)
}

func (l Linter) understood(tests []*dbt.Node) []*dbt.Node {
	return slices.DeleteFunc(slices.Clone(tests), func(test *dbt.Node) bool {
		s := l.Binder().Test(test)
		return s.Query == nil || len(s.Missing) > 0
	})
}

// groups lists the sets of two or more items that have one key, in the order of their first items.
func groups[T any](items []T, keys []string) [][]T {
	var all [][]T
	places := map[string]int{}
	for i, item := range items {
		place, known := places[keys[i]]
		if !known {
			place, places[keys[i]], all = len(all), len(all), append(all, nil)
		}
		all[place] = append(all[place], item)
	}
	return slices.DeleteFunc(all, func(group []T) bool { return len(group) < 2 })
}

// topic is equal for tests that may say the same: they judge the same columns, by the same
// thresholds, and both or neither count groups.
func (l Linter) topic(test *dbt.Node) string {
	s, c := l.Binder().Test(test), &test.Config
	var columns []string
	demand := flow.Demand{
		Graph: flow.New(s.Query), Expr: func(*plan.Expr) {},
		Column: func(relation, column string) { columns = append(columns, relation+"."+column) },
	}
	demand.Rows()
	slices.Sort(columns)
	return fmt.Sprint(s.Reads, slices.Compact(columns), len(repeatedKey(s.Query)), strings.ToLower(c.Severity), c.FailCalc, c.WarnIf, c.ErrorIf)
}

func (l Linter) duplicates(tests []*dbt.Node) (findings []finding.Finding) {
	const mostCompared = 16 // so that hundreds of tests on one column take no quadratic time
	var distinct []*dbt.Node
	for _, test := range tests {
		s := l.Binder().Test(test)
		i := slices.IndexFunc(distinct, func(earlier *dbt.Node) bool {
			other := l.Binder().Test(earlier)
			return slices.Equal(strings.Fields(s.SQL), strings.Fields(other.SQL)) ||
				countsRows(test) && safely(func() bool { return equivalent(s.Query, other.Query, s.Reads) })
		})
		if i >= 0 {
			findings = append(findings, finding.Finding{
				Code: finding.TestDuplicate, Severity: finding.Note, Location: l.Project().Label(test).File, Subject: test.ID, Related: []string{distinct[i].ID},
				Message: test.Name + " says the same as " + distinct[i].Name + "; one of them is enough",
			})
		} else if len(distinct) < mostCompared {
			distinct = append(distinct, test)
		}
	}
	return findings
}

// safely is false if the check panics.
func safely(check func() bool) (holds bool) {
	defer func() { holds = recover() == nil && holds }()
	return check()
}

// Singular is the text of a singular test.
type Singular struct {
	*dbt.Node
	location prover.Location
	text     template
}

// Singulars reads the singular ones among some tests.
func (l Linter) Singulars(tests []*dbt.Node) (all []Singular) {
	for _, test := range l.understood(tests) {
		if test.TestMetadata == nil {
			columns := scannedColumns(l.Binder().Test(test).Query)
			text := newTemplate(test.RawCode, func(word string) bool { return columns[l.Binder().Fold(word)] })
			all = append(all, Singular{test, l.Project().Label(test).File, text})
		}
	}
	return all
}

// CouldBeGeneric finds the tests that differ only in their models, columns or constants.
func CouldBeGeneric(all []Singular) (findings []finding.Finding) {
	slices.SortFunc(all, func(a, b Singular) int { return strings.Compare(a.ID, b.ID) })
	shapes := lists.Map(all, func(s Singular) string { return s.text.Shape })
	for _, group := range groups(all, shapes) {
		templates, names, ids := make([]template, len(group)), make([]string, len(group)), make([]string, len(group))
		for i, s := range group {
			templates[i], names[i], ids[i] = s.text, s.Name, s.ID
		}
		if macro, ok := genericTest(sharedWords(names), templates); ok {
			findings = append(findings, finding.Finding{
				Code: finding.TestCouldBeGeneric, Severity: finding.Note, Location: group[0].location, Subject: ids[0], Related: ids[1:],
				Message: fmt.Sprintf("%s and %d %s differ only in model, column or constants. This generic test would replace them:\n%s",
					names[0], len(names)-1, english.PluralWord(len(names)-1, "other test", ""), macro),
			})
		}
	}
	return findings
}

func scannedColumns(q *plan.Query) map[string]bool {
	columns := map[string]bool{}
	demand := flow.Demand{Graph: flow.New(q), Expr: func(*plan.Expr) {}, Column: func(_, column string) { columns[column] = true }}
	demand.Rows()
	demand.Everything()
	return columns
}

// sharedWords names a generic test after what the names of the singular ones have in common.
func sharedWords(names []string) string {
	words := strings.Split(names[0], "_")
	for _, name := range names[1:] {
		others := strings.Split(name, "_")
		words = slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(others, word) })
	}
	if name := strings.TrimPrefix(strings.Join(words, "_"), "test_"); !isVague(name) {
		return name
	}
	return "name_me"
}
