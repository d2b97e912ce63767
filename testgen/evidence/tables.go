package evidence

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
)

// Table is a model, source, seed or snapshot.
type Table struct {
	*dbt.Node
	Columns []*Column
	// Complete says that the table has no columns but these.
	Complete bool

	byName map[string]*Column
}

// Column is a column of a Table.
type Column struct {
	Name string
	// Type is as the warehouse or the YAML spells it, and empty if unknown.
	Type string
	// Quote says that SQL must quote the name.
	Quote bool
}

// Column finds a column by name, whatever the case and with spaces for underscores, or returns nil.
func (t *Table) Column(name string) *Column {
	name = strings.ToLower(name)
	if column := t.byName[name]; column != nil {
		return column
	}
	return t.byName[strings.ReplaceAll(name, " ", "_")]
}

// Add returns the column of that name, which it creates if the table lacks it.
func (t *Table) Add(name string) *Column {
	column := t.Column(name)
	if column == nil {
		if t.byName == nil {
			t.byName = map[string]*Column{}
		}
		column = &Column{Name: name}
		t.byName[strings.ToLower(name)] = column
		t.Columns = append(t.Columns, column)
	}
	return column
}

// PropertiesFile is the YAML file that describes the table, or empty.
func (t *Table) PropertiesFile() string {
	if t.Kind == dbt.Source {
		return t.Path
	}
	return t.PatchPath
}

// Entity is the table's name without its layer: "orders" for "stg_shop__orders".
func (t *Table) Entity() string {
	_, entity := splitLayer(t.Name)
	return entity
}

// Tables are the tables of a project.
type Tables struct {
	// All lists each table after its parents.
	All []*Table

	byID     map[string]*Table
	byName   map[string][]*Table
	byEntity map[string][]*Table
}

// NewTables indexes tables.
func NewTables(all []*Table) *Tables {
	ts := &Tables{All: all, byID: map[string]*Table{}, byName: map[string][]*Table{}, byEntity: map[string][]*Table{}}
	for _, t := range all {
		ts.byID[t.ID] = t
		keys := []string{Key(t.Alias), Key(t.Name)}
		if t.Version != t.LatestVersion {
			keys = keys[:1] // the bare name means the latest version
		} else {
			ts.byEntity[Key(t.Entity())] = append(ts.byEntity[Key(t.Entity())], t)
		}
		for _, key := range slices.Compact(keys) {
			if key != "" {
				ts.byName[key] = append(ts.byName[key], t)
			}
		}
	}
	return ts
}

// ByID returns the table with that unique id, or nil.
func (ts *Tables) ByID(id string) *Table { return ts.byID[id] }

// Named returns the tables that a name can mean, as in "Orders" or "db.schema.orders".
// A model hides a source of the same name, unless a qualifier picks the source.
func (ts *Tables) Named(name string) []*Table {
	return prefer(ts.named(name), func(t *Table) bool { return t.Kind != dbt.Source })
}

func (ts *Tables) named(name string) []*Table {
	parts := strings.Split(name, ".")
	last := parts[len(parts)-1]
	found := ts.byName[Key(last)]
	if len(parts) > 1 {
		qualifier := parts[len(parts)-2]
		found = keep(found, func(t *Table) bool {
			return slices.ContainsFunc([]string{t.Schema, t.SourceName, t.Package}, func(s string) bool { return strings.EqualFold(s, qualifier) })
		})
	}
	return prefer(found, func(t *Table) bool { return strings.EqualFold(t.Name, last) })
}

// Near returns the tables that a name can mean in the documentation of from. There, "users" is
// first a table of the same source or layer, such as stg_app__users beside stg_app__events.
func (ts *Tables) Near(from *Table, name string) []*Table {
	named := ts.named(name)
	if strings.Contains(name, ".") {
		return prefer(named, func(t *Table) bool { return t.SourceName == from.SourceName })
	}
	layer, _ := splitLayer(from.Name)
	entities := ts.byEntity[Key(name)]
	for _, found := range [][]*Table{
		keep(named, func(t *Table) bool { return t.SourceName == from.SourceName }),
		keep(entities, func(t *Table) bool {
			other, _ := splitLayer(t.Name)
			return other == layer && t.SourceName == from.SourceName
		}),
		named,
	} {
		if len(found) > 0 {
			return prefer(found, func(t *Table) bool { return t.Package == from.Package })
		}
	}
	return prefer(entities, func(t *Table) bool { return strings.HasPrefix(t.Name, "dim_") })
}

func keep(tables []*Table, ok func(*Table) bool) []*Table {
	return slices.DeleteFunc(slices.Clone(tables), func(t *Table) bool { return !ok(t) })
}

// prefer narrows tables to those that are ok, if any are.
func prefer(tables []*Table, ok func(*Table) bool) []*Table {
	if kept := keep(tables, ok); len(kept) > 0 {
		return kept
	}
	return tables
}
