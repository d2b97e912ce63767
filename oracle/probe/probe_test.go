package probe_test

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"github.com/dbtprove/dbtprove/oracle/engine"
	"github.com/dbtprove/dbtprove/oracle/probe"
)

var (
	engines = flag.String("engines", "duckdb,postgres", "the engines to probe")
	rows    = flag.Int("rows", 24, "the most rows for one expression")
	stride  = flag.Int("stride", 8, "run one in so many expressions, beyond one for each entry")
	only    = flag.String("only", "", "a pattern that chooses expressions")
)

func TestNoClaimIsFalse(t *testing.T) {
	for name := range strings.SplitSeq(*engines, ",") {
		t.Run(name, func(t *testing.T) {
			options := probe.Options{Rows: *rows, Stride: *stride, Complain: func(s string) { t.Error(s) }}
			if *only != "" {
				options.Only = regexp.MustCompile(*only).MatchString
			}
			report, err := probe.Run(t.Context(), engine.ForTest(t, name), options)
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("%d expressions, %d results held against plans", report.Expressions, report.Results)
		})
	}
}
