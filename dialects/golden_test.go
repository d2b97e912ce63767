package dialects_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dbtprove/dbtprove/dialects"
)

var update = flag.Bool("update", false, "rewrite the plans in testdata/plans")

// A file in testdata/plans holds lines "dialect: sql", each followed by its plan, indented.
func goldenQueries(t testing.TB, each func(path, adapter, sql string)) {
	paths, _ := filepath.Glob("testdata/plans/*.txt")
	for _, path := range paths {
		for line := range strings.Lines(read(t, path)) {
			if adapter, sql, ok := strings.Cut(line, ": "); ok && line[0] != ' ' && line[0] != '#' {
				each(path, adapter, strings.TrimSpace(sql))
			} else if line[0] != ' ' {
				each(path, "", line)
			}
		}
	}
}

func read(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestPlans(t *testing.T) {
	got := map[string]string{}
	goldenQueries(t, func(path, adapter, sql string) {
		if adapter == "" {
			got[path] += sql
			return
		}
		a := analyzer(t, adapter)
		analysis, err := a.Analyze(sql, catalog(a))
		if err == nil {
			err = verify(analysis.Query)
		}
		if err != nil {
			t.Errorf("%s: %v", sql, err)
			return
		}
		entry := fmt.Sprintf("%s: %s\n%s", adapter, sql, describe(analysis))
		if got[path] += entry; !*update && !strings.Contains(read(t, path), entry) {
			t.Errorf("%s has another plan for\n%s", path, entry)
		}
	})
	for path, text := range got {
		if *update && !t.Failed() {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		} else if text != read(t, path) {
			t.Errorf("%s differs; if the new plans are right, run with -update", path)
		}
	}
}

// models calls each for the statements of testdata/models, which are written as dbt compiles them.
func models(t testing.TB, each func(adapter, sql string)) {
	paths, _ := filepath.Glob("testdata/models/*.sql")
	for _, path := range paths {
		for sql := range strings.SplitSeq(strings.TrimSpace(read(t, path)), ";\n") {
			each(strings.TrimSuffix(filepath.Base(path), ".sql"), sql)
		}
	}
}

func openRelation(name []string) *dialects.Relation {
	return &dialects.Relation{ID: strings.Join(name, "."), Open: true}
}

func TestModelsBindWhole(t *testing.T) {
	models(t, func(adapter, sql string) {
		for _, saved := range []string{sql, strings.ReplaceAll(sql, "\n", "\r\n")} {
			analysis, err := analyzer(t, adapter).Analyze(saved, openRelation)
			if err == nil {
				err = verify(analysis.Query)
			}
			if err == nil && len(analysis.Unresolved) > 0 {
				err = analysis.Unresolved[0]
			}
			if err != nil {
				t.Errorf("%s: %v in\n%s", adapter, err, sql)
				return
			}
		}
	})
}

func BenchmarkModels(b *testing.B) {
	var runs []func()
	size := 0
	models(b, func(adapter, sql string) {
		a := analyzer(b, adapter)
		size, runs = size+len(sql), append(runs, func() { _, _ = a.Analyze(sql, openRelation) })
	})
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, run := range runs {
			run()
		}
	}
}

// FuzzAnalyze runs the lexer, parser and binder of every dialect. Whatever binds must be a well-formed plan.
func FuzzAnalyze(f *testing.F) {
	goldenQueries(f, func(_, adapter, sql string) {
		if adapter != "" {
			f.Add(sql)
		}
	})
	models(f, func(_, sql string) { f.Add(sql) })
	var analyzers []dialects.Analyzer
	var catalogs []dialects.Catalog
	for _, dialect := range dialects.All() {
		a := analyzer(f, dialect.Adapters[0].Type)
		analyzers, catalogs = append(analyzers, a), append(catalogs, catalog(a))
	}
	f.Fuzz(func(t *testing.T, sql string) {
		for i, a := range analyzers {
			a.Markers(sql)
			if analysis, err := a.Analyze(sql, catalogs[i]); err == nil {
				if err := verify(analysis.Query); err != nil {
					t.Errorf("%s: %v", a.Name(), err)
				}
			}
		}
	})
}
