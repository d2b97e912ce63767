package ledger

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// visit is by a process of another machine.
func visit(l *Ledger, run string) *Visit { return &Visit{l, run, "w", Process{run, 1}, false, nil} }

func begin(t *testing.T, v *Visit, writes ...string) (names, contested []string) {
	t.Helper()
	page, others, err := v.Begin(writes)
	must(t, err)
	return slices.Sorted(maps.Keys(page.Relations)), slices.Sorted(maps.Keys(others))
}

// add records relations. Only the one named "exact" has an exact version.
func add(names ...string) func(*Page, map[string]bool) {
	return func(p *Page, _ map[string]bool) {
		for _, name := range names {
			p.Relations[name] = &Relation{Inexact: name != "exact", Used: time.Now()}
		}
	}
}

func filled(t *testing.T) *Ledger {
	l := In(t.TempDir()+"/not/yet", "p")
	begin(t, visit(l, "first"))
	must(t, visit(l, "first").End(nil, add("a", "b", "exact")))
	return l
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAWriteIsWithdrawnFromEveryPage(t *testing.T) {
	l := filled(t)
	other := &Visit{l, "other", "another connection", Process{}, false, nil}
	names, _ := begin(t, other, "a", "b", "exact")
	expect(t, names)
	must(t, other.End([]string{"a", "exact"}, add()))
	names, contested := begin(t, visit(l, "next"))
	expect(t, names, "b", "exact")
	expect(t, contested)
}

func TestRunsLearnOfEachOther(t *testing.T) {
	l := filled(t)
	begin(t, visit(l, "one"), "a")
	_, contested := begin(t, visit(l, "two"), "b")
	expect(t, contested, "a")
	must(t, visit(l, "two").End([]string{"b", "unforeseen"}, add()))
	must(t, visit(l, "one").End(nil, func(_ *Page, others map[string]bool) { contested = slices.Sorted(maps.Keys(others)) }))
	expect(t, contested, "b", "unforeseen")
}

func TestAClaimLastsAsLongAsItsProcess(t *testing.T) {
	ended := exec.Command(os.Args[0], "-test.run=^$")
	must(t, ended.Run())
	for id, want := range map[int][]string{os.Getpid(): {"a"}, ended.Process.Pid: nil} {
		l := filled(t)
		begin(t, &Visit{l, "killed", "w", Here(id), false, nil}, "a")
		names, contested := begin(t, visit(l, "next"))
		if expect(t, contested, want...); want == nil {
			expect(t, names, "b", "exact")
		}
	}
}

func TestAnOldClaimLapsesAndRecordsNothing(t *testing.T) {
	l := filled(t)
	begin(t, visit(l, "slow"), "a")
	must(t, l.update(func(b *book, now time.Time) { b.Claims["slow"].Begun = now.Add(-2 * longestRun) }))
	_, contested := begin(t, visit(l, "next"))
	expect(t, contested)
	must(t, visit(l, "slow").End([]string{"a"}, add("a")))
	names, _ := begin(t, visit(l, "last"))
	expect(t, names, "b", "exact")
}

func TestABadFileIsAnEmptyOne(t *testing.T) {
	l := filled(t)
	whole, err := os.ReadFile(l.path)
	must(t, err)
	flipped := slices.Clone(whole)
	flipped[len(flipped)/2] ^= 1
	later := l.read()
	later.Format++
	must(t, l.write(later))
	newer, err := os.ReadFile(l.path)
	must(t, err)
	for _, content := range [][]byte{nil, []byte("{}"), whole[:len(whole)-1], flipped, newer} {
		must(t, os.WriteFile(l.path, content, 0o666))
		names, _ := begin(t, visit(l, "next"))
		expect(t, names)
	}
}

func TestAFileThatCannotBeChangedIsRemoved(t *testing.T) {
	l := filled(t)
	must(t, os.Mkdir(l.path+".new", 0o777))
	if _, _, err := visit(l, "writer").Begin([]string{"a"}); err == nil {
		t.Fatal("the claim was taken to be made")
	}
	must(t, os.Remove(l.path+".new"))
	names, _ := begin(t, visit(l, "next"))
	expect(t, names)
}

func TestConcurrentRunsLoseNothing(t *testing.T) {
	l := In(t.TempDir(), "p")
	var runs sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		runs.Go(func() {
			_, _, err := visit(l, name).Begin([]string{name})
			if err != nil || visit(l, name).End([]string{name}, add(name)) != nil {
				t.Errorf("%s failed", name)
			}
		})
	}
	runs.Wait()
	names, _ := begin(t, visit(l, "next"))
	expect(t, names, "a", "b", "c", "d")
}

func TestItIsBounded(t *testing.T) {
	l := filled(t)
	must(t, l.update(func(b *book, now time.Time) {
		b.Pages["w"].Relations["a"].Used = now.Add(-2 * longestUnused)
		for i := range 2 * mostPages {
			b.page(fmt.Sprint(i), now.Add(-time.Hour))
		}
	}))
	names, _ := begin(t, visit(l, "next"))
	if expect(t, names, "b", "exact"); len(l.read().Pages) != mostPages {
		t.Errorf("it has %d pages", len(l.read().Pages))
	}
}
