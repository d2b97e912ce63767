package selection_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dbtprove/dbtprove/dbt"
	. "github.com/dbtprove/dbtprove/dbt/internal/dbttest"
	"github.com/dbtprove/dbtprove/dbt/selection"
)

func small(t testing.TB, version, sourceSchema string) *dbt.Manifest {
	return Entries{
		"metadata":            {"dbt_version": version},
		"source.shop.raw.a":   {"schema": sourceSchema},
		"model.shop.stg_a":    {"fqn": []string{"shop", "staging", "stg_a"}, "original_file_path": "models/stg_a.sql"},
		"test.shop.not_blank": {"depends_on": Reads("model.shop.stg_a")},
	}.Manifest(t)
}

func TestIDs(t *testing.T) {
	m := small(t, "1.11.0", "")
	if got, err := selection.Select(m, selection.Request{IDs: []string{"model.shop.stg_a"}}); err != nil || !slices.Equal(ids(got), []string{"model.shop.stg_a"}) {
		t.Errorf("got %v, %v", ids(got), err)
	}
	if _, err := selection.Select(m, selection.Request{IDs: []string{"stg_a"}}); err == nil {
		t.Error("an unknown id was accepted")
	}
}

func TestWhatTheManifestCannotSettleAsksForIDs(t *testing.T) {
	for _, c := range []struct {
		atom  string
		state *dbt.Manifest
	}{
		{"state:new", nil}, {"result:fail", nil}, {"source_status:fresher", nil},
		{"state:modified", small(t, "1.10.0", "")}, {"state:modified", small(t, "1.11.0", "prod")},
	} {
		_, err := selection.Select(small(t, "1.11.0", ""), selection.Request{Select: []string{c.atom}, State: c.state})
		if !errors.Is(err, selection.ErrNeedsIDs) {
			t.Errorf("%s: %v", c.atom, err)
		}
	}
}

func TestBareGlobFollowsTheRelease(t *testing.T) {
	for version, unmatched := range map[string]bool{"1.11.15": true, "1.11.16": false, "1.12.5": true, "1.12.6": false} {
		got, err := selection.Select(small(t, version, ""), selection.Request{Select: []string{"stg_*"}})
		if err != nil || slices.Equal(got.Unmatched, []string{"stg_*"}) != unmatched {
			t.Errorf("%s: got %v, %v", version, ids(got), err)
		}
	}
}

// tree has models that each read the one with half their number, with four tests each.
func tree(t testing.TB, models int) (m *dbt.Manifest, names []string) {
	e := Entries{}
	for i := 1; i <= models; i++ {
		id := fmt.Sprint("model.shop.m", i)
		e[id] = Object{"depends_on": Reads(fmt.Sprint("model.shop.m", i/2)), "original_file_path": fmt.Sprint("models/", i%50, "/m", i, ".sql")}
		for j := range 4 {
			e[fmt.Sprint("test.shop.t", i, "_", j)] = Object{"depends_on": Reads(id)}
		}
		names = append(names, fmt.Sprint("shop.m", i))
	}
	return e.Manifest(t), names
}

func TestManyNames(t *testing.T) {
	m, names := tree(t, 100)
	if got, err := selection.Select(m, selection.Request{Select: names[:60]}); err != nil || got.Nodes.Len() != 300 {
		t.Errorf("got %d nodes, %v", got.Nodes.Len(), err)
	}
}

func BenchmarkSelect(b *testing.B) {
	m, names := tree(b, 10000)
	for name, r := range map[string]selection.Request{
		"all": {}, "one": {Select: []string{"+m5000"}}, "2000 names": {Exclude: names[:2000]},
		"mixed": {Select: []string{"@m9 m1*,models/7"}, Indirect: selection.Buildable},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := selection.Select(m, r); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func FuzzSelect(f *testing.F) {
	m := small(f, "1.11.0", "")
	f.Add(strings.Join(atoms[:40], " "))
	f.Add("2+config.a.b:[!a-]*+1,@models/**/?.sql")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := selection.Select(m, selection.Request{Select: []string{text}, Exclude: []string{text}})
		if err == nil && got.Nodes.Len() > 0 {
			t.Errorf("excluding what is selected leaves %v", ids(got))
		}
	})
}
