// Package warehouse asks a warehouse what it holds now: it writes the queries that the dbt module
// sends, and reads their rows. A relation of which it is unsure is left out.
package warehouse

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
)

// Description is what the warehouse reports of one relation.
type Description struct {
	// Table is set for a plain table, which raises no error when it is read. A view may.
	Table   bool
	Columns []dbt.CatalogColumn
	// What the engine holds of every committed row. Columns go by their stored names.
	NotNull []string
	Keys    [][]string
	Checks  []string
}

// Lookup is one query about some relations.
type Lookup struct {
	// One of these is set, as in a Probe.
	SQL       string
	Resources []string
	// Read turns the rows of the answer into descriptions. Rows of another form give none.
	Read func(rows [][]string) map[*dbt.Node]*Description
}

// Enforces reports whether the descriptions of an adapter's warehouse can hold constraints.
func Enforces(adapter string) bool { return engines[adapter].enforces }

// Cascades reports whether an adapter's dbt drops the views on a relation that it replaces.
func Cascades(adapter string) bool { return engines[adapter].cascades }

// NamesByPosition reports whether a view keeps the names of its columns, but expands `*` at each read.
func NamesByPosition(adapter string) bool { return engines[adapter].namesByPosition }

// Describe returns the queries that describe the nodes' relations: one for each database.
func Describe(adapter string, nodes []*dbt.Node) (lookups []*Lookup) {
	e := engines[adapter]
	if e.describe == "" && e.lookUp == nil {
		return nil
	}
	for _, db := range e.databases(nodes) {
		if e.lookUp != nil {
			lookups = append(lookups, e.lookUp(db))
		} else {
			lookups = append(lookups, &Lookup{SQL: db.fill(e.describe), Read: db.readFacts})
		}
	}
	return lookups
}

// fact is one row of an engine's describe query.
type fact struct {
	at         place
	kind       string // "table", "column", "not null", "key" or "check"
	position   int
	name, text string // of a column: its name and type. Of a key: one of its columns, and its id
}

func (db *database) readFacts(rows [][]string) map[*dbt.Node]*Description {
	var facts []fact
	for _, row := range rows {
		if len(row) != 6 {
			return nil
		}
		position, err := strconv.Atoi(row[3])
		if err != nil {
			return nil
		}
		facts = append(facts, fact{place{row[0], row[1]}, row[2], position, row[4], row[5]})
	}
	slices.SortFunc(facts, func(a, b fact) int {
		return cmp.Or(strings.Compare(a.kind, b.kind), a.position-b.position, strings.Compare(a.text, b.text))
	})
	type key struct {
		at place
		id string
	}
	found, keys := map[place]*Description{}, map[key]int{}
	for _, f := range facts {
		if found[f.at] == nil {
			found[f.at] = &Description{}
		}
		switch d := found[f.at]; f.kind {
		case "table":
			d.Table = true
		case "column":
			d.Columns = append(d.Columns, dbt.CatalogColumn{Name: f.name, Type: f.text})
		case "not null":
			d.NotNull = append(d.NotNull, f.name)
		case "check":
			d.Checks = append(d.Checks, f.text)
		case "key":
			i, begun := keys[key{f.at, f.text}]
			if !begun {
				i, d.Keys = len(d.Keys), append(d.Keys, nil)
				keys[key{f.at, f.text}] = i
			}
			d.Keys[i] = append(d.Keys[i], f.name)
		}
	}
	described := map[*dbt.Node]*Description{}
	for at, d := range found {
		for _, n := range db.nodes[at] {
			described[n] = d
		}
	}
	return described
}
