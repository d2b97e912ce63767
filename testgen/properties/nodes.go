package properties

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/dbtprove/dbtprove/testgen/internal/pattern"
)

var (
	word = pattern.New(`^[a-z_][\w.]*$`)
	// dbt reads YAML 1.1, in which these are not text.
	keyword = pattern.New(`^(?:y|n|yes|no|on|off|true|false|null)$`)
)

// Text returns a scalar that dbt reads as that text.
func Text(s string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: s}
	if !word.MatchString(s) || keyword.MatchString(s) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// literal returns a number or a boolean.
func literal(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: s} }

// Mapping returns a mapping of keys and values.
func Mapping(content ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: content}
}

func put(mapping *yaml.Node, key string, value *yaml.Node) {
	mapping.Content = append(mapping.Content, Text(key), value)
}

// lookup returns a mapping's key and its value, or nils.
func lookup(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	if mapping != nil && mapping.Kind == yaml.MappingNode {
		for i := 0; i+1 < len(mapping.Content); i += 2 {
			if mapping.Content[i].Value == name {
				return mapping.Content[i], mapping.Content[i+1]
			}
		}
	}
	return nil, nil
}

func get(mapping *yaml.Node, name string) *yaml.Node {
	_, value := lookup(mapping, name)
	return value
}

// entry returns the item of a list that has that name, or for a version, that v. Case is ignored.
func entry(list *yaml.Node, name string) *yaml.Node {
	if list != nil && list.Kind == yaml.SequenceNode {
		for _, item := range list.Content {
			if strings.EqualFold(nameOf(item), name) {
				return item
			}
		}
	}
	return nil
}

func nameOf(item *yaml.Node) string {
	item = cmp.Or(item.Alias, item)
	if name := cmp.Or(get(item, "name"), get(item, "v")); name != nil {
		return cmp.Or(name.Alias, name).Value
	}
	return ""
}

// list returns the list under a key, which it adds if need be.
func list(mapping *yaml.Node, key string) *yaml.Node {
	if get(mapping, key) == nil {
		put(mapping, key, &yaml.Node{Kind: yaml.SequenceNode})
	}
	return get(mapping, key)
}
