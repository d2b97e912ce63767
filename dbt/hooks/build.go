package hooks

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dbt/adapter"
	"github.com/dbtprove/dbtprove/dbt/internal/sqlscan"
)

// builder follows a materialization's statements: how the rows of the compiled SQL
// travel, through dbt's scratch relations, into the node's own.
type builder struct {
	owner   *dbt.Node // or nil
	own     name
	storage dbt.Storage
	// enforces tells the constraints that proofs may rest on.
	enforces func(dbt.Constraint) bool
	query    statement
	lexing   adapter.Lexing

	scratch map[string]content
	// awaiting is the owner's relation while it is empty, and waits for its INSERT.
	awaiting *content
	deleted  bool // a load has dropped old rows, and is yet to insert
	rereads  bool
	build    Build
	enforced bool
	// changed says that the relation is not, or no longer, what build says.
	changed bool
}

// content is what a new relation holds: no rows yet, or those of the compiled SQL.
type content struct{ filled, enforced, view bool }

func newBuilder(m *dbt.Manifest, g *engine, owner *dbt.Node, compiled string) *builder {
	b := &builder{owner: owner, lexing: g.lexing, scratch: map[string]content{}}
	if owner == nil || owner.Kind != dbt.Model && owner.Kind != dbt.Seed && owner.Kind != dbt.Snapshot {
		return b
	}
	b.own, b.storage = nameOf(owner), m.Storage(owner)
	b.enforces = func(c dbt.Constraint) bool { return m.Enforces(owner, c) }
	if statements, closed := g.split(compiled); closed && len(statements) == 1 && owner.Language != "python" {
		b.query = statements[0]
		b.query.keepCase(compiled)
	}
	return b
}

// keepCase gives strings their case back, so that two queries can be compared.
func (s statement) keepCase(text string) {
	for i, t := range s {
		if t.Kind == sqlscan.String {
			s[i].Text = text[t.Start:t.End]
		}
	}
}

func (b *builder) is(kind dbt.Kind) bool { return b.owner != nil && b.owner.Kind == kind }

// isScratch tells the relations that dbt makes on the way, such as orders__dbt_tmp.
func (b *builder) isScratch(target name) bool {
	base, _, found := strings.Cut(target.table, "__dbt_")
	return found && b.owner != nil && (strings.HasPrefix(b.own.table, base) || b.own.table == "")
}

// follow takes a statement that writes to those targets, and reports whether it is a step of the build.
func (b *builder) follow(s statement, targets []name) bool {
	target := targets[0]
	if b.own.table == "" || !target.is(b.own) && !b.isScratch(target) {
		return false
	}
	if len(targets) > 1 {
		return s.startsWith("alter", "rename") && b.rename(s, target)
	}
	switch {
	case s.startsWith("create"):
		held, known := b.create(s)
		b.replace(target, held, known)
	case s.startsWith("drop"):
		b.replace(target, content{}, false)
	case !b.is(dbt.Model):
		return target.is(b.own) && b.fillOpaque(s)
	case s.startsWith("insert") && b.fill(s, target):
	default:
		return target.is(b.own) && b.load(s)
	}
	return true
}

// replace notes that a relation now holds that content, or something that is not known.
func (b *builder) replace(target name, held content, known bool) {
	if !target.is(b.own) {
		if delete(b.scratch, target.table); known {
			b.scratch[target.table] = held
		}
		return
	}
	b.build, b.changed, b.awaiting = NotBuilt, true, nil
	if known && held.filled {
		b.build, b.changed, b.enforced = Created, false, held.enforced
	} else if known {
		b.awaiting = &held
	}
}

func (b *builder) rename(s statement, from name) bool {
	at := s.outside("to")
	to, rest := readName(s[at:].rest())
	if len(rest) > 0 || at == len(s) || s.startsWith("alter") && !s[at-1].Is("rename") {
		return false
	}
	if to.schema == "" {
		to.database, to.schema = from.database, from.schema
	}
	if !to.is(b.own) && !b.isScratch(to) {
		return false
	}
	held, known := b.scratch[from.table]
	b.replace(from, content{}, false)
	b.replace(to, held, known)
	return true
}

func (b *builder) create(s statement) (held content, known bool) {
	kind := s.rest().skip("or", "replace", "temp", "temporary", "transient", "unlogged", "secure", "iceberg")
	if !kind.startsWith("table", "view") || kind.rest().startsWith("if") {
		return content{}, false
	}
	if !b.is(dbt.Model) {
		return content{filled: true}, true
	}
	_, rest := readName(kind.rest())
	as := rest.outside("as")
	if as > 0 && as < len(rest) && rest[as-1].Is("stored") {
		as += 1 + rest[as+1:].outside("as")
	}
	head, query := rest[:as], rest[as:].rest()
	columns, options := head.group()
	held = content{filled: len(query) > 0, enforced: b.declares(columns), view: kind.startsWith("view")}
	if !held.filled {
		return held, len(columns) > 0 && !options.has("select", "like", "clone") && !columns.has("select", "like")
	}
	if last := len(query) - 4; last > 0 && query[last:].opens("with", "no", "schema", "binding") {
		query = query[:last]
	}
	selected, exact := b.selects(query)
	return held, exact && (selected == nil || b.storage.Contracted)
}

// fill follows the INSERT into a table that was created with its columns.
func (b *builder) fill(s statement, target name) bool {
	held, known := b.scratch[target.table]
	if target.is(b.own) && b.awaiting != nil {
		held, known = *b.awaiting, true
	}
	if _, exact := b.inserts(s); !known || held.filled || !exact {
		return false
	}
	held.filled = true
	b.replace(target, held, true)
	return true
}

// fillOpaque follows the writes of a seed or snapshot to its own table.
func (b *builder) fillOpaque(s statement) bool {
	switch {
	case b.is(dbt.Snapshot):
		if !slices.ContainsFunc(s, func(t sqlscan.Token) bool { return t.Kind != sqlscan.String && b.isScratch(name{table: t.Text}) }) {
			return false
		}
		b.build = Loaded
	case s.startsWith("truncate") || s.startsWith("delete") && !s.has("where", "using"):
		b.changed = b.build != NotBuilt
		b.build = Created
	default:
		return s.startsWith("copy") || s.startsWith("insert") && s.has("values")
	}
	return true
}

// selects reports whether a query gives the rows of the compiled SQL, and lists the columns that it names, if any.
func (b *builder) selects(q statement) (columns []string, exact bool) {
	if len(q) > 0 && slices.EqualFunc(q, b.query, func(x, y sqlscan.Token) bool { return x.Kind == y.Kind && x.Text == y.Text }) {
		return nil, true
	}
	if inside, rest := q.group(); inside != nil && len(rest) == 0 {
		return b.selects(inside)
	}
	if q.startsWith("table") {
		rest, exact := b.source(q.rest())
		return nil, exact && len(rest) == 0
	}
	if !q.startsWith("select") {
		return nil, false
	}
	from := q.outside("from")
	columns, plain := q[1:from].columns()
	rest, exact := b.source(q[from:].rest())
	if rest.opens("order", "by", "(") { // Snowflake's cluster_by
		_, rest = rest[2:].group()
	}
	return columns, exact && len(rest) == 0 && (plain || from == 2 && q[1].Is("*"))
}

// source reads a relation or subquery with its alias, and reports whether it holds the rows of the compiled SQL.
func (b *builder) source(s statement) (rest statement, exact bool) {
	inside, rest := s.group()
	if inside != nil {
		_, exact = b.selects(inside)
	} else {
		var relation name
		relation, rest = readName(s)
		exact = b.scratch[relation.table].filled
	}
	if rest.opens("as", "*") {
		rest = rest[2:]
	}
	return rest, exact
}

// columns reads a list of plain names.
func (s statement) columns() (names []string, plain bool) {
	for _, item := range s.items() {
		if len(item) != 1 || item[0].Kind != sqlscan.Word && item[0].Kind != sqlscan.Quoted {
			return nil, false
		}
		names = append(names, item[0].Text)
	}
	return names, len(names) > 0
}

// constraintWords is how DDL spells each kind of constraint.
var constraintWords = map[dbt.ConstraintType][]string{
	dbt.NotNull: {"not", "null"}, dbt.Unique: {"unique"}, dbt.PrimaryKey: {"primary", "key"}, dbt.ForeignKey: {"references"}, dbt.Check: {"check"},
}

// declares reports whether the columns of a CREATE TABLE have each constraint that proofs may rest on.
func (b *builder) declares(columns statement) bool {
	if !b.storage.Contracted || len(columns) == 0 {
		return false
	}
	definitions := columns.items()
	declared := func(constraints []dbt.Constraint, starts func(statement) bool) bool {
		return !slices.ContainsFunc(constraints, func(c dbt.Constraint) bool {
			return b.enforces(c) && !slices.ContainsFunc(definitions, func(d statement) bool {
				return starts(d) && d.says(constraintWords[c.Type]...) && b.refersAsDeclared(d, c)
			})
		})
	}
	for _, column := range b.owner.Columns() {
		want := strings.ToLower(strings.Trim(column.Name, "\"`"))
		if !declared(column.Constraints, func(d statement) bool { return len(d) > 0 && d[0].Text == want }) {
			return false
		}
	}
	return declared(b.owner.Constraints, func(d statement) bool { return d.startsWith("constraint", "unique", "primary", "foreign", "check") })
}

// refersAsDeclared reports whether a definition refers to the relation that a constraint's ref() or source() has
// in this run. Under --defer, dbt may point a foreign key at the deferred state's even so.
func (b *builder) refersAsDeclared(definition statement, c dbt.Constraint) bool {
	target, _ := readName(definition[definition.outside("references"):].rest())
	named := slices.DeleteFunc(append(slices.Clone(b.owner.Parents), b.owner), func(n *dbt.Node) bool { return !n.NamedBy(c.To) })
	return len(named) == 0 || slices.ContainsFunc(named, func(n *dbt.Node) bool { return target.is(nameOf(n)) })
}
