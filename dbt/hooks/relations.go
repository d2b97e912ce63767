package hooks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dbt/internal/sqlscan"
)

// name is the last two parts of a relation's name, in lower case. Either may have holes.
type name struct{ schema, table string }

// relationIndex finds the nodes behind a name.
type relationIndex struct {
	byName  map[name][]*dbt.Node
	byTable map[string][]*dbt.Node
	readers map[string][]*dbt.Node
}

// named returns the nodes that a write to target may change. Writing to a view
// writes to what it selects from.
func (x *relationIndex) named(m *dbt.Manifest, target name) []*dbt.Node {
	written, known := x.byName[target]
	if !known {
		written = slices.Clip(x.search(m, target))
		x.byName[target] = written
	}
	return written
}

func (x *relationIndex) search(m *dbt.Manifest, target name) (written []*dbt.Node) {
	if x.byTable == nil {
		x.byName, x.byTable = map[name][]*dbt.Node{}, map[string][]*dbt.Node{}
		for _, n := range m.Nodes {
			if n.Kind == dbt.Source || n.RelationName != "" {
				alias := strings.ToLower(strings.Trim(n.Alias, "\"`"))
				table := alias[strings.LastIndexByte(alias, '.')+1:]
				x.byTable[table] = append(x.byTable[table], n)
			}
		}
	}
	if at := strings.LastIndex(target.table, sqlscan.Hole); at >= 0 { // which may hold any number of parts
		for _, n := range m.Nodes {
			if n.RelationName != "" && strings.HasSuffix(strings.ToLower(n.Alias), target.table[at+1:]) {
				written = append(written, n)
			}
		}
	}
	for _, n := range x.byTable[target.table] {
		// DuckDB also reads a.b as database and table.
		if target.schema == "" || strings.Contains(target.schema, sqlscan.Hole) || strings.Contains(n.Alias, ".") ||
			strings.HasSuffix(strings.ToLower(strings.Trim(n.Schema, "\"`")), target.schema) || strings.EqualFold(n.Database, target.schema) {
			written = append(written, n)
		}
	}
	if len(written) == 0 {
		return nil
	}
	seen := m.NewSet(written...)
	for i := 0; i < len(written); i++ {
		if n := written[i]; n.Ephemeral() || n.Config.Materialized == "view" {
			for _, parent := range n.Parents {
				if !seen.Has(parent) {
					seen.Add(parent)
					written = append(written, parent)
				}
			}
		}
	}
	return written
}

// readersOf returns the models whose SQL may spell out a table that is no node: those
// where its name follows a dot, a comma, FROM or JOIN.
func (x *relationIndex) readersOf(m *dbt.Manifest, target name) []*dbt.Node {
	if x.readers == nil {
		x.readers = map[string][]*dbt.Node{}
		for _, n := range m.Nodes {
			if n.Kind != dbt.Model {
				continue
			}
			all, _ := sqlscan.Scan(cmp.Or(n.CompiledCode, n.RawCode), m.Adapter.Lexing)
			tokens := sqlscan.Code(all)
			for i := 1; i < len(tokens); i++ {
				table := tokens[i].Text[strings.LastIndexByte(tokens[i].Text, '.')+1:]
				if readers := x.readers[table]; tokens[i-1].Is(".", ",", "from", "join") && (readers == nil || readers[len(readers)-1] != n) {
					x.readers[table] = append(readers, n)
				}
			}
		}
	}
	return x.readers[target.table]
}

func modelsOf(m *dbt.Manifest, pkg string) []*dbt.Node {
	return slices.DeleteFunc(slices.Clone(m.Nodes), func(n *dbt.Node) bool { return n.Kind != dbt.Model || n.Package != pkg })
}
