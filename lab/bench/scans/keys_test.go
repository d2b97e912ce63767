package scans

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/lab/oracle/engine"
	pt "github.com/dbtprove/dbtprove/prover/provertest"
)

// DuckDB's bitmap gains on keys within its range, and must lose nothing on others.
func TestKeysOfEachSpread(t *testing.T) {
	p := pt.Project{Dialect: "duckdb", Sources: map[string]string{"keys": "k bigint"}}.Load(t, pt.Unique("keys", "k"))
	tests, s := scanOf(p)
	b := bench{t, engine.ForTest(t, "duckdb")}
	for _, spread := range [][2]string{
		{"in order", "i from numbers"},
		{"shuffled", "i * 7919 % 30000001 from numbers"},
		{"half NULL", "if(i % 2 = 0, i, null) from numbers"},
		{"with gaps", "i * 1000 from numbers"},
		{"negative", "-i from numbers"},
		{"hashed", "hash(i) >> 1 from numbers"},
		{"ten", "i from numbers limit 10"},
		{"ten in range", "i + 100000 from numbers limit 10"},
		{"none", "i from numbers limit 0"},
	} {
		b.query(fmt.Sprintf("create or replace table keys as with numbers(i) as (from range(%d)) select k::bigint as k from (select %s) t(k)", *rows, spread[1]))
		plain, _ := b.measure(alone(tests[0]))
		scanned, result := b.measure(s.SQL)
		if len(s.Cleared(result)) != 1 {
			t.Errorf("keys %s are not cleared: %v", spread[0], result)
		}
		t.Logf("%-12s CPU: %.3f s alone, %.3f s scanned", spread[0], plain.cpu.Seconds(), scanned.cpu.Seconds())
	}
}

// A view computes a key for each mention, unless the scan keeps it from that.
func TestKeysThatAViewComputes(t *testing.T) {
	for name := range strings.SplitSeq(*engines, ",") {
		t.Run(name, func(t *testing.T) {
			b := bench{t, engine.ForTest(t, name)}
			project := b.load()
			for _, key := range []string{"md5(code || '-' || cast(id as text))", "lower(code)"} {
				view := pt.Model{Name: "keyed", SQL: "select " + key + " as k from {by_text}", Materialized: "view"}
				b.query("create or replace view keyed as " + view.SQL)
				project.Models = []pt.Model{view}
				tests, s := scanOf(project.Load(t, pt.Unique("keyed", "k"), pt.NotNull("keyed", "k")))
				plain, _ := b.measure(lists.Map(tests, alone)...)
				scanned, result := b.measure(s.SQL)
				if len(s.Cleared(result)) != len(tests) {
					t.Errorf("%s is not cleared: %v", key, result)
				}
				t.Logf("%-36s CPU: %.2f s alone, %.2f s scanned", key, plain.cpu.Seconds(), scanned.cpu.Seconds())
			}
		})
	}
}
