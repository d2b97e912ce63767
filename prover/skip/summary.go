package skip

import (
	"cmp"
	"slices"

	"github.com/dbtprove/dbtprove/dbt"
)

// Cost is what running tests took in earlier runs.
type Cost struct {
	Seconds float64
	Bytes   int64
}

// costOf reads what a test cost, or returns nil. A test that the dbt module answered carries on
// the cost of its last real run.
func costOf(result dbt.Result) *Cost {
	response := result.AdapterResponse
	if own, skipped := response["dbtprove"].(map[string]any); skipped {
		seconds, known := own["seconds_saved"].(float64)
		bytes, _ := own["bytes_saved"].(float64)
		if !known {
			return nil
		}
		return &Cost{seconds, int64(bytes)}
	}
	if result.Status == "error" {
		return nil
	}
	for _, key := range []string{"bytes_billed", "bytes_processed", "data_scanned_in_bytes"} { // BigQuery's and Athena's
		if bytes, ok := response[key].(float64); ok {
			return &Cost{result.Seconds, int64(bytes)}
		}
	}
	return &Cost{Seconds: result.Seconds}
}

// Cost returns what a test cost when it last ran, or nil if that is not known.
func (r *Run) Cost(test *dbt.Node) *Cost { return r.record(test).cost }

// Decision returns the last decision about a test. It is zero if there was none.
func (r *Run) Decision(test *dbt.Node) Decision {
	return *cmp.Or(r.record(test).decision, &Decision{})
}

// Summary counts the data tests that have run or been skipped.
type Summary struct {
	Skipped, Run int
	Kept         []KeptGroup // the largest first
	Saved        Cost
	Costed       int         // how many of the skipped tests Saved covers
	Contradicted []*dbt.Node // could be skipped, but ran and did not pass
	Barred       *Kept       // why the run as a whole allows no skipping, if it does not
}

// KeptGroup is the tests that are kept for one kind of reason.
type KeptGroup struct {
	Example *Kept
	Tests   []*dbt.Node
}

// Summary counts what is known so far.
func (r *Run) Summary() Summary {
	s := Summary{Barred: cmp.Or(r.barred(), r.withheld)}
	for _, n := range r.manifest.Nodes {
		switch record, decision := r.record(n), r.Decision(n); {
		case record.status == "":
		case decision.Proof == nil:
			s.Run++
			s.keep(n, decision.Kept)
		case record.status != "pass" || !r.ahead && record.passed.at != r.now && r.manifest.ShowsEmpty(n, "pass", new(int64)):
			s.Contradicted = append(s.Contradicted, n)
		default:
			s.Skipped++
			if record.cost != nil {
				s.Saved = Cost{s.Saved.Seconds + record.cost.Seconds, s.Saved.Bytes + record.cost.Bytes}
				s.Costed++
			}
		}
	}
	slices.SortStableFunc(s.Kept, func(a, b KeptGroup) int { return len(b.Tests) - len(a.Tests) })
	return s
}

func (s *Summary) keep(test *dbt.Node, kept *Kept) {
	if kept == nil {
		return
	}
	i := slices.IndexFunc(s.Kept, func(g KeptGroup) bool { return g.Example.Code == kept.Code })
	if i < 0 {
		i, s.Kept = len(s.Kept), append(s.Kept, KeptGroup{Example: kept})
	}
	s.Kept[i].Tests = append(s.Kept[i].Tests, test)
}
