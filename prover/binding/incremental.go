package binding

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dbt/jinja"
	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover/flow"
	"github.com/dbtprove/dbtprove/prover/infer"
)

// lowerIncremental makes r a first load, and a batch that later runs add to it.
func (b *Binder) lowerIncremental(n *dbt.Node, r *Relation, storage dbt.Storage, code Code, visible scope) *Problem {
	branches := jinja.Branches{Full: code.SQL, Incremental: code.SQL}
	if code.Branch == EitherBranch {
		if !b.ignoreHooks {
			if hook := b.hooks().BetweenRuns(n); hook != "" {
				return problem(Hook, hook)
			}
		}
		var unknown *Problem
		if branches, unknown = b.branches(n, code.SQL); unknown != nil {
			return unknown
		}
	}
	bind := func(sql string, visible scope) *Statement {
		if storage.Update.Batched {
			return b.bindBatched(sql, visible)
		}
		return b.bindIn(sql, visible)
	}

	first := bind(branches.Full, visible)
	if first.Failure != nil {
		return problem(BranchUnknown, "its first load could not be analyzed: "+first.Failure.Cause)
	}
	if unknown := b.create(n, r, storage, first); unknown != nil {
		return unknown
	}
	if code.Branch == NextRun {
		return problem(BranchUnknown, "it keeps rows from earlier runs")
	}
	r.Schema.Unordered = true

	r.Batch, r.Incremental = first, &infer.Incremental{Batch: r.Query}
	self := b.name(n)
	if branches.Incremental != branches.Full || slices.ContainsFunc(first.lookups, func(l lookup) bool { return l.name == self }) {
		visible = maps.Clone(visible)
		visible[self] = r.Schema
		if r.Batch = bind(branches.Incremental, visible); r.Batch.Failure != nil {
			return problem(BranchUnknown, "its incremental branch could not be analyzed: "+r.Batch.Failure.Cause)
		}
		if unknown := b.fitBatch(n, r, storage.Update); unknown != nil {
			return unknown
		}
	}
	return b.applyStrategy(r, storage.Update)
}

// branches finds a model's SQL for its first run and for later ones, given either.
func (b *Binder) branches(n *dbt.Node, sql string) (jinja.Branches, *Problem) {
	branches, err := b.renderer.Branches(n)
	if err == nil && sql == n.CompiledCode {
		return branches, nil
	}
	// Only the incremental branch can read the table itself. Two that both do, or that neither do,
	// may even be the same branch compiled twice.
	if b.OtherBranch != nil && n.RelationName != "" {
		if other := b.OtherBranch.Node(n.ID); other != nil && other.RawCode == n.RawCode && other.RelationName == n.RelationName && other.Compiled() {
			switch mine, theirs := strings.Contains(sql, n.RelationName), strings.Contains(other.CompiledCode, n.RelationName); {
			case mine && !theirs:
				return jinja.Branches{Full: other.CompiledCode, Incremental: sql}, nil
			case theirs && !mine:
				return jinja.Branches{Full: sql, Incremental: other.CompiledCode}, nil
			}
		}
	}
	cause := "only one is_incremental() branch is known"
	if err != nil {
		cause = err.Error()
	}
	return jinja.Branches{}, problem(BranchUnknown, "it is incremental, and "+cause)
}

// Statements lists each SQL that a model may run, whether or not its stored rows follow from it.
// If that is not known, it lists what is, with the Problem.
func (b *Binder) Statements(n *dbt.Node) ([]*Statement, *Problem) {
	r := b.Relation(n)
	switch {
	case r.Query != nil && r.Batch != nil:
		return slices.Compact([]*Statement{r.First, r.Batch}), nil
	case r.Compiled == nil:
		return nil, r.Problem
	case r.Query != nil || r.Compiled.Failure != nil || n.Config.Materialized != "incremental":
		return []*Statement{r.Compiled}, r.Compiled.Failure
	}
	branches, unknown := b.branches(n, r.Compiled.SQL)
	if unknown != nil {
		return []*Statement{r.Compiled}, unknown
	}
	first, batch := b.Bind(branches.Full, n.Parents), b.Bind(branches.Incremental, n.Parents)
	if failure := cmp.Or(first.Failure, batch.Failure); failure != nil {
		return []*Statement{r.Compiled}, problem(BranchUnknown, "its other branch could not be analyzed: "+failure.Cause)
	}
	return slices.Compact([]*Statement{first, batch}), nil
}

// fitBatch casts the batch to the columns of the first load, as the insert does.
func (b *Binder) fitBatch(n *dbt.Node, r *Relation, update dbt.Update) *Problem {
	first, batch := r.Query, r.Batch.Query
	columns := columnsOf(first)
	sameRest := first.Rest != 0 && batch.Rest != 0 && len(first.Output) == len(batch.Output) && sameOrigin(first, batch)
	if update.OnSchemaChange == "append_new_columns" || update.OnSchemaChange == "sync_all_columns" {
		if len(first.Output) != len(batch.Output) || (first.Rest != 0 || batch.Rest != 0) && !sameRest {
			return problem(BranchesDiffer, "its branches may differ in their columns, and its on_schema_change is "+update.OnSchemaChange)
		}
	}
	if update.OnSchemaChange == "sync_all_columns" { // a column then takes the batch's type, old rows too
		selected := columnsOf(batch)
		for i, c := range columns {
			if !slices.ContainsFunc(selected, func(s storedColumn) bool { return s.name == c.name && s.declared.Is(c.declared) }) {
				columns[i].declared = b.Analyzer.Types().Unknown("")
			}
		}
		r.Query, _ = b.insert(first, columns, true)
		r.Schema = b.querySchema(n, r.Query, r.First)
		r.Schema.Unordered = true
	}
	if !sameRest && first.Rest != 0 {
		closed := *r.Query
		closed.Rest, r.Query = 0, &closed
	}
	var missing string
	if r.Incremental.Batch, missing = b.insert(batch, columns, sameRest); r.Incremental.Batch == nil {
		return problem(BranchesDiffer, "its incremental branch lacks the column "+missing)
	}
	return nil
}

// sameOrigin reports whether the unknown columns of two queries are those of one relation.
func sameOrigin(a, b *plan.Query) bool {
	from := flow.New(a).Sources(flow.Value{Column: a.Rest})
	return len(from) == 1 && from[0].Relation != "" && slices.Equal(from, flow.New(b).Sources(flow.Value{Column: b.Rest}))
}

// applyStrategy says which old rows a batch replaces, and how.
func (b *Binder) applyStrategy(r *Relation, update dbt.Update) *Problem {
	inc := r.Incremental
	if (update.Strategy == dbt.Merge || update.Strategy == dbt.DeleteInsert) && len(update.Predicates) == 0 {
		// dbt matches keys before it casts the batch, so a cast could make two of them one.
		key, ok := b.columnNames(update.UniqueKey)
		if ok && !slices.ContainsFunc(key, func(name string) bool { return !unchanged(inc.Batch, r.Batch.Query, name) }) {
			inc.Key = key
		}
	}
	inc.Merge = update.Strategy == dbt.Merge
	if len(update.UpdateColumns)+len(update.ExcludeColumns) == 0 {
		return nil
	}
	updated, ok := b.columnNames(update.UpdateColumns)
	if !ok || r.Query.Rest != 0 {
		return problem(BranchesDiffer, "it is not known which columns its merge leaves as they were")
	}
	for _, o := range r.Query.Output {
		excluded := slices.ContainsFunc(update.ExcludeColumns, func(name string) bool { return strings.EqualFold(name, o.Name) })
		if excluded || len(updated) > 0 && !slices.Contains(updated, o.Name) {
			inc.Kept = append(inc.Kept, o.Name)
		}
	}
	return nil
}

// columnNames folds a list of SQL texts, unless one of them is not just a name.
func (b *Binder) columnNames(texts []string) (names []string, ok bool) {
	for _, text := range texts {
		name, ok := b.Analyzer.ColumnName(text)
		if !ok {
			return nil, false
		}
		names = append(names, name)
	}
	return names, true
}
