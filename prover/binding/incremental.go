package binding

import (
	"maps"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dbt/jinja"
	"github.com/dbtprove/dbtprove/dialects"
	"github.com/dbtprove/dbtprove/dialects/splice"
	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover/flow"
	"github.com/dbtprove/dbtprove/prover/infer"
)

// increments lowers an incremental model to a first load, and a batch that later runs add to it.
type increments struct {
	*Binder
	node    *dbt.Node
	storage dbt.Storage
	r       *Relation
	// oneRun says that other SQL may have made the table, and foreign that it may have other columns.
	oneRun, foreign bool
	// recast holds the columns in which storing may make two values of a batch one.
	recast map[string]bool
	// doubted holds those to which other SQL may have given another type.
	doubted map[string]bool
	// had holds those that a foreign table is known to have had.
	had map[string]bool
}

func (b *Binder) lowerIncremental(n *dbt.Node, r *Relation, storage dbt.Storage, code Code, visible scope) (unknown *Problem) {
	branches := jinja.Branches{Full: code.SQL, Incremental: code.SQL}
	if code.Branch == EitherBranch {
		if !b.ignoreHooks && b.Hooked(n) {
			return problem(Hook, b.hooks().BetweenRuns(n))
		}
		if branches, unknown = b.branches(n, code.SQL); unknown != nil {
			return unknown
		}
		for _, sql := range []*string{&branches.Full, &branches.Incremental} {
			if *sql, unknown = b.acrossRuns(n, code.SQL, *sql); unknown != nil {
				return unknown
			}
		}
	}
	l := increments{
		Binder: b, node: n, storage: storage, r: r, oneRun: code.Branch == NextRun, foreign: code.Branch == NextRun && !code.SameTypes,
		recast: map[string]bool{}, doubted: map[string]bool{}, had: map[string]bool{},
	}
	l.storage.Contracted = storage.Contracted && !l.oneRun // the table keeps the types it was made with
	if unknown = l.load(branches, visible); unknown != nil {
		return unknown
	}
	if storage.Update.ByPosition && !l.sameOrder() {
		return problem(BranchesDiffer, "its loads fill columns by position, and the table may have them in another order")
	}
	r.Incremental.OneRun = l.oneRun
	return l.applyStrategy()
}

// sameOrder reports whether the table is known to have the columns of a batch, in their order.
func (l increments) sameOrder() bool {
	batch := l.r.Batch.Query
	return !l.oneRun && batch.Rest == 0 && !l.r.Batch.unordered && !l.r.First.unordered && slices.Equal(outputNames(l.r.Query), outputNames(batch))
}

func (l increments) bind(sql string, visible scope) *Statement {
	if l.storage.Update.Batched {
		return l.bindBatched(sql, visible)
	}
	return l.bindIn(sql, visible)
}

func (l increments) load(branches jinja.Branches, visible scope) *Problem {
	r, self := l.r, l.name(l.node)
	if r.First = l.bind(branches.Full, visible); r.First.Failure != nil {
		return problem(BranchUnknown, "its first load could not be analyzed: "+r.First.Failure.Cause)
	}
	created, unknown := l.create(l.node, l.storage, r.First.Query)
	if unknown != nil {
		return unknown
	}
	if l.oneRun {
		described := l.describedTypes()
		l.doubtTypes(created, described)
		if l.foreign {
			l.findOldColumns(described)
		}
	}
	l.setFirst(created)
	if r.Batch = r.First; !l.oneRun && branches.Incremental == branches.Full && !slices.ContainsFunc(r.First.lookups, func(l lookup) bool { return l.name == self }) {
		if !l.storage.Contracted {
			r.Incremental = &infer.Incremental{Batch: created}
			return nil
		}
		return l.fit(created)
	}

	if !l.storage.Contracted {
		l.setFirst(convert(created, func(name string, e *plan.Expr) *plan.Expr {
			if l.doubted[name] {
				return l.retype(e)
			}
			return l.loosen(name, e)
		}))
	}
	visible = maps.Clone(visible)
	visible[self] = r.Schema
	if r.Batch = l.bind(branches.Incremental, visible); r.Batch.Failure != nil {
		return problem(BranchUnknown, "its incremental branch could not be analyzed: "+r.Batch.Failure.Cause)
	}
	return l.fit(created)
}

// describedTypes gives the table's columns as the warehouse or the catalog has them.
func (l increments) describedTypes() map[string]plan.Type {
	described := map[string]plan.Type{}
	for _, c := range l.catalogSchema(l.node).Columns {
		described[c.Name] = c.Type
	}
	return described
}

// doubtTypes finds the columns of which the table is not known to have the batch's type.
func (l increments) doubtTypes(batch *plan.Query, described map[string]plan.Type) {
	types, dialect := l.Analyzer.Types(), splice.For(l.Analyzer.Name())
	for _, o := range batch.Output {
		value, column := &plan.Expr{Op: plan.ColumnRef, Type: batch.Columns[o.Column].Type}, described[o.Name]
		alike := !l.foreign || types.Loose(value.Type).Is(types.Loose(column)) && exact(types.Store(value, column))
		l.doubted[o.Name] = !alike || !dialect.StoresAsIs(value.Type, column)
	}
}

func (l increments) setFirst(q *plan.Query) {
	l.r.Query, l.r.Schema = q, l.querySchema(l.node, q, l.r.First)
	l.r.Schema.Unordered = true
	if l.foreign { // a test may give any other name another meaning, such as an alias of its own
		l.r.Schema.Open = true
		l.r.Schema.Columns = slices.DeleteFunc(l.r.Schema.Columns, func(c dialects.Column) bool { return !l.had[c.Name] })
	}
}

// findOldColumns notes the columns that the table had before the load: those that it has now, if the
// load adds none, and those without which a test could not have passed on it.
func (l increments) findOldColumns(described map[string]plan.Type) {
	if !l.altersColumns() {
		for name := range described {
			l.had[name] = true
		}
	}
	for _, test := range l.Code(l.node).Base {
		if q := l.analyze(l.Code(test).SQL, scope{l.name(l.node): l.unknownSchema(l.node)}, false).Query; q != nil {
			d := flow.Demand{Graph: flow.New(q), Expr: func(*plan.Expr) {}, Column: func(_, name string) { l.had[name] = true }}
			d.Rows()
		}
	}
}

func (l increments) altersColumns() bool {
	return l.storage.Update.OnSchemaChange == "append_new_columns" || l.storage.Update.OnSchemaChange == "sync_all_columns"
}

// loosen drops what a type says of the values of one branch, since the column holds both's.
func (l increments) loosen(_ string, e *plan.Expr) *plan.Expr {
	if types := l.Analyzer.Types(); types.Loose(e.Type) != e.Type {
		return types.Loosen(e)
	}
	return e
}

// fit casts the batch to the columns that the first load created, as the insert does.
func (l increments) fit(created *plan.Query) *Problem {
	r, batch, onChange := l.r, l.r.Batch.Query, l.storage.Update.OnSchemaChange
	sameCount := len(created.Output) == len(batch.Output)
	sameRest := !l.oneRun && created.Rest != 0 && batch.Rest != 0 && sameCount && sameOrigin(created, batch)
	if l.altersColumns() && r.Batch.SQL != r.First.SQL &&
		(!sameCount || (created.Rest != 0 || batch.Rest != 0) && !sameRest) {
		return problem(BranchesDiffer, "its branches may differ in their columns, and its on_schema_change is "+onChange)
	}

	columns, retyped := outputColumns(created), map[string]bool{}
	store := func(name string, e *plan.Expr) *plan.Expr {
		return l.store(e, created.Columns[columns[name].Column].Type)
	}
	if l.storage.Contracted {
		_, store = l.contract(l.node)
	}
	stored, missing := insert(batch, outputNames(created), func(name string, e *plan.Expr) *plan.Expr {
		cast := store(name, e)
		if l.doubted[name] || onChange == "sync_all_columns" && !e.Type.Is(created.Columns[columns[name].Column].Type) {
			cast, retyped[name] = l.retype(e), true
		}
		l.recast[name] = !exact(cast)
		return cast
	})
	if stored == nil {
		return problem(BranchesDiffer, "its incremental branch lacks the column "+missing)
	}
	if len(retyped) > 0 && !l.foreign { // the column takes the batch's type, in old rows too
		l.setFirst(convert(r.Query, func(name string, e *plan.Expr) *plan.Expr {
			if retyped[name] {
				return l.retype(e)
			}
			return e
		}))
	}
	if sameRest {
		stored.Rest = batch.Rest
	} else {
		r.Query.Rest = 0
	}
	stored, unknown := l.partition(l.storage, stored)
	r.Incremental = &infer.Incremental{Batch: stored}
	return unknown
}

// store converts a value of the batch for a column that the first load gave the created type.
func (l increments) store(e *plan.Expr, created plan.Type) *plan.Expr {
	types := l.Analyzer.Types()
	cast, loose := types.Store(e, created), types.Loose(created)
	switch {
	case exact(cast):
		return l.loosen("", cast)
	case types.Loose(e.Type).Is(loose) && loose.Kind != plan.Decimal && (loose.Kind != plan.Text || created.Size == 0):
		return l.loosen("", types.Output(e)) // the two differ only in what is known of their values
	}
	return blurred(cast, loose)
}

func (l increments) retype(e *plan.Expr) *plan.Expr {
	unknown := l.Analyzer.Types().Unknown("")
	return blurred(l.Analyzer.Types().Store(e, unknown), unknown)
}

// sameOrigin reports whether the unknown columns of two queries are those of one relation.
func sameOrigin(a, b *plan.Query) bool {
	from := flow.New(a).Sources(flow.Value{Column: a.Rest})
	return len(from) == 1 && from[0].Relation != "" && slices.Equal(from, flow.New(b).Sources(flow.Value{Column: b.Rest}))
}

// applyStrategy says which old rows a batch replaces, and how.
func (l increments) applyStrategy() *Problem {
	inc, update := l.r.Incremental, l.storage.Update
	var matched []string
	if inc.KeyName = "unique_key"; update.Strategy == dbt.Overwrite {
		matched, inc.KeyName = update.Partition, "partition"
	} else if (update.Strategy == dbt.Merge || update.Strategy == dbt.DeleteInsert) && len(update.Predicates) == 0 {
		matched = update.UniqueKey
	}
	// dbt matches rows before it casts the batch.
	key, named := l.columnNames(matched)
	recast := slices.IndexFunc(key, func(name string) bool { return l.recast[name] })
	switch {
	case update.Batched:
		inc.Keyless = "microbatch replaces rows by their event_time, and not by key"
	case !named:
		inc.Keyless = "its " + inc.KeyName + " is an expression, which dbtprove does not follow; name plain columns"
	case recast >= 0:
		inc.Keyless = "dbt matches " + key[recast] + " before casting it to the table's type, and the cast may change it"
	case len(key) > 0:
		inc.Key = key
	case update.Strategy == dbt.Overwrite:
		inc.Keyless = "its strategy overwrites some of the old rows, and does not match them by key"
	case update.Strategy != dbt.Append && len(update.Predicates) > 0:
		inc.Keyless = "its incremental_predicates hide some old rows from the unique_key"
	case l.node.Config.Value("unique_key") != nil:
		inc.Keyless = "its strategy only appends, and ignores the unique_key"
	default:
		inc.Keyless = "it has no unique_key, so each run only appends"
	}
	inc.Merge = update.Strategy == dbt.Merge
	if len(update.UpdateColumns)+len(update.ExcludeColumns) == 0 {
		return nil
	}
	updated, ok := l.columnNames(update.UpdateColumns)
	if !ok || l.r.Schema.Open || l.r.First.Query.Rest != 0 && !l.storage.Contracted {
		return problem(BranchesDiffer, "it is not known which columns its merge leaves as they were")
	}
	for _, o := range l.r.Query.Output {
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
