// Package scans measures what the tests of some large relations cost an engine: one by one, batched
// as dbt 2 does, and as scans.
//
//	go -C lab test ./bench/scans -v -rows 2000000
package scans

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/lab/oracle/engine"
	oracle "github.com/dbtprove/dbtprove/lab/oracle/scans"
	"github.com/dbtprove/dbtprove/prover"
	pt "github.com/dbtprove/dbtprove/prover/provertest"
	"github.com/dbtprove/dbtprove/prover/scan"
)

var (
	engines = flag.String("engines", "duckdb,postgres", "the engines to measure")
	rows    = flag.Int("rows", 2000, "the rows of each table")
	repeat  = flag.Int("repeat", 1, "take the best of so many runs")
	delay   = flag.Duration("delay", 200*time.Millisecond, "what a cloud warehouse adds to each statement")
)

const columns = "id integer, code text, customer integer, line integer, amount integer, status text, low integer, high integer"

// The relations: three tables, and three views of the last.
var (
	tables = []string{"by_number", "by_text", "by_pair"}
	views  = []pt.Model{
		{Name: "renaming", SQL: "select id, code, customer, line, cast(amount as bigint) as amount, lower(status) as status, low, high from {by_pair}"},
		{Name: "joining", SQL: "select t.* from {by_pair} t left join {customers} c on c.id = t.customer where c.id >= 0 or t.line < 0"},
		{Name: "deduplicating", SQL: "select * from (select *, row_number() over (partition by code order by low) as place from {by_pair}) t where place = 1"},
	}
)

// tenTests is about the mix that real projects have.
func tenTests(on string) []pt.Test {
	key := map[string]pt.Test{"by_text": pt.Unique(on, "code"), "by_pair": pt.UniqueCombination(on, "customer", "line")}[on]
	if key.SQL == "" {
		key = pt.Unique(on, "id")
	}
	return append(lists.Map([]string{"id", "code", "customer", "amount", "status"}, func(c string) pt.Test { return pt.NotNull(on, c) }),
		key, pt.AcceptedValues(on, "status", "'a'", "'b'", "'c'"), pt.Relationships(on, "customer", "customers", "id"),
		pt.ExpressionIsTrue(on, "amount >= 0"), pt.ExpressionIsTrue(on, "low <= high"))
}

// batched puts the tests of each of the two kinds that dbt 2 batches in one UNION ALL.
func batched(tests []*dbt.Node) (statements []string) {
	batches := map[string][]string{}
	for _, test := range tests {
		if kind := test.TestMetadata.Name; kind == "not_null" || kind == "unique" {
			batches[kind] = append(batches[kind], alone(test))
		} else {
			statements = append(statements, alone(test))
		}
	}
	for _, batch := range batches {
		statements = append(statements, strings.Join(batch, "\nunion all "))
	}
	return statements
}

func alone(test *dbt.Node) string {
	return "select count(*) from (" + test.CompiledCode + ") dbt_internal_test"
}

// scanOf returns a project's tests, and the scan that they share if none is proved.
func scanOf(p *prover.Project) ([]*dbt.Node, *scan.Scan) {
	tests := slices.DeleteFunc(slices.Clone(p.Manifest.Nodes), func(n *dbt.Node) bool { return n.Kind != dbt.Test })
	return tests, oracle.NewTrial(p, tests, func(*dbt.Node) bool { return false }).Scans[0]
}

type cost struct {
	statements, rowsRead int
	cpu                  time.Duration
}

func (c cost) plus(d cost) cost {
	return cost{c.statements + d.statements, c.rowsRead + d.rowsRead, c.cpu + d.cpu}
}

func (c cost) delayed() time.Duration { return c.cpu + time.Duration(c.statements)**delay }

type bench struct {
	*testing.T
	engine.Engine
}

var local = strings.NewReplacer(`"db"."main".`, "", "{", "", "}", "")

func (b bench) query(sql string) [][]string {
	result, err := b.Query(b.Context(), local.Replace(sql))
	if err != nil {
		b.Fatalf("%v\n%s", err, sql)
	}
	return lists.Map(result.Rows, func(row []engine.Value) []string { return lists.Map(row, engine.Value.String) })
}

func (b bench) number(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		b.Fatal(err)
	}
	return n
}

// meter reads the CPU time of the engine's process, and PostgreSQL's own count of rows.
func (b bench) meter() cost {
	if b.Dialect() == "duckdb" {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return cost{cpu: time.Duration(usage.Utime.Nano() + usage.Stime.Nano())}
	}
	row := b.query("select pg_backend_pid(), sum(seq_tup_read) from pg_stat_xact_user_tables")[0]
	stat, err := os.ReadFile("/proc/" + row[0] + "/schedstat")
	if err != nil {
		b.Skip(err)
	}
	return cost{rowsRead: b.number(row[1]), cpu: time.Duration(b.number(strings.Fields(string(stat))[0]))}
}

func (b bench) measure(statements ...string) (c cost, last [][]string) {
	for i := range *repeat {
		before := b.meter()
		for _, sql := range statements {
			last = b.query(sql)
		}
		if after := b.meter(); i == 0 || after.cpu-before.cpu < c.cpu {
			c = cost{len(statements), after.rowsRead - before.rowsRead, after.cpu - before.cpu}
		}
	}
	return c, last
}

func (b bench) load() pt.Project {
	project := pt.Project{Dialect: b.Dialect(), Sources: map[string]string{"customers": "id integer"}}
	b.query(fmt.Sprintf("create table customers as select cast(i as integer) as id from generate_series(0, %d) g(i)", *rows/40))
	for _, table := range tables {
		project.Sources[table] = columns
		b.query("create table " + table + " (" + columns + ")")
		b.query(fmt.Sprintf(`insert into %s select cast(i as bigint) * 7919 %% 2147483647, md5(cast(i as text)), i %% %[3]d, floor(i / %[3]d),
			i %% 1000, chr(cast(97 + i %% 3 as integer)), i, i + i %% 7 from generate_series(1, %[2]d) g(i)`, table, *rows, *rows/40))
	}
	for _, view := range views {
		view.Materialized = "view"
		project.Models = append(project.Models, view)
		b.query("create view " + view.Name + " as " + view.SQL)
	}
	if b.Dialect() == "postgres" {
		// One process does all the work, so that its time and its counts are the whole.
		lists.Map([]string{"vacuum analyze", "set max_parallel_workers_per_gather = 0", "begin"}, b.query)
	}
	return project
}

func TestScansCostLess(t *testing.T) {
	for name := range strings.SplitSeq(*engines, ",") {
		t.Run(name, func(t *testing.T) {
			b := bench{t, engine.ForTest(t, name)}
			project := b.load()
			var total [3]cost
			for _, on := range append(tables, lists.Map(views, func(m pt.Model) string { return m.Name })...) {
				tests, s := scanOf(project.Load(t, tenTests(on)...))
				plain, _ := b.measure(lists.Map(tests, alone)...)
				batches, _ := b.measure(batched(tests)...)
				scanned, result := b.measure(s.SQL)
				if len(s.Cleared(result)) != len(tests) {
					t.Errorf("the scan of %s does not clear its tests: %v", on, result)
				}
				report(t, on, plain, batches, scanned)
				total = [3]cost{total[0].plus(plain), total[1].plus(batches), total[2].plus(scanned)}
			}
			report(t, "all", total[0], total[1], total[2])
			if 3*total[2].rowsRead > total[0].rowsRead {
				t.Errorf("the scans read %d rows, and the tests %d", total[2].rowsRead, total[0].rowsRead)
			}
		})
	}
}

func report(t *testing.T, name string, plain, batches, scanned cost) {
	ratio := func(a, b time.Duration) float64 { return float64(a) / float64(b) }
	t.Logf("%-13s CPU: %.2f s alone; scan/alone %.2f, scan/batched %.2f; with the delay %.2f, %.2f; rows read %d/%d",
		name, plain.cpu.Seconds(), ratio(scanned.cpu, plain.cpu), ratio(scanned.cpu, batches.cpu),
		ratio(scanned.delayed(), plain.delayed()), ratio(scanned.delayed(), batches.delayed()), scanned.rowsRead, plain.rowsRead)
}
