package warehouse

import (
	"cmp"
	"embed"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/dbtprove/dbtprove/dbt"
)

// engine says how to ask one kind of warehouse. Its queries go by the names of their files.
type engine struct {
	// describe gives rows of schema, table, kind, position, name and text; see fact.
	describe string
	// lookUp, if set, takes its place.
	lookUp   func(*database) *Lookup
	enforces bool
	// cascades says that a relation which dbt replaces takes the views on it along.
	cascades        bool
	namesByPosition bool
	// code gives a [hooks.Code].
	code string
	// listedCode gives rows of the listing's form in its place; see Survey.readCode. The first of
	// these queries ends each listing, and each is sent alone for as long as none has been answered.
	listedCode []string

	trust Trust
	// blind says that even a load of dbt's may leave the version as it was.
	blind bool
	// list gives the versions, or what complete makes them of; see Survey.list. Either may be unset.
	list     string
	complete func(*Survey, []relation) []*Probe
	// shaped says that the first line of what it gives of a table is the Shape.
	shaped bool
	// settle is sent first, if the run has written.
	settle string
	// usable, if set, says whether a connection with these settings can have versions.
	usable func(settings []string) bool

	// quoted and bare give the name under which the engine's catalog lists an identifier.
	quoted, bare func(string) string
	// schemaOnly says that a relation's name has no database.
	schemaOnly bool
}

//go:embed sql/*.sql
var queries embed.FS

func query(name string) string {
	text, err := queries.ReadFile("sql/" + name + ".sql")
	if err != nil {
		panic(err) // it is misspelt below
	}
	return string(text)
}

func asWritten(name string) string { return name }

// engines goes by dbt's adapter type. Snowflake, Databricks and Redshift enforce NOT NULL too, but
// there a mask that dbt's role cannot see may show NULL for a value.
var engines = map[string]engine{
	"duckdb": {
		describe: "duckdb", enforces: true, quoted: strings.ToLower, bare: strings.ToLower,
		trust: Held, list: "duckdb_versions", shaped: true, complete: fingerprintFile, usable: holdsFile,
		listedCode: []string{"duckdb_code", "duckdb_no_code"},
	},
	"postgres": {
		describe: "postgres", enforces: true, cascades: true, code: "postgres_code", quoted: asWritten, bare: strings.ToLower,
		trust: Tripwire, list: "postgres_versions", shaped: true, settle: "postgres_settle",
	},
	"redshift": {describe: "redshift", cascades: true, quoted: strings.ToLower, bare: strings.ToLower, trust: Tripwire, blind: true, list: "redshift_versions"},
	"mysql":    {describe: "mysql", enforces: true, quoted: asWritten, bare: asWritten, schemaOnly: true, trust: Tripwire, blind: true, list: "mysql_versions"},
	"mysql5":   {quoted: asWritten, bare: asWritten, schemaOnly: true, trust: Tripwire, blind: true, list: "mysql_versions"},
	"mariadb":  {quoted: asWritten, bare: asWritten, schemaOnly: true, trust: Tripwire, blind: true, list: "mysql_versions"},
	"snowflake": {
		describe: "snowflake", namesByPosition: true, quoted: asWritten, bare: strings.ToUpper,
		trust: Exact, list: "snowflake_versions", shaped: true, complete: lastCommits,
	},
	"bigquery": {lookUp: describeResources, enforces: true, quoted: asWritten, bare: asWritten, trust: Exact, complete: tableResources},
	"databricks": {
		describe: "databricks", quoted: strings.ToLower, bare: strings.ToLower,
		trust: Exact, list: "databricks_versions", complete: lastDatabricksCommits,
	},
	"spark":  {quoted: strings.ToLower, bare: strings.ToLower, schemaOnly: true, trust: Exact, complete: lastSparkCommits},
	"trino":  {describe: "trino", quoted: strings.ToLower, bare: strings.ToLower, trust: Exact, list: "trino_versions", complete: plannedSnapshots},
	"athena": {quoted: strings.ToLower, bare: strings.ToLower, trust: Tripwire, blind: true, list: "athena_versions"},
}

// place is a relation within its database.
type place struct{ schema, table string }

// database is the relations that one query can ask about.
type database struct {
	name  string
	nodes map[place][]*dbt.Node
}

func (e engine) databases(nodes []*dbt.Node) []*database {
	byName := map[string]*database{}
	for _, n := range nodes {
		if name, at, ok := e.locate(n.RelationName); ok {
			if byName[name] == nil {
				byName[name] = &database{name, map[place][]*dbt.Node{}}
			}
			byName[name].nodes[at] = append(byName[name].nodes[at], n)
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *database) int { return strings.Compare(a.name, b.name) })
}

func (db *database) places() []place {
	return slices.SortedFunc(maps.Keys(db.nodes), func(a, b place) int {
		return cmp.Or(strings.Compare(a.schema, b.schema), strings.Compare(a.table, b.table))
	})
}

// fill returns a query with the names in it.
func (db *database) fill(name string) string {
	var schemas, tables []string
	for at := range db.nodes {
		schemas, tables = append(schemas, at.schema), append(tables, at.table)
	}
	return strings.TrimSpace(strings.NewReplacer("{database}", db.name, "{schemas}", literals(schemas), "{tables}", literals(tables)).Replace(query(name)))
}

func literals(names []string) string {
	slices.Sort(names)
	return "'" + strings.Join(slices.Compact(names), "', '") + "'"
}

// locate reads a relation's name as compiled SQL spells it. It takes only names that can stand in
// a literal or between quotes as they are, and whose case every engine folds alike.
func (e engine) locate(relation string) (database string, at place, ok bool) {
	parts := strings.Split(relation, ".")
	if e.schemaOnly {
		parts = append([]string{"none"}, parts...)
	}
	if len(parts) != 3 {
		return "", at, false
	}
	for i, part := range parts {
		fold, allowed := e.bare, "_"
		if len(part) > 2 && part[0] == part[len(part)-1] && (part[0] == '"' || part[0] == '`') {
			part, fold, allowed = part[1:len(part)-1], e.quoted, "_- "
		}
		odd := func(r rune) bool {
			return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(allowed, r)
		}
		if part == "" || strings.ContainsFunc(part, odd) {
			return "", at, false
		}
		parts[i] = fold(part)
	}
	return parts[0], place{parts[1], parts[2]}, true
}
