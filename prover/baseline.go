package prover

import (
	"context"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/dbtprove/dbtprove/dbt"
)

// compare lists the goals that both projects have, and that only one of them proves.
func (p *Prover) compare(ctx context.Context, goals []*goal, baseline *Project, selected dbt.Set) (changes []Change) {
	selection := baseline.Manifest.NewSet()
	for n := range selected.All() {
		if old := baseline.Manifest.Node(n.ID); old != nil {
			selection.Add(old)
		}
	}
	before := baseline.Prover(Options{TrustTests: p.options.TrustTests, Assume: p.options.Assume})
	_, oldGoals := before.reportOnAll(ctx, Request{Selection: selection})
	results := make(map[string]Result, len(oldGoals))
	for _, g := range oldGoals {
		results[g.id] = g.Result
	}
	for _, g := range goals {
		old, existed := results[g.id]
		if !existed || (old.Verdict == Proved) == (g.Verdict == Proved) {
			continue
		}
		change := Change{ID: g.id, Name: g.name, Gained: g.Verdict == Proved}
		d := difference{now: p.project, then: baseline, goal: g}
		if change.Gained {
			change.Message, change.Location = d.gained(old.Reason)
		} else {
			change.Message, change.Location = d.lost(old.Proof)
		}
		changes = append(changes, change)
	}
	return changes
}

// difference finds what made the difference to one goal.
type difference struct {
	now, then *Project
	goal      *goal
}

func (d difference) lost(old *Proof) (string, Location) {
	reason := d.goal.Reason
	if at, ok := d.editNear(reason.Location); ok {
		return "after this change, " + reason.Message, at
	}
	for _, premise := range old.Premises {
		if why := d.now.lacks(premise); why != "" {
			return "it rested on " + premise.Name + ", which " + why, Location{File: premise.Location.File}
		}
	}
	for _, at := range relied(old) {
		if edit, ok := d.editNear(at); ok {
			return "after this change, " + reason.Message, edit
		}
	}
	return "now " + reason.Message, reason.Location
}

func (d difference) gained(old *Reason) (string, Location) {
	proof := d.goal.Proof
	for _, premise := range proof.Premises {
		if d.then.lacks(premise) != "" {
			return "it now rests on " + premise.Name, premise.Location
		}
	}
	for _, at := range append(relied(proof), old.Location) {
		if edit, ok := d.editNear(at); ok {
			return "after this change, " + proof.Summary, edit
		}
	}
	return "now " + proof.Summary, d.goal.location
}

// relied lists the places that a proof cites, and then the models that it passes through.
func relied(proof *Proof) (places []Location) {
	for _, step := range proof.Steps {
		places = append(places, step.Location)
	}
	for _, id := range proof.Models {
		places = append(places, Location{Node: id})
	}
	return places
}

// lacks says why another project's premise is none in this one.
func (p *Project) lacks(premise Premise) string {
	n := p.Manifest.Node(premise.Location.Node)
	switch {
	case n == nil:
		return "is gone"
	case premise.Kind == ConstraintPremise:
		if !slices.ContainsFunc(p.constraints(n), func(c *constraint) bool { return c.ID == premise.ID && c.Enforced }) {
			return "is not enforced"
		}
	case p.Manifest.Distrust(n) != "":
		return "cannot be trusted: " + p.Manifest.Distrust(n)
	}
	return ""
}

// editNear finds, in the node that holds a place, the changed line that is nearest to it.
func (d difference) editNear(at Location) (Location, bool) {
	now, then := d.now.Manifest.Node(at.Node), d.then.Manifest.Node(at.Node)
	if now == nil || then == nil {
		return at, false
	}
	if now.RawCode == then.RawCode { // a macro or a variable may have changed
		return at, at.File != "" && now.CompiledCode != then.CompiledCode && now.Kind == dbt.Test
	}
	edit, margin := d.now.label(now).file, d.now.margin(now)
	distance := func(line int) int { return max(line-at.Line, at.Line-line) }
	for _, line := range changedLines(then.RawCode, now.RawCode) {
		if line += margin; edit.Line == 0 || distance(line) < distance(edit.Line) {
			edit.Line = line
		}
	}
	return edit, true
}

// changedLines lists the lines of the new text that were written, or before which some were removed.
func changedLines(then, now string) (lines []int) {
	then, now = then+"\n", now+"\n"
	shift, last := 0, strings.Count(now, "\n")
	for _, e := range udiff.Lines(then, now) {
		first, added := strings.Count(then[:e.Start], "\n")+1+shift, strings.Count(e.New, "\n")
		for line := range max(added, 1) {
			lines = append(lines, min(first+line, last))
		}
		shift += added - strings.Count(then[e.Start:e.End], "\n")
	}
	return lines
}
