package scans_test

import (
	"strings"
	"testing"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/lab/oracle/scans"
	"github.com/dbtprove/dbtprove/prover/provertest"
	"github.com/dbtprove/dbtprove/prover/scan"
)

// DuckDB counts some whole numbers in a bitmap and hashes the rest. Together they must be exact, for
// each type and at each end of both the bitmap and the type.
func TestABitmapFindsEachRepeatedKey(t *testing.T) {
	const edges = "0, 1, 65535, 65536, 65537, 16777214, 16777215, 16777216"
	values := map[string]string{
		"tinyint":  "-128, -1, 0, 127",
		"integer":  edges + ", -65536, -2147483648, 2147483647",
		"uinteger": edges + ", 4294967295",
		"bigint":   edges + ", 4295032832, -9223372036854775808, 9223372036854775807",
		"ubigint":  edges + ", 18446744073709551615",
		"hugeint":  edges + ", 18446744073709617152, -170141183460469231731687303715884105727",
	}
	for name := range strings.SplitSeq(*engines, ",") {
		if !strings.HasPrefix(name, "duckdb") {
			continue
		}
		w := open(t, name)
		for kind, list := range values {
			project := provertest.Project{Dialect: "duckdb", Sources: map[string]string{"keys": "k " + kind}}.Load(t, provertest.Unique("keys", "k"))
			trial, tally := scans.NewTrial(project, testsOf(project), func(*dbt.Node) bool { return false }), &scans.Tally{}
			if len(trial.Scans) != 1 || !strings.Contains(trial.Scans[0].SQL, "bitstring_agg") {
				t.Fatalf("a key of %s has no bitmap", kind)
			}
			distinct := strings.Split(list, ", ")
			tables := [][]string{{}, {"null", "null"}, append([]string{"null", "null"}, distinct...)}
			for _, repeated := range distinct {
				tables = append(tables, append([]string{repeated}, distinct...))
			}
			for _, keys := range tables {
				w.exec("create or replace table keys (k " + kind + ")")
				if len(keys) > 0 {
					w.exec("insert into keys values (" + strings.Join(keys, "), (") + ")")
				}
				if err := tally.Check(t.Context(), w.query, trial); err != nil {
					t.Fatalf("%s %v: %v", kind, keys, err)
				}
			}
			if tally.Cleared[scan.Fused] != 3 || tally.Caught != len(distinct) {
				t.Errorf("%s: %v %v", kind, tally, tally.Needless)
			}
		}
	}
}
