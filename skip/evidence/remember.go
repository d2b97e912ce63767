package evidence

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/skip/ledger"
	"github.com/dbtprove/dbtprove/skip/warehouse"
)

// Pass is how a test was found to have no failing rows.
type Pass struct {
	Query string // one that has no rows
	// Since is no later than any read that showed it.
	Since Moment
	// Read says that a query read the relations, so that it rests on no build.
	Read bool
	// Recalled says that it is the ledger's own.
	Recalled bool
	Grounds
}

// NotePass keeps a test's result for the ledger. With no pass, it withdraws the last.
func (r *Run) NotePass(test *dbt.Node, p *Pass) {
	if r.memory != nil {
		r.memory.ended[test] = p
	}
}

// Began returns when a running node did, or else the present.
func (r *Run) Began(n *dbt.Node) Moment {
	if a := r.running[n]; a != nil {
		return a.begun
	}
	return r.now
}

// Stop takes it that the run will write no more, and that each node that has not ended has failed.
// It reports whether the run may have written anything.
func (r *Run) Stop() (wrote bool) {
	r.now++
	for n := range r.running {
		if r.finish(n); n.Stored() {
			r.lose(n, r.now)
		}
	}
	r.stopped = r.now
	return len(r.written()) > 0 || r.strayed
}

func (r *Run) written() (names []string) {
	for _, n := range r.manifest.Nodes {
		if isRelation(n) && r.changed(n) >= r.start {
			names = append(names, nameOf(n))
		}
	}
	return names
}

// CloseLedger records what the run has built and passed, as far as the last versions bear it out.
func (r *Run) CloseLedger(costs map[*dbt.Node]ledger.Cost) error {
	if r.stopped == 0 {
		r.Stop()
	}
	c := closing{Run: r, now: time.Now(), changes: map[string]Moment{}, repeatable: map[*dbt.Node]bool{}}
	for _, n := range r.manifest.Nodes {
		c.changes[nameOf(n)] = max(c.changes[nameOf(n)], r.changed(n)) // a source may name a model's table
	}
	if r.memory != nil && r.Barred() == nil { // before the file is locked, since it takes a while
		for test, p := range r.memory.ended {
			c.repeatable[test] = p != nil && !p.Recalled && c.repeats(test, p.Query)
		}
	}
	return r.Ledger.End(r.written(), func(page *ledger.Page, contested map[string]bool) {
		if r.memory == nil {
			return
		}
		c.page, r.memory.contested = page, contested
		if r.doubt == nil {
			c.carryOver()
			c.recordRelations()
		}
		c.recordTests(costs)
	})
}

// closing writes one run into a page.
type closing struct {
	*Run
	page       *ledger.Page
	now        time.Time
	changes    map[string]Moment  // by name
	repeatable map[*dbt.Node]bool // of tests and views
}

// repeats reports whether a query that stands for a test gives the same rows on the same states, through the views under it.
func (c *closing) repeats(test *dbt.Node, query string) bool {
	relations := c.reached(test, atLast)
	for _, n := range relations {
		v := c.record(n).versions.latest
		if v.Token == "" {
			return false
		}
		if _, known := c.repeatable[n]; !known {
			c.repeatable[n] = !v.View || c.viewRepeats(n)
		}
		if !c.repeatable[n] {
			return false
		}
	}
	return c.Project.Unrepeatable(query, nil, relations) == ""
}

func (c *closing) viewRepeats(n *dbt.Node) bool {
	record, relations := c.record(n), c.reached(n, atLast)
	if c.Project.Unrepeatable(record.versions.latest.Definition, n, relations) == "" {
		return true
	}
	// The warehouse's spelling may be harder to read than the SQL from which this run made the view.
	needed, guarded := c.guard(n, record.versions.latest)
	return guarded && (needed == 0 || c.trust() == warehouse.Tripwire) && record.built && record.written >= c.start &&
		c.changes[nameOf(n)] == record.written && c.Project.Unrepeatable(record.builtSQL, nil, relations) == ""
}

// state names the contents of a relation at the end of the run. It is empty if the version is not known.
func (c *closing) state(n *dbt.Node) string {
	v := &c.record(n).versions
	_, guarded := c.guard(n, v.latest)
	switch {
	case v.latest.Token == "" || v.until < c.stopped || v.latest.Trust == warehouse.Tripwire && !guarded:
		return ""
	case v.latest.View || v.latest.Trust == warehouse.Exact:
		return v.latest.Token
	case v.entry != nil && c.changes[nameOf(n)] < c.start:
		return v.entry.State
	}
	return ledger.Digest(c.Ledger.Run, nameOf(n))
}

// stateSince returns that state if the relation has been in it since a moment. If seen is set, two
// readings of the version may show that.
func (c *closing) stateSince(n *dbt.Node, since Moment, seen bool) (state string, _ Assumptions) {
	v := &c.record(n).versions
	needed, guarded := c.guard(n, v.latest)
	switch {
	case c.changes[nameOf(n)] > since:
	case seen && v.latest.Trust == warehouse.Exact && v.since <= since:
		return c.state(n), 0
	case guarded:
		return c.state(n), needed
	}
	return "", 0
}

// carryOver moves the tables that this manifest lacks on to their file's new version, if the run wrote to none of them.
func (c *closing) carryOver() {
	if c.strayed || c.setAside || c.disturbed != 0 {
		return
	}
	next := map[string]string{}
	for _, n := range c.manifest.Nodes {
		if v := &c.record(n).versions; v.first.Trust == warehouse.Held && !v.first.View && !v.latest.View && v.first.Token != "" && c.state(n) != "" {
			next[v.first.Token] = v.latest.Token
		}
	}
	for name, entry := range c.page.Relations {
		if _, own := c.changes[name]; !own && entry != nil && next[entry.Version] != "" {
			entry.Version = next[entry.Version]
		}
	}
}

func (c *closing) recordRelations() {
	entries := map[string]*ledger.Relation{}
	for _, n := range c.manifest.Nodes {
		state, v := c.state(n), &c.record(n).versions
		if state == "" || entries[nameOf(n)] != nil && !n.Stored() {
			continue
		}
		if v.entry == nil && !c.involved.Has(n) && c.changes[nameOf(n)] < c.start { // a later run may yet know it by its contents
			continue
		}
		entry := &ledger.Relation{Version: v.latest.Token, Contents: v.latest.Contents, State: state, Inexact: v.latest.Trust == warehouse.Tripwire, Used: c.now}
		var grounds Grounds
		if v.latest.Trust != warehouse.Exact {
			grounds = c.setAsideGrounds()
		}
		if entry.Inexact {
			grounds.Run = SoleWriter
		}
		if v.entry != nil && v.entry.State == state && c.changes[nameOf(n)] < c.start {
			entry.Contents = v.entry.Contents
			entry.Build, grounds = v.entry.Build, grounds.With(groundsOf(v.entry.Grounds))
		}
		entry.Build, entry.Grounds = cmp.Or(c.build(n), entry.Build), grounds.stored()
		entries[nameOf(n)] = entry
	}
	maps.Copy(c.page.Relations, entries)
}

// build gives the account of a model that this run has built, if nothing has outdated it.
func (c *closing) build(n *dbt.Node) *ledger.Build {
	record := c.record(n)
	state, needed := c.stateSince(n, record.written, false)
	if n.Kind != dbt.Model || !record.built || record.written < c.start || state == "" || c.outdated(n, record.begun) {
		return nil
	}
	build := &ledger.Build{
		Statement: ledger.Statement{SQL: ledger.Digest(record.builtSQL), Reads: map[string]string{}},
		Storage:   c.storageOf(n), Afresh: record.load == FirstLoad, SameTypes: record.load == SameTypes, Shapes: map[string]string{},
	}
	for _, input := range c.reached(n, atLast) {
		state, more := c.stateSince(input, record.begun, true)
		if state != "" {
			build.Reads[nameOf(input)], needed = state, needed|more
		}
		v := &c.record(input).versions
		if v.latest.Shape != "" && (state != "" || v.first.Shape == v.latest.Shape && v.until >= c.stopped && c.changed(input) < c.start) {
			build.Shapes[nameOf(input)] = v.latest.Shape
		}
	}
	build.Grounds = Grounds{Run: needed}.With(c.setAsideGrounds()).stored()
	if loaded, ok := c.OnlyLoaded(n); ok {
		build.Base, build.Sliced = map[string]ledger.Statement{}, record.sliced
		for _, test := range n.Children {
			if before, grounds, ok := c.standingPass(test); ok && len(test.Parents) == 1 {
				build.Base[keyOf(test)] = ledger.Statement{SQL: before.SQL, Grounds: grounds.With(loaded).stored()}
			}
		}
	}
	return build
}

func (c *closing) recordTests(costs map[*dbt.Node]ledger.Cost) {
	for test, p := range c.memory.ended {
		entry := cmp.Or(c.page.Tests[keyOf(test)], &ledger.Test{})
		if cost, timed := costs[test]; timed {
			entry.Cost = &cost
		}
		if p == nil || !p.Recalled {
			entry.Pass = c.pass(test, p)
		}
		entry.Used, c.page.Tests[keyOf(test)] = c.now, entry
	}
}

func (c *closing) pass(test *dbt.Node, p *Pass) *ledger.Statement {
	if !c.repeatable[test] || !p.Read && c.interferedAbove(test) {
		return nil
	}
	grounds, reads := p.With(c.setAsideGrounds()), map[string]string{}
	for _, n := range c.reached(test, atLast) {
		state, needed := c.stateSince(n, p.Since, p.Read || c.record(n).written < c.start)
		if state == "" {
			return nil
		}
		reads[nameOf(n)], grounds.Run = state, grounds.Run|needed
	}
	return &ledger.Statement{SQL: ledger.Digest(p.Query), Reads: reads, Grounds: grounds.stored()}
}

// interferedAbove reports whether another may have written to something that a test's proof can rest on.
func (c *closing) interferedAbove(test *dbt.Node) bool {
	return c.trust() != warehouse.Held && slices.ContainsFunc(slices.Collect(c.manifest.Ancestors(test).All()), func(n *dbt.Node) bool {
		return c.record(n).versions.moved || c.memory.contested[nameOf(n)]
	})
}
