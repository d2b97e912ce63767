package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/oracle"
)

// addModel tries queries until the engine accepts one. Most that it keeps have rows, since all is
// true of an empty model and of those that follow from it.
func (g *Generator) addModel(o *oracle.Oracle, name string) {
	const attempts = 8
	depth := pick(g, 0, 0, 0, 0, 1, 1, 1, 2)
	for range attempts {
		conditions, keys := g.conditions, g.keys
		r := g.statement(depth)
		if o.Admit(oracle.Model{Name: name, SQL: r.sql}, g.chance(5)) {
			g.keepModel(name, r)
			return
		}
		g.conditions, g.keys = conditions, keys
	}
}

func (g *Generator) keepModel(name string, r relation) {
	// A view costs its whole query in every test, and differs from a table mainly if it may vary.
	varies := strings.Contains(r.sql, "rand") || slices.ContainsFunc(g.Project.Models, func(m oracle.Model) bool {
		return m.View && strings.Contains(m.SQL, "rand") && slices.Contains(oracle.Reads(r.sql), m.Name)
	})
	model := oracle.Model{Name: name, SQL: r.sql, View: varies && g.chance(50) || len(r.sql) < 300 && g.chance(10)}
	r.sql, r.reads = "{"+name+"}", []string{name}
	if !model.View && g.on("DP") && g.chance(10) {
		model.Incremental = g.incremental(model.SQL, r)
	}
	for _, parent := range g.relations {
		if slices.Contains(oracle.Reads(model.SQL), parent.name()) {
			r.reads = union(r.reads, parent.reads)
		}
	}
	g.Project.Models = append(g.Project.Models, model)
	basic := g.addGoals(r)
	for _, test := range some(g, basic, pick(g, 0, 0, 1, 2, 3)) {
		g.addPremise(test)
	}
	g.relations = append(g.relations, r)
}

// name is that of a source or model.
func (r relation) name() string { return r.sql[1 : len(r.sql)-1] }

func (g *Generator) incremental(sql string, this relation) *oracle.Incremental {
	key := g.key(this.columns)
	if g.chance(50) {
		key = key[:1]
	}
	update := &oracle.Incremental{Batch: sql, Strategy: pick(g, "append", "delete+insert", "delete+insert", "merge", "merge"), Key: key.names()}
	if g.chance(70) {
		items := slices.Clone(this.columns)
		if i := g.rand.IntN(len(items)); g.chance(30) {
			items[i].value = g.twin(items[i], nil).value
		}
		filter := pick(g, "%s not in (select %[1]s from %s)", "%s > (select max(%[1]s) from %s)", "%s >= (select max(%[1]s) from %s)",
			"not exists (select 1 from %[2]s stored where stored.%[1]s = batch.%[1]s)")
		update.Batch = fmt.Sprintf("select %s from (%s) batch%s", items.items(), sql, clause("where", g.maybe(80, fmt.Sprintf(filter, key[0].name, this.sql))))
	}
	if update.Strategy == "merge" {
		c := pick(g, this.columns.scalars()...)
		update.Predicate = g.maybe(20, fmt.Sprintf("DBT_INTERNAL_DEST.%s > %s", c.name, g.literal(c.kind)))
		if g.chance(35) {
			update.UpdateColumns = some(g, this.columns, g.between(1, 2)).names()
		}
	}
	return update
}

func (g *Generator) addPremise(test oracle.Test) {
	test.Name = g.fresh("premise")
	g.Project.Premises = append(g.Project.Premises, test)
}
