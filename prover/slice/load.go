package slice

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dialects"
	"github.com/dbtprove/dbtprove/dialects/splice"
	"github.com/dbtprove/dbtprove/internal/lazy"
	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover"
)

// Load is one run of an incremental model on a table that exists.
type Load struct {
	// Bounds must be read before the load. One that is not only costs the slice.
	Bounds []*Bound
	// Obstacle, if set, says why the load is sure to have no condition.
	Obstacle string

	catalog
	project *prover.Project
	dialect *splice.Dialect
	model   *dbt.Node
	storage dbt.Storage
	sql     string
	columns []dialects.Column // the table's
	bounds  []*Bound
	last    Slice
}

var timely = lazy.Regexp(`(?i)\d{4}-\d\d-\d\d|[<>]=?\s*\(?\d{4}|current_|localtimestamp|\b(now|getdate|sysdate|today)\b`)

// Promising reports whether a load is worth asking the warehouse for the columns of its table.
func Promising(model *dbt.Node, sql string) bool {
	return strings.Contains(sql, model.RelationName) || timely().MatchString(sql)
}

// Plan looks at a load that is about to run some SQL, on a table with the given columns. Of the
// project it takes only the columns of the model's parents. last is the slice of any earlier load, or
// zero: it only makes the bounds cheaper to read.
func Plan(p *prover.Project, model *dbt.Node, sql string, columns []dbt.CatalogColumn, last Slice) (l *Load) {
	l = &Load{
		catalog: catalog{p.Binder().Analyzer, map[string]*dialects.Relation{}},
		project: p, dialect: splice.For(p.Dialect()), model: model, storage: p.Manifest.Storage(model), last: last,
	}
	defer func() {
		if recover() != nil { // a fault of ours costs the saving, and no more
			l = &Load{Obstacle: "dbtprove met a fault of its own"}
		}
	}()
	if l.storage.Form != dbt.Incremental {
		return &Load{Obstacle: "its way of storing rows is not understood"}
	}
	for _, n := range Tables(model) {
		l.add(n.RelationName, &p.Binder().Relation(n).Schema.Relation)
	}
	for _, c := range columns {
		l.columns = append(l.columns, dialects.Column{Name: l.StoredName(c.Name), Type: l.Types().Parse(c.Type), Spelling: c.Name})
	}
	l.add(model.RelationName, &dialects.Relation{ID: model.ID, Columns: l.columns})
	return l.running(sql)
}

// running returns the load as it is with some SQL.
func (l Load) running(sql string) *Load {
	l.sql, l.Bounds, l.Obstacle = sql, nil, ""
	batch := l.bind(sql)
	switch {
	case batch == nil:
		return &Load{Obstacle: "its SQL could not be analyzed"}
	case l.storage.Update.ByPosition && !l.inOrder(batch):
		return &Load{Obstacle: "its loads fill columns by position, and may have them in another order"}
	}
	if l.bounds = l.findBounds(batch.Query); len(l.bounds) == 0 {
		l.Obstacle = "its SQL has no date, and compares with no value that its own table gives"
	} else if !l.rehearse() {
		l.bounds, l.Obstacle = nil, "no stored column is proved to lie above a bound of its SQL"
	}
	return &l
}

// Tables lists the relations that a node's SQL names, itself or in the ephemeral models within it.
func Tables(n *dbt.Node) (tables []*dbt.Node) {
	seen := map[*dbt.Node]bool{}
	for stack := slices.Clone(n.Parents); len(stack) > 0; stack = stack[1:] {
		if next := stack[0]; !seen[next] && next.Ephemeral() {
			stack = append(stack, next.Parents...)
		} else if !seen[next] {
			tables = append(tables, next)
		}
		seen[stack[0]] = true
	}
	return tables
}

func (l *Load) self() []*dbt.Node { return []*dbt.Node{l.model} }

func (l *Load) inOrder(batch *dialects.Analysis) bool {
	return batch.Rest == 0 && !batch.Unordered &&
		slices.EqualFunc(batch.Output, l.columns, func(o plan.Output, c dialects.Column) bool { return o.Name == c.Name })
}

// rehearse looks for a slice with made-up values, and keeps the bounds that it needs, so that no query is sent in vain.
func (l *Load) rehearse() bool {
	examples := map[plan.Kind]string{plan.Integer: "1000", plan.Text: "a", plan.Date: "2024-05-15", plan.Timestamp: "2024-05-15 12:30:45"}
	unread := slices.DeleteFunc(slices.Clone(l.bounds), func(b *Bound) bool { return b.Queries == nil })
	for _, b := range unread {
		b.Read([][]string{{examples[b.kind], "1"}})
	}
	found := l.batch(true).condition().ofBatch
	for _, b := range slices.Backward(unread) {
		value, literal := b.value, b.literal
		if b.Read(nil); found != "" && (len(unread) == 1 || !l.batch(true).holds(found)) {
			b.value, b.literal, l.Bounds = value, literal, append(l.Bounds, b)
		}
	}
	for _, b := range l.Bounds {
		b.Read(nil)
	}
	return found != ""
}

// Slice says what the load has done, provided that it ran its SQL once, on the table as the bounds
// found it, and stored the rows by its strategy. sameTypes says that the rows had the table's types.
func (l *Load) Slice(sameTypes bool) (s Slice) {
	defer func() {
		if recover() != nil {
			s = Slice{}
		}
	}()
	if l.model == nil {
		return s
	}
	b := l.batch(sameTypes)
	proved := b.condition()
	s = Slice{Column: proved.column, Condition: proved.ofTable, Key: b.key()}
	for _, c := range l.columns {
		if t := c.Type; t.Kind == plan.Text || t.Name == "uuid" && t.Kind == plan.Other || t.Kind == plan.Boolean || ordered(t) {
			s.Comparable = append(s.Comparable, c.Spelling)
		}
	}
	return s
}

// Batches is Slice for a microbatch model, which has loaded its table once with each SQL.
func (l *Load) Batches(sqls []string, sameTypes bool) (s Slice) {
	const mostBatches = 48
	defer func() {
		if recover() != nil {
			s = Slice{}
		}
	}()
	if l.model == nil || len(sqls) > mostBatches {
		return s
	}
	var conditions []string
	for i, sql := range sqls {
		next := l.running(sql).Slice(sameTypes)
		if next.Condition == "" || i > 0 && next.Column != s.Column {
			return Slice{}
		}
		s, conditions = next, append(conditions, next.Condition)
	}
	if slices.Sort(conditions); len(conditions) > 1 {
		s.Condition = "(" + strings.Join(slices.Compact(conditions), " or ") + ")"
	}
	return s
}

func ordered(t plan.Type) bool {
	return temporal(t) || t.Kind == plan.Integer || t.Kind == plan.Decimal
}

// batch is the rows that a load stores.
type batch struct {
	Load
	rows      string // as an item of FROM
	sameTypes bool
	fits      map[string]fit
}

func (l *Load) batch(sameTypes bool) *batch {
	b := &batch{Load: *l, rows: "(\n" + l.informed() + "\n) dbtprove_batch", sameTypes: sameTypes, fits: map[string]fit{}}
	if sameTypes {
		b.learnTypes()
	}
	return b
}

// fit is what storing does to a value of the batch.
type fit uint8

const (
	anyhow  fit = iota
	rounded     // it moves a timestamp no further than to the whole second before or after it
	exactly
)

func (b *batch) fit(c dialects.Column) fit {
	f, known := b.fits[c.Name]
	if !known {
		f = b.findFit(c)
		b.fits[c.Name] = f
	}
	return f
}

func (b *batch) findFit(c dialects.Column) fit {
	if len(b.storage.PathColumns) > 0 && (c.Type.Kind == plan.Timestamp || c.Type.Kind == plan.Text) {
		return anyhow
	}
	value := &plan.Expr{Op: plan.ColumnRef, Type: b.typeOf(c.Name, b.rows)}
	alike := value.Type.Kind == c.Type.Kind && c.Type.Kind != plan.Symbolic && value.Type.Name == c.Type.Name
	stored := b.Types().Store(value, c.Type)
	for stored.Op == plan.Call && len(stored.Args) == 1 && stored.Function.Promises.Has(plan.Exact) {
		stored = stored.Args[0]
	}
	switch {
	case (b.sameTypes || alike) && b.dialect.MayRound(c.Type):
		return rounded
	case b.sameTypes && b.dialect.StoresAsIs(value.Type, c.Type) || alike && stored.Op == plan.ColumnRef:
		return exactly
	}
	return anyhow
}

// updated reports whether a merge gives a column of the rows that it matches the batch's value.
func (b *batch) updated(c dialects.Column) bool {
	update := b.storage.Update
	names := func(text string) bool { return b.project.Binder().Fold(text) == c.Name }
	mayName := func(text string) bool { return names(text) || strings.EqualFold(text, c.Spelling) }
	return (len(update.UpdateColumns) == 0 || slices.ContainsFunc(update.UpdateColumns, names)) && !slices.ContainsFunc(update.ExcludeColumns, mayName)
}

// key returns the unique_key, if the load's match on it is that of the stored values.
func (b *batch) key() (key []string) {
	update := b.storage.Update
	if update.Strategy != dbt.Merge && update.Strategy != dbt.DeleteInsert || len(update.Predicates) > 0 {
		return nil
	}
	for _, text := range update.UniqueKey {
		name, ok := b.ColumnName(text)
		i := slices.IndexFunc(b.columns, func(c dialects.Column) bool { return c.Name == name })
		if !ok || i < 0 || !b.columns[i].Type.Has(plan.Faithful) || b.fit(b.columns[i]) != exactly {
			return nil
		}
		key = append(key, b.columns[i].Spelling)
	}
	return key
}
