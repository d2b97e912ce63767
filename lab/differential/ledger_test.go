package differential

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/dbtprove/dbtprove/server"
	"github.com/dbtprove/dbtprove/server/sidecar"
)

// remembering is a world whose runs share a ledger.
type remembering struct {
	*world
	flags []string
}

func newRemembering(t *testing.T, engine string) remembering {
	archive, err := txtar.ParseFile("testdata/ledger.txtar")
	must(t, err)
	w := remembering{newWorld(t, engine, usualDBT, archive), []string{"--ledger", t.TempDir()}}
	if engine == "postgres" {
		w.flags = append(w.flags, "--assume", "sole-writer")
	}
	w.sql(w.read("load.sql"))
	return w
}

// expect runs a command, and checks some tests' ways, or their status if they ran alone.
func (w remembering) expect(command string, want map[string]string) {
	w.Helper()
	o := w.prove(w.flags, strings.Fields(command))
	if strings.Contains(o.output, "will run: ") || o.status > 1 {
		w.Fatalf("%s:\n%s", command, o.output)
	}
	for _, name := range slices.Sorted(maps.Keys(want)) {
		results := o.named(name)
		if len(results) != 1 {
			w.Fatalf("%s: %d results of %s\n%s", command, len(results), name, o.output)
		}
		got := way(results[0])
		if got == "" {
			got = results[0].Status
		}
		if !slices.Contains(strings.Split(want[name], "|"), got) {
			defer w.Log(o.output)
			w.Errorf("%s: %s is %s, want %s", command, name, got, want[name])
		}
	}
}

const queried = "scanned|pass"

func TestLedger(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{"duckdb", "postgres"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := newRemembering(t, engine)
			ofSource := "remembered"
			if engine == "postgres" { // sole-writer covers no source
				ofSource = queried
			}
			w.expect("seed", nil)
			w.expect("run", nil)
			w.expect("test --threads 1", map[string]string{ // a premise must have ended
				"unique_names_id": "proved", "unique_mart_id": "proved", "unique_log_id": "proved",
				"unique_stg_people_name": queried,
			})
			w.expect("test", map[string]string{
				"unique_mart_id": "remembered", "unique_stg_people_name": "remembered", "not_null_names_id": "remembered",
				"source_unique_raw_visits_id": ofSource, "unique_stg_visits_id": ofSource, "in_time": queried,
			})
			w.expect("build -s mart log", map[string]string{"unique_log_id": "proved", "unique_mart_id": "proved"})

			w.sql("insert into raw.visits values (2, 2, 30)")
			w.expect("test", map[string]string{"unique_log_id": "remembered", "unique_stg_people_name": "remembered", "unique_stg_visits_id": "fail"})

			// The write keeps the size and the time of DuckDB's file.
			before, _ := os.Stat(w.path("w.duckdb"))
			w.sql("update dev.people set name = 'ann'; update dev.mart set id = 1; delete from dev.log")
			if before != nil {
				must(t, os.Chtimes(w.path("w.duckdb"), before.ModTime(), before.ModTime()))
			}
			w.expect("test", map[string]string{"unique_stg_people_name": "fail", "unique_mart_id": "fail", "unique_log_id": queried})
		})
	}
}

func TestWhatChangesWithNoWriteOfItsOwnIsNotRemembered(t *testing.T) {
	t.Parallel()
	w := remembering{newWorld(t, "postgres", usualDBT, txtar.Parse([]byte(`
-- models/base.sql --
select 1 as id
-- models/staged.sql --
{{ config(materialized='view') }} select * from {{ ref('base') }}
-- models/other.sql --
select 1 as id
-- models/shown.sql --
{{ config(materialized='view') }} select * from {{ ref('staged') }}
-- models/kept.sql --
{{ config(materialized='materialized_view') }} select * from {{ ref('staged') }}
-- models/named.sql --
{{ config(materialized='materialized_view') }} select s.id from dev.staged s, {{ ref('other') }} o
-- models/nested.sql --
select array_agg(s) as id from {{ ref('staged') }} s
-- models/apart.sql --
{{ config(materialized='view') }} select * from {{ ref('other') }}
-- models/frozen.sql --
{{ config(materialized='view') }} select id from {{ ref('other') }} where cast('now' as timestamp) > '2000-01-01'
-- models/heir.sql --
{{ config(post_hook=["create table dev.elder (id int)", "alter table {{ this }} inherit dev.elder"]) }} select 1 as id
-- tests/counted.sql --
{{ config(fail_calc='sum(id - 1)') }} select id from {{ ref('other') }}
-- tests/timed.sql --
{{ config(fail_calc="sum(case when now() < '2000-01-01' then id else 0 end)") }} select id from {{ ref('other') }}
-- models/schema.yml --
models:
- {name: shown, columns: &key [{name: id, data_tests: [unique]}]}
- {name: kept, columns: *key}
- {name: named, columns: *key}
- {name: nested, columns: *key}
- {name: apart, columns: *key}
- {name: frozen, columns: *key}
- {name: heir, columns: *key}
`))), []string{"--ledger", t.TempDir(), "--assume", "sole-writer"}}
	w.expect("run -s +staged", nil)
	w.expect("build -s other+ shown kept nested heir", map[string]string{"unique_named_id": queried})
	w.expect("build -s frozen test_type:data", map[string]string{
		"unique_apart_id": "remembered", "unique_heir_id": queried, "unique_frozen_id": "proved|" + queried, "timed": queried, "counted": "remembered",
	})
	// A column of nested stands on staged, so that its drop outdates every other table too.
	w.expect("build -s staged test_type:data", map[string]string{
		"unique_shown_id": "error", "unique_kept_id": "error", "unique_nested_id": "error",
		"unique_named_id": "error|" + queried, // nothing makes it wait for the drop
	})
}

// dbt and DuckDB print some types alike that differ. Each trap passes at first.
func TestLedgerSeesWhatAPrintedTypeLeavesOut(t *testing.T) {
	if !*all {
		t.Skip("it needs -all")
	}
	t.Parallel()
	w := remembering{newWorld(t, "duckdb", usualDBT, txtar.Parse([]byte(`
-- macros/ask.sql --
{% macro ask(relation) %}{% if execute %}{% do adapter.get_columns_in_relation(relation) %}{% endif %}{% endmacro %}
-- models/folded.sql --
{{ config(materialized='incremental', unique_key='code', on_schema_change='fail') }}
select distinct code {{ '' if is_incremental() else 'collate nocase' }} as code from {{ source('raw', 'events') }} where code is not null
-- models/exact.sql --
{{ config(materialized='incremental', unique_key='code') }}
select distinct code from {{ source('raw', 'events') }} where code is not null
-- models/events.sql --
{{ config(materialized='incremental', on_schema_change='append_new_columns', pre_hook="{{ ask(source('raw', 'events')) }}") }}
select id, ts from {{ source('raw', 'events') }} {% if is_incremental() %} where ts > (select max(ts) from {{ this }}) {% endif %}
-- models/tags.sql --
{{ config(contract={'enforced': true}) }}
select tag from (select unnest(tags) as tag from {{ source('raw', 'posts') }}) where tag in ('a', 'b')
-- models/schema.yml --
sources: [{name: raw, tables: [{name: events}, {name: posts}]}]
models:
- {name: folded, columns: &key [{name: code, data_tests: [unique]}]}
- {name: exact, columns: *key}
- {name: events, columns: [{name: id, data_tests: [not_null]}]}
- {name: tags, columns: [{name: tag, data_type: varchar, data_tests: [accepted_values: {name: tagged, values: [a, b]}]}]}
`))), []string{"--ledger", t.TempDir()}}
	w.sql(`create schema if not exists raw; create table raw.events as select 1 as id, 'a' as code, date '2024-01-01' as ts;
		create table raw.posts as select ['a'] as tags`)
	w.expect("build", map[string]string{"unique_folded_code": "proved|" + queried, "not_null_events_id": queried})
	w.sql(`alter table raw.events alter ts type timestamp;
		insert into raw.events values (null, 'b', '2024-01-01 10:00:00'), (2, 'B', '2024-01-01 11:00:00');
		create or replace table raw.posts as select list(tag) as tags from (select 'A' collate nocase as tag)`)
	w.expect("build", map[string]string{"unique_folded_code": "fail", "unique_exact_code": "proved", "not_null_events_id": "fail", "tagged": "fail"})
}

func TestTheSameBytesMayHaveAnotherCollation(t *testing.T) {
	if !*all {
		t.Skip("it needs -all")
	}
	t.Parallel()
	w := remembering{newWorld(t, "duckdb", usualDBT, txtar.Parse([]byte(`
-- models/schema.yml --
sources: [{name: raw, tables: [{name: nested, data_tests: [unique: {name: distinct_fields, column_name: s.a}]}]}]
`))), []string{"--ledger", t.TempDir()}}
	for _, load := range [][2]string{{"", queried}, {"collate nocase", "fail"}} {
		must(t, os.RemoveAll(w.path("w.duckdb")))
		w.sql("create table raw.nested as select {a: x " + load[0] + "} as s from (values ('a'), ('A')) v(x)")
		w.expect("test", map[string]string{"distinct_fields": load[1]})
	}
}

func TestLedgerAfterPlainDBT(t *testing.T) {
	if !*all {
		t.Skip("it needs -all")
	}
	t.Parallel()
	for _, engine := range []string{"duckdb", "postgres"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := newRemembering(t, engine)
			w.run(w.dbt, "build")
			w.expect("test", map[string]string{"unique_mart_id": queried})
			w.run(w.dbt, "docs", "generate")
			w.run(w.dbt, "clean")
			w.expect("test", map[string]string{"unique_mart_id": "remembered", "unique_stg_people_name": "remembered", "unique_log_id": "remembered"})

			w.write("models/log.sql", "{{ config(materialized='incremental') }} select 1 as id, 1 as n")
			w.write("models/stg_people.sql", "{{ config(materialized='view') }} select id, 'a' as name from {{ ref('people') }}")
			w.run(w.dbt, "run", "-s", "log", "stg_people")
			w.expect("test", map[string]string{"unique_log_id": "fail", "unique_stg_people_name": "fail"})
		})
	}
}

func TestLedgerAfterADefinitionChanges(t *testing.T) {
	if !*all {
		t.Skip("it needs -all")
	}
	t.Parallel()
	for engine, hiding := range map[string]string{
		"duckdb":   "create macro SIGN(x) as -1",
		"postgres": "create function sign(integer) returns integer return -1",
	} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := newRemembering(t, engine)
			w.sql("create type mood as enum ('Ann', 'Bob')")
			w.write("tests/cast.sql", "select * from {{ ref('people') }} where cast(name as mood) is null")
			w.write("tests/call.sql", "select * from {{ ref('people') }} where sign(id) < 0")
			w.expect("build -s people", nil)
			w.expect("test -s people", map[string]string{"cast": queried, "call": "remembered"})
			w.sql(hiding)
			w.expect("test -s people", map[string]string{"call": "fail"})
		})
	}
}

func TestLedgerOfASidecarServesPlainCommands(t *testing.T) {
	if !*all {
		t.Skip("it needs -all")
	}
	t.Parallel()
	w := newRemembering(t, "duckdb")
	served, err := sidecar.Listen(server.New(server.Config{Memory: 1 << 30}).WithLedger(t.TempDir(), "1"),
		sidecar.Config{Address: "unix:" + filepath.Join(shared.dir, "remembering")})
	must(t, err)
	go served.Serve(t.Context()) //nolint:errcheck // dbt would find nobody
	env := []string{"DBTPROVE_SKIP=" + served.Address()}
	w.plainly(env, "seed")
	w.plainly(env, "run")
	w.expectOutput(w.plainly(env, "test"), 0, "proved unique_mart_id")
	o := w.plainly(env, "test", "--debug", "--exclude", "in_time")
	if w.expectOutput(o, 0, "9 remembered"); strings.Contains(o.output, "On test.") {
		t.Errorf("a remembered test sent a query:\n%s", o.output)
	}
}

func TestLedgerServesARetry(t *testing.T) {
	if !*all {
		t.Skip("it needs -all")
	}
	t.Parallel()
	for _, engine := range []string{"duckdb", "postgres"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := newRemembering(t, engine)
			mart := w.read("models/mart.sql")
			w.write("models/mart.sql", mart+" where no_such_column")
			w.expect("build", map[string]string{"unique_mart_id": "skipped"})
			w.write("models/mart.sql", mart)
			w.expect("retry", map[string]string{"unique_mart_id": "proved"})
		})
	}
}

func TestLedgerServesOneMartAndSlimCI(t *testing.T) {
	if !*all {
		t.Skip("it needs -all")
	}
	t.Parallel()
	for _, engine := range []string{"duckdb", "postgres"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := newRemembering(t, engine)
			proved := map[string]string{"unique_mart_id": "proved"}
			w.expect("build --target prod", proved)
			w.expect("build --target prod -s mart", proved)
			w.expect("build --target prod -s log", map[string]string{"unique_log_id": "proved"})
			w.write("state/manifest.json", w.read("target/manifest.json"))
			w.write("models/mart.sql", "select id, name, 1 as one from {{ ref('names') }}")
			w.expect("build -s state:modified+ --defer --state state", proved)
			w.expect("test --target prod -s stg_people names", map[string]string{"unique_names_id": "remembered", "unique_stg_people_name": "remembered"})
		})
	}
}
