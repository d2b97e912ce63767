package engine_test

import (
	"fmt"
	"testing"

	"github.com/dbtprove/dbtprove/oracle/engine"
)

func TestRowsComeBackAsText(t *testing.T) {
	for _, name := range []string{"duckdb", "postgres"} {
		t.Run(name, func(t *testing.T) {
			e := engine.ForTest(t, name)
			if err := e.Exec(t.Context(), "create table t as select 1 as a, cast(null as text) as b, '' as c, 1.25 as d"); err != nil {
				t.Fatal(err)
			}
			if _, err := e.Query(t.Context(), "select cast(c as integer) from t"); err == nil {
				t.Error("a failed cast gave no error")
			}
			result, err := e.Query(t.Context(), "select * from t")
			if err != nil {
				t.Fatal(err)
			}
			if got, want := fmt.Sprint(result.Rows), "[[1 NULL  1.25]]"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}
