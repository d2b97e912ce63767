package skip

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
)

// A simulated warehouse holds relations of one column, id, in which 0 stands for NULL.

// shape is a model's SQL over its parent, with what that computes.
type shape struct {
	sql  string
	rows func(parent []int, late bool) []int
}

var (
	copies   = &shape{"select id from {}", func(rows []int, _ bool) []int { return slices.Clone(rows) }}
	distinct = &shape{"select distinct id from {}", func(rows []int, _ bool) []int { return slices.Compact(slices.Sorted(slices.Values(rows))) }}
	filters  = &shape{"select id from {} where id is not null", func(rows []int, _ bool) []int {
		return slices.DeleteFunc(slices.Clone(rows), func(id int) bool { return id == 0 })
	}}
	doubles = &shape{"select id from {} union all select id from {}", func(rows []int, _ bool) []int { return slices.Concat(rows, rows) }}
	expires = &shape{"select case when current_date < date '2030-01-01' then id end as id from {}", func(rows []int, late bool) []int {
		if late {
			return make([]int, len(rows))
		}
		return slices.Clone(rows)
	}}
)

// stored is a table, or a view if it has a shape.
type stored struct {
	rows        []int
	shape       *shape
	parent, sql string
	version     int
	notNull     bool // as a constraint
}

// simulated is a warehouse of one of four kinds: "duckdb", "snowflake", "postgres", or "redshift", whose tripwire never trips.
type simulated struct {
	adapter   string
	relations map[string]stored
	// commits numbers the writes, and file and log are the last in DuckDB's file and in its log.
	commits, file, log int
	late               bool     // the date is past 2030
	macro              []string // the row that lists one
}

func (w *simulated) put(name string, r stored) {
	w.commits++
	r.version, w.log = w.commits, w.commits
	w.relations[name] = r
}

func (w *simulated) checkpoint() { w.file, w.log = max(w.file, w.log), 0 }

func (w *simulated) backup() simulated {
	backup := *w
	backup.relations = maps.Clone(w.relations)
	return backup
}

func (w *simulated) read(name string) []int {
	r := w.relations[name]
	if r.shape != nil {
		return r.shape.rows(w.read(r.parent), w.late)
	}
	return r.rows
}

// passes evaluates a test that is named unique_x or not_null_x.
func (w *simulated) passes(test *dbt.Node) bool {
	rows := w.read(test.Parents[0].Name)
	present := filters.rows(rows, false)
	if strings.HasPrefix(test.Name, "unique") {
		return len(distinct.rows(present, false)) == len(present)
	}
	return len(present) == len(rows)
}

var layoutArm = regexp.MustCompile(`(?s)select '(\d+)' as relation.*?pragma_storage_info\('"db"."main"."(\w+)"`)

var snowflakeArm = regexp.MustCompile(`select '(\d+)' as relation.*ref_entity_name => '"DB"."MAIN"."(\w+)"'`)

func (w *simulated) answer(q *Query) *Reply {
	reply := &Reply{}
	switch {
	case q.Scan != nil && slices.ContainsFunc(q.Scan.Tests, func(test *dbt.Node) bool { return !w.passes(test) }):
		reply.Error = "some row fails"
	case q.Scan != nil:
		reply.Rows = q.Scan.Clean()
	case strings.Contains(q.SQL, "as readers"):
		reply.Rows = [][]string{slices.Repeat([]string{"[]"}, 6)}
	case q.File != "":
		reply.Rows = [][]string{{"1", "1", fmt.Sprint(w.log)}}
		for _, spans := range q.Spans {
			digest := spans // a table's one block is numbered as its version is
			if strings.HasPrefix(spans, "0+") {
				digest = fmt.Sprint(w.file)
			}
			reply.Rows[0] = append(reply.Rows[0], digest)
		}
	case layoutArm.MatchString(q.SQL):
		for _, arm := range layoutArm.FindAllStringSubmatch(q.SQL, -1) {
			if version := w.relations[arm[2]].version; version <= w.file {
				reply.Rows = append(reply.Rows, []string{arm[1], "layout", "1", fmt.Sprint(version), "false", "1"})
			}
		}
	case strings.HasPrefix(q.SQL, "checkpoint"):
		w.checkpoint()
	case snowflakeArm.MatchString(q.SQL):
		for _, arm := range snowflakeArm.FindAllStringSubmatch(q.SQL, -1) {
			r := w.relations[strings.ToLower(arm[2])]
			if r.shape != nil {
				r.version = 0
			}
			reply.Rows = append(reply.Rows, []string{arm[1], fmt.Sprint(r.version)})
		}
	case strings.Contains(q.SQL, "'listing' as part"):
		listing, describe, _ := strings.Cut(q.SQL, "select *, 'fact'")
		for _, row := range w.answer(&Query{SQL: strings.Replace(listing, "as part", "", 1)}).Rows {
			reply.Rows = append(reply.Rows, slices.Concat(row, []string{"", "listing"}))
		}
		for _, row := range w.answer(&Query{SQL: describe}).Rows {
			reply.Rows = append(reply.Rows, append(row, "fact"))
		}
	default:
		if strings.Contains(q.SQL, "'answered'") {
			reply.Rows = append(reply.Rows, []string{"", "", "answered", "", ""})
		}
		if w.macro != nil && strings.Contains(q.SQL, "duckdb_functions") {
			reply.Rows = append(reply.Rows, w.macro)
		}
		for name, r := range w.relations {
			at, column := []string{"main", name}, "id"
			if w.adapter == "snowflake" {
				at, column = []string{"MAIN", strings.ToUpper(name)}, "ID"
			}
			if !strings.Contains(q.SQL, "'"+at[1]+"'") {
				continue
			}
			mark := map[string]string{"duckdb": fmt.Sprint(r.notNull, "\nsession\nw.duckdb"), "postgres": fmt.Sprint(r.notNull, "\n", r.version), "snowflake": "ddl", "redshift": "oid"}[w.adapter]
			switch versions := strings.Contains(q.SQL, "as mark"); {
			case versions && r.shape != nil:
				reply.Rows = append(reply.Rows, append(at, "view", "session", r.sql))
			case versions:
				reply.Rows = append(reply.Rows, append(at, "table", mark, ""))
			case r.shape == nil:
				reply.Rows = append(reply.Rows, slices.Concat(at, []string{"table", "0", "", ""}), slices.Concat(at, []string{"column", "1", column, "integer"}))
				if r.notNull {
					reply.Rows = append(reply.Rows, slices.Concat(at, []string{"not null", "1", column, ""}))
				}
			}
		}
	}
	return reply
}
