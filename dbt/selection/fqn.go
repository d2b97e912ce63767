package selection

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
)

// byFQN matches a node's name, or a dotted prefix of its fully qualified name with
// or without the package. A glob covers the whole dotted name.
func byFQN(value string, metadata *dbt.Metadata) predicate {
	parts := strings.Split(value, ".")
	last, versionedName := parts[len(parts)-1], strings.Join(parts[max(len(parts)-2, 0):], "_")
	wild, matches := isGlob(value), glob(value)
	globsName := wild && len(parts) == 1 && bareGlobsMatchNames(metadata)

	matchesDotted := func(fqn []string) bool {
		dotted := strings.Join(fqn, ".")
		if wild {
			return strings.Count(dotted, ".") >= len(parts)-1 && matches(dotted)
		}
		return dotted == value || strings.HasPrefix(dotted, value) && dotted[len(value)] == '.'
	}
	return func(n *dbt.Node) bool {
		if n.Kind == dbt.Source || len(n.FQN) < 2 {
			return false
		}
		name := n.FQN[len(n.FQN)-1]
		if versioned(n) {
			version := name
			if name = n.FQN[len(n.FQN)-2]; name+"_"+version == versionedName {
				return true
			}
		}
		if name == value || globsName && matches(name) {
			return true
		}
		if !wild && !slices.ContainsFunc(n.FQN, func(part string) bool { return strings.Contains(part, last) }) {
			return false // spares joining the parts
		}
		return matchesDotted(n.FQN) || matchesDotted(n.FQN[1:])
	}
}

// bareGlobsMatchNames reports whether a glob without a dot, such as stg_*, is also
// tried on the node's own name.
func bareGlobsMatchNames(m *dbt.Metadata) bool {
	return m.AtLeast(1, 12, 6) || m.AtLeast(1, 11, 16) && !m.AtLeast(1, 12, 0)
}

// nameIndex narrows the search for a plain name, so that thousands of them stay cheap.
type nameIndex struct {
	scans  int
	byPart map[string][]*dbt.Node
}

// scansPerIndex is about how many scans of the nodes building the index costs.
const scansPerIndex = 8

func (x *nameIndex) candidates(m *dbt.Manifest, value string) []*dbt.Node {
	if x.scans++; x.scans <= scansPerIndex || isGlob(value) {
		return m.Nodes
	}
	if x.byPart == nil {
		x.byPart = make(map[string][]*dbt.Node, len(m.Nodes))
		for _, n := range m.Nodes {
			if versioned(n) { // these have other spellings, so they are always tried
				x.byPart["."] = append(x.byPart["."], n)
				continue
			}
			for _, folder := range n.FQN {
				for part := range strings.SplitSeq(folder, ".") {
					x.byPart[part] = append(x.byPart[part], n)
				}
			}
		}
	}
	return slices.Concat(x.byPart[value[strings.LastIndexByte(value, '.')+1:]], x.byPart["."])
}
