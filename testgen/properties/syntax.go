// Package properties writes suggestions into a dbt project's YAML. It only ever inserts text, so
// comments, order, quoting and layout stay as they were.
package properties

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/dbtprove/dbtprove/dbt"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/testgen/internal/sqltext"
)

// Syntax is how a project declares tests.
type Syntax struct {
	// Key is "data_tests" or, before dbt 1.8, "tests".
	Key string
	// Nested says that a test's arguments go under "arguments".
	Nested  bool
	Dialect string
}

// SyntaxOf returns the syntax of a project's dbt or, if that is not known, of the newest.
func SyntaxOf(project *pb.Project) Syntax {
	written := dbt.Metadata{DBTVersion: cmp.Or(project.GetDbtVersion(), "2")}
	syntax := Syntax{Key: "data_tests", Nested: written.AtLeast(1, 10, 8), Dialect: project.GetDialect()}
	if !written.AtLeast(1, 8, 0) {
		syntax.Key = "tests"
	}
	return syntax
}

// Test returns a suggestion as an item of a list of tests. to is the target of a
// relationship, and settings are further keys and values, such as a name.
func (s Syntax) Test(test *pb.Suggestion, table, to *pb.Table, settings ...*yaml.Node) *yaml.Node {
	arguments := Mapping()
	switch test.GetTest() {
	case "relationships":
		put(arguments, "to", &yaml.Node{Kind: yaml.ScalarNode, Value: ref(to)})
		put(arguments, "field", Text(s.Identifier(to, test.GetField())))
	case "accepted_values":
		values := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, value := range test.GetValues() {
			item := literal(strings.ToLower(value))
			if !test.GetUnquoted() {
				// dbt puts each value between quotes as it is.
				item = &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: sqltext.Escape(value, s.Dialect)}
			}
			values.Content = append(values.Content, item)
		}
		put(arguments, "values", values)
		if test.GetUnquoted() {
			put(arguments, "quote", literal("false"))
		}
	case "accepted_range":
		if test.GetMinValue() != "" {
			put(arguments, "min_value", literal(test.GetMinValue()))
		}
		if test.GetMaxValue() != "" {
			put(arguments, "max_value", literal(test.GetMaxValue()))
		}
		if test.GetExclusive() {
			put(arguments, "inclusive", literal("false"))
		}
	case "unique_combination_of_columns":
		columns := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, name := range test.GetColumns() {
			columns.Content = append(columns.Content, Text(s.Identifier(table, name)))
		}
		put(arguments, "combination_of_columns", columns)
	}

	body := Mapping(settings...)
	if s.Nested && len(arguments.Content) > 0 {
		put(body, "arguments", arguments)
	} else {
		body.Content = append(body.Content, arguments.Content...)
	}
	name := Text(strings.TrimPrefix(test.GetPackage()+"."+test.GetTest(), "."))
	name.LineComment = comment(test)
	if len(body.Content) == 0 {
		return name
	}
	return Mapping(name, body)
}

// Identifier returns a table's column as SQL must spell it.
func (s Syntax) Identifier(table *pb.Table, column string) string {
	if quoted(table, column) {
		return sqltext.Quote(column, s.Dialect)
	}
	return column
}

func quoted(table *pb.Table, column string) bool {
	return slices.ContainsFunc(table.GetColumns(), func(c *pb.TableColumn) bool { return c.GetName() == column && c.GetQuote() })
}

// comment cites a test's first evidence on one short line.
func comment(test *pb.Suggestion) string {
	if len(test.GetEvidence()) == 0 {
		return ""
	}
	const longest = 70
	first := test.GetEvidence()[0]
	text := []rune(first.GetText())
	if len(text) > longest {
		text = append(text[:longest-1], '…')
	}
	cited := `# "` + string(text) + `"`
	if first.GetLine() > 0 {
		cited += " (" + path.Base(first.GetSource()) + ")"
	} else if test.GetBasis() != pb.Basis_BASIS_STATED {
		cited += " (" + first.GetAbout() + ")"
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) && r <= 0xFFFD {
			return r
		}
		return ' '
	}, cited)
}

// ref returns the call by which a project names a table.
func ref(table *pb.Table) string {
	switch {
	case table.GetSourceName() != "":
		return fmt.Sprintf("source('%s', '%s')", table.GetSourceName(), table.GetName())
	case table.GetVersion() != "":
		return fmt.Sprintf("ref('%s', v='%s')", table.GetName(), table.GetVersion())
	}
	return fmt.Sprintf("ref('%s')", table.GetName())
}
