package properties

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const byteOrderMark = "\uFEFF"

// parse returns the top node of a YAML file, or nil if it has none.
func parse(text string) (*yaml.Node, error) {
	if !utf8.ValidString(text) {
		return nil, errors.New("it is not UTF-8")
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		return nil, nil
	}
	return document.Content[0], nil
}

// merge returns a file's text with the wanted tests in it, and what had to be left out.
func merge(f *file) (after string, problems []string) {
	if f.err != nil {
		return f.text, []string{f.err.Error()}
	}
	m := &merger{editor: newEditor(f.text, f.root)}
	root := f.root
	if root == nil {
		root = Mapping(append([]*yaml.Node{Text("version"), literal("2")}, f.wanted.Content...)...)
		m.insertLines(len(m.lines), 0, root)
	} else {
		m.mapping(root, f.wanted)
	}
	after = m.result()

	// The merger has also added the tests to the tree, which the new text must now spell.
	var meant, written any
	if err := errors.Join(root.Decode(&meant), yaml.Unmarshal([]byte(after), &written)); err != nil {
		return f.text, append(m.problems, "left as it is: "+err.Error())
	} else if !reflect.DeepEqual(meant, written) {
		return f.text, append(m.problems, "left as it is, since adding to its layout would change its meaning")
	}
	return after, m.problems
}

// merger adds what is wanted to a tree, and the same to its text.
type merger struct {
	*editor
	problems []string
}

// editable reports whether adding to a node changes that node alone.
func (m *merger) editable(node *yaml.Node, kind yaml.Kind) bool {
	switch {
	case node.Anchor != "", node.Kind == yaml.AliasNode:
		m.problems = append(m.problems, fmt.Sprintf("line %d is shared through an anchor; add its tests by hand", node.Line))
	case node.Kind != kind:
		m.problems = append(m.problems, fmt.Sprintf("line %d does not have the form that dbt expects", node.Line))
	default:
		return true
	}
	return false
}

func (m *merger) mapping(have, want *yaml.Node) {
	if !m.editable(have, yaml.MappingNode) {
		return
	}
	missing := Mapping()
	for pair := range slices.Chunk(want.Content, 2) {
		name, wanted := pair[0].Value, pair[1]
		if wanted.Kind != yaml.SequenceNode {
			continue // how an entry is named and quoted is its author's business
		}
		isTests := name == "tests" || name == "data_tests"
		key, value := lookup(have, name)
		if key == nil && isTests {
			key, value = lookup(have, "tests")
		}
		switch {
		case key == nil && get(have, "<<") != nil:
			m.problems = append(m.problems, fmt.Sprintf("line %d takes keys from an anchor; add its tests by hand", have.Line))
		case key == nil:
			put(missing, name, wanted)
		case value.Tag == "!!null":
			m.fill(have, key, value, wanted)
		case m.editable(value, yaml.SequenceNode):
			m.sequence(value, wanted, isTests)
		}
	}
	m.extend(have, missing)
}

func (m *merger) sequence(have, want *yaml.Node, isTests bool) {
	identity := func(item *yaml.Node) string { return strings.ToLower(nameOf(item)) }
	if isTests {
		identity = testIdentity
	}
	present := map[string]*yaml.Node{}
	for _, item := range slices.Backward(have.Content) {
		present[identity(item)] = item
	}
	missing := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range want.Content {
		if found := present[identity(item)]; found == nil {
			missing.Content = append(missing.Content, item)
		} else if !isTests {
			m.mapping(found, item)
		}
	}
	m.extend(have, missing)
}

// testIdentity is equal for tests of one kind on the same columns, however they are configured.
func testIdentity(test *yaml.Node) string {
	test = cmp.Or(test.Alias, test)
	name, body := test.Value, test
	if long := get(test, "test_name"); long != nil {
		name = long.Value
	} else if len(test.Content) >= 2 {
		name, body = test.Content[0].Value, test.Content[1]
	}
	var columns []string
	for _, arguments := range []*yaml.Node{body, get(body, "arguments")} {
		if column := get(arguments, "column_name"); column != nil {
			columns = append(columns, strings.ToLower(column.Value))
		}
		for _, column := range cmp.Or(get(arguments, "combination_of_columns"), &yaml.Node{}).Content {
			columns = append(columns, strings.ToLower(column.Value))
		}
	}
	slices.Sort(columns)
	return name + " " + strings.Join(columns, " ")
}
