package testgen

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/testgen/evidence"
	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
)

// listTables finds each table's columns. The SQL knows best which there are, then the catalog;
// the YAML knows best how the project spells them.
func (s *suggester) listTables(ctx context.Context) error {
	var all []*evidence.Table
	for _, node := range s.Manifest.Nodes {
		if !slices.Contains([]dbt.Kind{dbt.Model, dbt.Source, dbt.Seed, dbt.Snapshot}, node.Kind) {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		t := &table{Table: &evidence.Table{Node: node}, columns: map[*evidence.Column]*column{}, tests: testsOf(node)}
		var stored []string
		columns, complete := s.Columns(node)
		for _, c := range columns {
			stored = append(stored, c.Name)
		}
		catalog := s.Catalog.Columns(node.ID)
		if !complete {
			for _, c := range catalog {
				stored = append(stored, c.Name)
			}
		}
		t.Complete = complete || len(catalog) > 0
		for _, name := range stored {
			c := t.Add(name)
			c.Name, c.Quote = spell(name, s.Manifest.Metadata.Adapter)
		}
		for _, declared := range node.Columns() {
			if t.Complete && t.Column(declared.Name) == nil {
				continue
			}
			c := t.Add(declared.Name)
			c.Name, c.Type, c.Quote = declared.Name, declared.DataType, declared.Quote
		}
		for _, stored := range catalog {
			if c := t.Column(stored.Name); c != nil {
				c.Type = stored.Type
			}
		}
		all = append(all, t.Table)
		s.tables = append(s.tables, t)
		s.byID[node.ID] = t
	}
	s.index = evidence.NewTables(all)
	return nil
}

var (
	plainName = pattern.New(`^[a-z_][a-z0-9_$]*$`)
	// safeName is what stays a name between quotes, in SQL and in Jinja.
	safeName = pattern.New("^[^\"'`\\\\{}()\\[\\];\\pC]+$")
	reserved = strings.Fields("all and any array as asc between both by case cast check collate column constraint create cross " +
		"current_date current_time current_timestamp current_user default desc distinct else end except false fetch for foreign from full " +
		"grant group having in inner intersect into is join leading left like limit natural not null offset on or order outer " +
		"primary references right select table then to trailing true union unique user using when where window with")
)

// spell returns a stored name as a project would write it, and whether it needs quotes.
func spell(stored, adapter string) (name string, quote bool) {
	lower := strings.ToLower(stored)
	switch {
	case !plainName().MatchString(stored), slices.Contains(reserved, lower),
		adapter == "postgres" && stored != lower,
		adapter == "snowflake" && stored != lower && stored != strings.ToUpper(stored):
		return stored, true
	case stored == strings.ToUpper(stored):
		return lower, false
	}
	return stored, false
}

// presentTests holds the arguments of the generic tests that a table has, by signature.
type presentTests map[string]presentTest

type presentTest struct {
	*dbt.Node
	columns []string
}

// equivalents maps the names of generic tests to the kind that would repeat them.
var equivalents = map[string]Kind{
	"not_null": NotNull, "expect_column_values_to_not_be_null": NotNull,
	"unique": Unique, "expect_column_values_to_be_unique": Unique, "unique_key": Unique,
	"relationships": Relationships, "relationships_where": Relationships, "foreign_key": Relationships,
	"accepted_values": AcceptedValues, "expect_column_values_to_be_in_set": AcceptedValues,
	"accepted_range": AcceptedRange, "expect_column_values_to_be_between": AcceptedRange,
	"unique_combination_of_columns": UniqueCombination, "expect_compound_columns_to_be_unique": UniqueCombination,
}

func signature(kind Kind, columns ...string) string {
	folded := make([]string, len(columns))
	for i, name := range columns {
		folded[i] = strings.ToLower(strings.Trim(name, "\"`"))
	}
	slices.Sort(folded)
	return string(kind) + " " + strings.Join(folded, " ")
}

func testsOf(node *dbt.Node) presentTests {
	tests := presentTests{}
	for _, test := range node.Children {
		if test.TestMetadata == nil || equivalents[test.TestMetadata.Name] == "" {
			continue
		}
		arguments := test.TestMetadata.Arguments()
		// A source's tests are attached to nothing, but their model argument names it.
		model, _ := arguments["model"].(string)
		if test.AttachedNode != node.ID && (test.AttachedNode != "" || !strings.Contains(model, "'"+node.Name+"')")) {
			continue
		}
		columns := append(texts(arguments["combination_of_columns"]), texts(arguments["column_list"])...)
		if name, _ := arguments["column_name"].(string); len(columns) == 0 {
			columns = []string{cmp.Or(name, test.ColumnName)}
		}
		kind := equivalents[test.TestMetadata.Name]
		if kind == UniqueCombination && len(columns) == 1 {
			kind = Unique
		}
		tests[signature(kind, columns...)] = presentTest{test, columns}
	}
	return tests
}

func (tests presentTests) has(kind Kind, columns ...string) bool {
	return tests[signature(kind, columns...)].Node != nil
}

// combinationWith returns the name of a test that takes the column as one part of a key.
func (tests presentTests) combinationWith(c *column) string {
	for _, key := range slices.Sorted(maps.Keys(tests)) {
		if test := tests[key]; len(test.columns) > 1 && slices.ContainsFunc(test.columns, func(name string) bool { return strings.EqualFold(name, c.Name) }) {
			return test.Name
		}
	}
	return ""
}

// texts returns the items of a decoded JSON list, as text.
func texts(list any) []string {
	items, _ := list.([]any)
	var all []string
	for _, item := range items {
		all = append(all, fmt.Sprint(item))
	}
	return all
}
