package advice

import "github.com/dbtprove/dbtprove/dbt"

// Saving is what a change takes off each build. It is negative if the change costs more than it frees.
type Saving struct {
	// Queries counts one for each table that has a test left to run, though a scan may unite several.
	Queries int
	// Seconds and Bytes go by what tests took when they last ran alone, where that is known. A new
	// test is priced as the dearest of its table, or else of those that it frees.
	Seconds float64
	Bytes   int64
}

// Price gives what a test took when it last ran alone, or zeros.
type Price func(test *dbt.Node) (seconds float64, bytes int64)

// tally holds the unproved tests of each table.
type tally struct {
	manifest *dbt.Manifest
	price    Price
	open     map[*dbt.Node]int
}

func newTally(m *dbt.Manifest, goals []Open, price Price) tally {
	if price == nil {
		price = func(*dbt.Node) (float64, int64) { return 0, 0 }
	}
	t := tally{m, price, map[*dbt.Node]int{}}
	for _, g := range goals {
		if test := m.Node(g.id); test != nil {
			t.open[t.table(test)]++
		}
	}
	return t
}

// table gives the relation in whose scan a test runs, or the test itself if it has its own query.
func (t tally) table(test *dbt.Node) *dbt.Node {
	if subject := t.manifest.Subject(test); subject != nil {
		return subject
	}
	return test
}

func (t tally) saving(a Advice) (s Saving) {
	change, freed := map[*dbt.Node]int{}, Saving{}
	for _, id := range a.Proves {
		if test := t.manifest.Node(id); test != nil {
			change[t.table(test)]--
			seconds, bytes := t.price(test)
			s.Seconds, s.Bytes = s.Seconds+seconds, s.Bytes+bytes
			freed.Seconds, freed.Bytes = max(freed.Seconds, seconds), max(freed.Bytes, bytes)
		}
	}
	for _, added := range a.Remedy.Tests {
		if added.Existing != nil {
			continue
		}
		change[added.On]++
		var price Saving
		for _, test := range added.On.Children {
			if test.Kind == dbt.Test {
				seconds, bytes := t.price(test)
				price.Seconds, price.Bytes = max(price.Seconds, seconds), max(price.Bytes, bytes)
			}
		}
		if price == (Saving{}) {
			price = freed
		}
		s.Seconds, s.Bytes = s.Seconds-price.Seconds, s.Bytes-price.Bytes
	}
	for table, by := range change {
		s.Queries += min(t.open[table], 1) - min(t.open[table]+by, 1)
	}
	return s
}
