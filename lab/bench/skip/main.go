// Command skip measures what testing costs under dbtprove, against plain dbt and against batching as
// dbt 2 does. It fails if any node ends otherwise than under plain dbt. It needs Linux.
//
//	go build -o dbtprove ./cmd/dbtprove && go -C lab run ./bench/skip -dbtprove ../dbtprove
//
// dbt has one thread, so on an idle machine its tests take their CPU time and their delays. That sum is
// given beside the wall time, which other load spoils. Each run has an empty ledger.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/txtar"

	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/lab/oracle/engine"
)

var (
	dbtProgram = flag.String("dbt", "dbt", "dbt, with dbt-duckdb and dbt-postgres")
	program    = flag.String("dbtprove", "dbtprove", "the program to measure")
	models     = flag.Int("models", 100, "tiny tables, each with 4 tests")
	rows       = flag.Int("rows", 2_000_000, "rows under each large table and view")
	delay      = flag.Duration("delay", 200*time.Millisecond, "what each statement waits, with large tables")
	repeat     = flag.Int("repeat", 1, "take the median of so many runs, with large tables")
	cases      = flag.String("cases", "duckdb,postgres,tiny", "what to measure")

	//go:embed testdata/large.txtar
	largeProject []byte
)

const duckDB = "{type: duckdb, path: w.duckdb, schema: dev, threads: 1, settings: {threads: 1}}"

func main() {
	flag.Parse()
	log.SetFlags(0)
	for _, name := range []*string{dbtProgram, program} {
		path, err := exec.LookPath(*name)
		if err == nil {
			*name, err = filepath.Abs(path)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	measures := map[string]func() error{"duckdb": func() error { return large(duckDB) }, "postgres": onPostgres, "tiny": tiny}
	for name := range strings.SplitSeq(*cases, ",") {
		if measures[name] == nil {
			log.Fatalf("there is no case %q", name)
		}
		fmt.Printf("\n%s\n", name)
		if err := measures[name](); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}

func onPostgres() (err error) {
	ctx := context.Background()
	cluster, err := engine.Open(ctx, "postgres")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Close()) }()
	if err := cluster.Exec(ctx, "reset role"); err != nil {
		return err
	}
	found, err := cluster.Query(ctx, `select current_setting('unix_socket_directories'), split_part(pg_read_file('postmaster.pid'), e'\n', 1)`)
	if err != nil {
		return err
	}
	const output = "{type: postgres, host: %q, port: 5432, user: postgres, password: '', dbname: postgres, schema: dev, threads: 1}"
	return large(fmt.Sprintf(output, found.Rows[0][0].Text), "STOPWATCH_SERVER="+found.Rows[0][1].Text)
}

// large builds the tables once. Each contender then builds the views and runs all tests, and is
// charged what that takes beyond plain dbt's building them with no tests.
func large(output string, env ...string) (err error) {
	p, err := newProject(txtar.Parse(largeProject), output, append(env, fmt.Sprint("ROWS=", *rows)))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(p.dir)) }()
	for _, selection := range []string{"raw_orders raw_customers", "source:raw+"} {
		if _, err := p.run(0, *dbtProgram, "run", "--select", selection); err != nil {
			return err
		}
	}
	selecting := func(excluded string) []string {
		return []string{"--select", "resource_type:test config.materialized:view", "--exclude", excluded}
	}
	names := []string{"dbt", "batched", "dbtprove"}
	commands := [][]string{
		slices.Concat([]string{*dbtProgram, "build"}, selecting("tag:batched")),
		slices.Concat([]string{*dbtProgram, "build"}, selecting("test_name:unique test_name:not_null")),
		slices.Concat([]string{*program, "build", "--dbt", *dbtProgram, "--"}, selecting("tag:batched")),
		{*dbtProgram, "build", "--select", "config.materialized:view", "--exclude", "resource_type:test"},
	}
	runs := make([][]measure, len(commands))
	for range max(1, *repeat) { // in turns, so that other load slows all alike
		for i, command := range commands {
			m, err := p.run(*delay, command[0], command[1:]...)
			if err != nil {
				return err
			}
			runs[i] = append(runs[i], m)
		}
	}
	var taken []measure
	fmt.Printf("| | Statements | CPU s | Of that, in statements | With a delay of %v | Wall s, with the delay |\n|---|--:|--:|--:|--:|--:|\n", *delay)
	for i, name := range names {
		m := median(runs[i]).less(median(runs[len(names)]))
		taken = append(taken, m)
		fmt.Printf("| %s | %d | %.2f | %.2f | %.1f | %.1f |\n", name, m.Statements, m.CPU, m.Engine, m.delayed(), m.Wall)
	}
	ours := taken[2]
	for i, m := range taken[:2] {
		fmt.Printf("| against %s | | %.2f | %.2f | %.2f | %.2f |\n", names[i], ours.CPU/m.CPU, ours.Engine/m.Engine, ours.delayed()/m.delayed(), ours.Wall/m.Wall)
	}
	return errors.Join(lists.Map(runs[2], func(m measure) error { return m.endsAs(runs[0][0]) })...)
}

// tiny times whole builds, side by side so that other load slows both alike.
func tiny() (err error) {
	archive, schema := &txtar.Archive{Files: txtar.Parse(largeProject).Files[:1]}, []byte("models:\n")
	for i := range *models {
		from := "(select range as id, range % 7 as n, 'a' as kind from range(10))"
		if width := max(1, *models/5); i >= width {
			from = fmt.Sprintf("{{ ref('m%d') }}", i-width)
		}
		// Each column goes through a function that might break its tests.
		sql := "select try_cast(reverse(id::text) as bigint) as id, try_cast(reverse(n::text) as bigint) as n, regexp_replace(kind, 'x', 'y') as kind from "
		archive.Files = append(archive.Files, txtar.File{Name: fmt.Sprintf("models/m%d.sql", i), Data: []byte(sql + from)})
		schema = fmt.Appendf(schema, "- {name: m%d, columns: [{name: id, data_tests: [unique, not_null]}, {name: n, data_tests: [not_null]},"+
			" {name: kind, data_tests: [accepted_values: {values: [a, b]}]}]}\n", i)
	}
	archive.Files = append(archive.Files, txtar.File{Name: "models/schema.yml", Data: schema})
	var taken [2]measure
	var both errgroup.Group
	for i, command := range [][]string{{*dbtProgram, "build"}, {*program, "build", "--dbt", *dbtProgram}} {
		both.Go(func() error {
			p, err := newProject(archive, duckDB, nil)
			if err == nil {
				taken[i], err = p.run(0, command[0], command[1:]...)
			}
			return errors.Join(err, os.RemoveAll(p.dir))
		})
	}
	if err := both.Wait(); err != nil {
		return err
	}
	plain, ours := taken[0], taken[1]
	fmt.Printf("%d → %d statements; CPU s of the nodes %.1f → %.1f (%.2f), and of the whole command %.1f → %.1f (%.2f)\n",
		plain.Statements, ours.Statements, plain.CPU, ours.CPU, ours.CPU/plain.CPU, plain.whole, ours.whole, ours.whole/plain.whole)
	return ours.endsAs(plain)
}
