// Package ledger keeps, between runs, what was built and what passed on which state of which relation.
//
// It is a cache. An entry counts only while the warehouse gives the version that it names, so a
// ledger that is lost, old or another's costs only time. Where versions may miss a write, the runs
// that share the ledger make up for it: each claims what it may write before it writes.
package ledger

import (
	"os"
	"path/filepath"
	"time"
)

// Ledger is one project's file. Any number of processes may use it at once.
type Ledger struct{ path string }

// In returns a project's ledger in a folder, which need not exist.
func In(folder, project string) *Ledger {
	return &Ledger{filepath.Join(folder, "ledger-"+hexDigest(project)+".json.gz")}
}

// Visit is one run's use of a ledger.
type Visit struct {
	Ledger    *Ledger
	Run       string // a random name
	Warehouse string // a digest of the connection
	Process   Process
	// Served says that the run reaches the ledger through a server, without which other runs go on.
	Served bool

	seen os.FileInfo // the file that Contested last read
}

// claim is a run that has begun and not ended.
type claim struct {
	Process Process   `json:"process"`
	Begun   time.Time `json:"begun"`
	Writes  []string  `json:"writes"`
	// Contested holds the relations that other runs may have written meanwhile.
	Contested map[string]bool `json:"contested"`
}

// longestRun is when a claim lapses if its process cannot be seen to end.
const longestRun = 24 * time.Hour

// Begin claims the relations that the run may write. It returns the warehouse's page, and the
// relations that other runs may be writing.
func (v *Visit) Begin(writes []string) (page *Page, contested map[string]bool, err error) {
	err = v.Ledger.update(func(b *book, now time.Time) {
		for run, other := range b.Claims {
			// dbt makes one invocation at a time in a process.
			if other.Process == v.Process && v.Process.ID != 0 || other.Process.ended() || now.Sub(other.Begun) > longestRun {
				delete(b.Claims, run)
				b.withdraw(other.Writes)
			}
		}
		contested = map[string]bool{}
		for _, other := range b.Claims {
			mark(contested, other.Writes)
			mark(other.Contested, writes)
		}
		b.Claims[v.Run] = &claim{v.Process, now, writes, contested}
		page = b.page(v.Warehouse, now)
		b.Served = b.Served || v.Served
		page.Served = b.Served
	})
	return page, contested, err
}

// Contested returns the relations that other runs may have written since Begin, or nothing if the file
// is as it last found it. If the claim no longer stands, that may be any.
func (v *Visit) Contested() (names map[string]bool, stands bool) {
	info, err := os.Stat(v.Ledger.path)
	if err == nil && v.seen != nil && os.SameFile(info, v.seen) && info.ModTime().Equal(v.seen.ModTime()) && info.Size() == v.seen.Size() {
		return nil, true
	}
	own := v.Ledger.read().Claims[v.Run] // the file is replaced whole, so reading needs no lock
	if own == nil {
		return nil, false
	}
	v.seen = info
	return own.Contested, true
}

// End withdraws what the run has written, and gives up its claim. If the claim has stood throughout,
// it lets record add to the page as that is now.
func (v *Visit) End(written []string, record func(page *Page, contested map[string]bool)) error {
	return v.Ledger.update(func(b *book, now time.Time) {
		own := b.Claims[v.Run]
		delete(b.Claims, v.Run)
		b.withdraw(written)
		if own != nil {
			record(b.page(v.Warehouse, now), own.Contested)
		}
	})
}

// withdraw goes through every page, since two connections may lead to the same tables.
func (b *book) withdraw(names []string) {
	for _, page := range b.Pages {
		for _, name := range names {
			if entry := page.Relations[name]; entry != nil && entry.Inexact {
				delete(page.Relations, name)
			}
		}
	}
	for _, other := range b.Claims {
		mark(other.Contested, names)
	}
}

func mark(set map[string]bool, names []string) {
	for _, name := range names {
		set[name] = true
	}
}
