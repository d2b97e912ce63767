package corpus

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/counterexample"
	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/lab/oracle/engine"
	"github.com/dbtprove/dbtprove/prover"
)

// Replayed is what an engine made of one counterexample.
type Replayed struct {
	Test *dbt.Node
	*counterexample.Counterexample
	// Refused says why the test cannot run here even on empty tables, and Wrong why its rows are no counterexample.
	Refused, Wrong error
}

// Replay runs each counterexample of a project on an engine of its dialect: it inserts the literals
// as they are, builds the models, and runs the tests upstream and then the test as dbt would.
func Replay(ctx context.Context, e engine.Engine, project *prover.Project, o counterexample.Options) (all []*Replayed, err error) {
	m, decider := project.Manifest, project.Prover(prover.Options{TrustTests: true})
	tests := slices.DeleteFunc(slices.Clone(m.Nodes), func(n *dbt.Node) bool {
		return n.Kind != dbt.Test || !n.Compiled() || decider.Test(n).Verdict != prover.Unknown
	})
	goals := lists.Map(tests, func(test *dbt.Node) counterexample.Goal {
		return counterexample.Goal{Test: test, Suspect: m.Node(decider.Test(test).Reason.Location.Node)}
	})
	for i, result := range counterexample.Find(ctx, decider, goals, o) {
		if result.Counterexample != nil {
			all = append(all, &Replayed{Test: tests[i], Counterexample: result.Counterexample})
		}
	}
	catalog, err := completed(project, counterexample.Inputs(decider, tests))
	if err != nil {
		return nil, err
	}
	storeFiles(m)
	w, refused, err := newWarehouse(ctx, e, m, catalog)
	if err != nil {
		return nil, err
	}
	for _, r := range all {
		upstream := premises(m, &Test{Node: r.Test})
		for _, test := range append(upstream, r.Test) {
			r.Refused = cmp.Or(r.Refused, refused[test])
		}
		if slices.ContainsFunc(r.Tables, func(t counterexample.Table) bool { return t.Node.ID == "" }) {
			r.Refused = errors.New("it has rows in a table that the project does not declare")
		}
		if r.Refused == nil {
			r.Wrong = w.replay(ctx, r, upstream)
		}
	}
	return all, ctx.Err()
}

// completed is the project's catalog, with the types that the search assumed for the inputs that it lacks.
func completed(project *prover.Project, inputs []counterexample.Table) (*dbt.Catalog, error) {
	tables := map[string]map[string]map[string]dbt.CatalogColumn{}
	add := func(n *dbt.Node, c dbt.CatalogColumn) {
		if tables[n.ID] == nil {
			tables[n.ID] = map[string]map[string]dbt.CatalogColumn{"columns": {}}
		}
		tables[n.ID]["columns"][c.Name] = c
	}
	for _, n := range project.Manifest.Nodes {
		for _, c := range project.Catalog.Columns(n.ID) {
			add(n, c)
		}
	}
	for _, input := range inputs {
		for i, c := range input.Columns {
			if len(project.Catalog.Columns(input.Node.ID)) == 0 {
				add(input.Node, dbt.CatalogColumn{Name: c.Name, Type: c.Type, Position: float64(i)})
			}
		}
	}
	text, err := json.Marshal(map[string]any{
		"metadata": map[string]string{"dbt_schema_version": "https://schemas.getdbt.com/dbt/catalog/v1.json"}, "nodes": tables,
	})
	if err != nil {
		return nil, err
	}
	return dbt.ParseCatalog("the completed catalog", text)
}

// storeFiles turns each source that is a file into a table, since the engine may read no files.
func storeFiles(m *dbt.Manifest) {
	for _, source := range m.Nodes {
		if source.Kind != dbt.Source || !strings.ContainsAny(source.RelationName, "'(") {
			continue
		}
		table := fmt.Sprintf("files.file_%d", source.Index)
		for _, n := range m.Nodes {
			n.CompiledCode = strings.ReplaceAll(n.CompiledCode, source.RelationName, table)
		}
		source.RelationName = table
	}
}

func (w *warehouse) replay(ctx context.Context, r *Replayed, upstream []*dbt.Node) error {
	for _, t := range w.tables {
		t.rows, t.spelled = nil, true
	}
	w.changed()
	for _, given := range r.Tables {
		t := w.tables[given.Node]
		for _, values := range given.Rows {
			row := slices.Repeat([]string{"null"}, len(t.columns))
			for i, c := range given.Columns {
				place := slices.IndexFunc(t.columns, func(stored *column) bool { return stored.Name == c.Name })
				if place < 0 {
					return fmt.Errorf("%s has no column %s", t.name, c.Name)
				}
				row[place] = values[i]
			}
			t.rows = append(t.rows, row)
		}
	}
	for _, n := range append(w.ancestors(r.Test, nil), upstream...) {
		if s := w.state(ctx, n); s.err != nil {
			return fmt.Errorf("%s: %w", n.Name, s.err)
		} else if n.Kind == dbt.Test && s.rows > 0 {
			return fmt.Errorf("%s, upstream, fails", n.Name)
		}
	}
	if err := w.fill(ctx, r.Test, 0); err != nil {
		return err
	}
	c, sql := &r.Test.Config, w.sql[r.Test]
	if c.Limit != "" {
		sql += "limit " + string(c.Limit)
	}
	outcome, err := w.count(ctx, fmt.Sprintf("select case when %s %s then 1 else 0 end, 0 from (%s) dbt_internal_test",
		cmp.Or(c.FailCalc, "count(*)"), c.Condition(), sql))
	if err == nil && outcome.rows == 0 {
		return errors.New("the test passes")
	}
	return err
}
