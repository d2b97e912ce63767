package dbt

import (
	"slices"
	"strings"

	deferred "github.com/dbtprove/dbtprove/internal/lazy"
)

var quotedArgument = deferred.Regexp(`['"]([^'"]+)['"]`)

// NamedBy reports whether a text, such as a foreign key's target, is a ref() or source() of n, in any version.
func (n *Node) NamedBy(call string) bool {
	var arguments []string
	for _, argument := range quotedArgument().FindAllStringSubmatch(call, -1) {
		arguments = append(arguments, argument[1])
	}
	if n.Kind == Source {
		return strings.Contains(call, "source(") && slices.Equal(arguments, []string{n.SourceName, n.Name})
	}
	return strings.Contains(call, "ref(") && (slices.Equal(arguments, []string{n.Name}) || slices.Equal(arguments, []string{n.Package, n.Name}))
}
