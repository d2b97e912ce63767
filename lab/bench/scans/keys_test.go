package scans

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/lab/oracle/engine"
	oracle "github.com/dbtprove/dbtprove/lab/oracle/scans"
	pt "github.com/dbtprove/dbtprove/prover/provertest"
)

// DuckDB's bitmap gains on keys within its range, and must lose nothing on others.
func TestKeysOfEachSpread(t *testing.T) {
	p := pt.Project{Dialect: "duckdb", Sources: map[string]string{"keys": "k bigint"}}.Load(t, pt.Unique("keys", "k"))
	test := p.Manifest.Nodes[slices.IndexFunc(p.Manifest.Nodes, func(n *dbt.Node) bool { return n.Kind == dbt.Test })]
	s := oracle.NewTrial(p, []*dbt.Node{test}, func(*dbt.Node) bool { return false }).Scans[0]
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
		plain, _ := b.measure(alone(test))
		scanned, result := b.measure(s.SQL)
		if len(s.Cleared(result)) != 1 {
			t.Errorf("keys %s are not cleared: %v", spread[0], result)
		}
		t.Logf("%-12s CPU: %.3f s alone, %.3f s scanned", spread[0], plain.cpu.Seconds(), scanned.cpu.Seconds())
	}
}
