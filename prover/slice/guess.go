package slice

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dialects"
	"github.com/dbtprove/dbtprove/dialects/splice"
	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/plan"
)

// A guess is a condition to be proved of the batch, with the one that then holds of the stored rows.
type guess struct {
	ofBatch, ofTable string
	column           string // if it reads only one
}

// condition returns the first guess that is proved, or zero.
func (b *batch) condition() guess {
	const mostProofs = 200
	tried := 0
	for _, bound := range b.bounds {
		for _, c := range b.candidates(bound) {
			for _, g := range b.guesses(bound, c) {
				if tried++; tried > mostProofs {
					return b.alternatives()
				}
				if b.holds(g.ofBatch) {
					return g
				}
			}
		}
	}
	return b.alternatives()
}

// alternatives is for a load that takes a row if any of several columns is recent, as by OR or COALESCE.
func (b *batch) alternatives() guess {
	const most = 8
	var guesses []guess
	for _, bound := range b.bounds {
		for _, c := range b.candidates(bound) {
			if !bound.limits(c) {
				continue
			}
			for _, g := range b.guesses(bound, c) {
				if !slices.Contains(guesses, g) && len(guesses) < most*len(b.bounds) {
					guesses = append(guesses, g)
				}
			}
		}
	}
	if len(guesses) < 2 || !b.holds(anyOf(guesses).ofBatch) {
		return guess{}
	}
	for i := len(guesses) - 1; i >= 0 && len(guesses) > 1; i-- { // the widest first
		if fewer := slices.Delete(slices.Clone(guesses), i, i+1); b.holds(anyOf(fewer).ofBatch) {
			guesses = fewer
		}
	}
	return anyOf(guesses)
}

func anyOf(guesses []guess) guess {
	join := func(part func(guess) string) string {
		return "(" + strings.Join(lists.Map(guesses, part), " or ") + ")"
	}
	return guess{ofBatch: join(func(g guess) string { return g.ofBatch }), ofTable: join(func(g guess) string { return g.ofTable })}
}

// limits reports whether something that is said to exceed a bound names a column.
func (b *Bound) limits(c dialects.Column) bool {
	return slices.ContainsFunc(b.places, func(o splice.Operand) bool {
		return o.Extreme || o.Above != nil && strings.Contains(strings.ToLower(o.Above.Opening), strings.ToLower(c.Spelling))
	})
}

// candidates lists the columns that may lie above a bound, those that it mentions first.
func (b *batch) candidates(bound *Bound) []dialects.Column {
	if bound.literal == "" {
		return nil
	}
	var mentioned, others []dialects.Column
	text := strings.ToLower(bound.places[0].Alone())
	for _, c := range b.columns {
		switch {
		case !b.comparesWith(bound, c) || !b.updated(c):
		case strings.Contains(text, strings.ToLower(c.Spelling)):
			mentioned = append(mentioned, c)
		default:
			others = append(others, c)
		}
	}
	return append(mentioned, others...)
}

// comparesWith reports whether a column's values and a bound have one order, in the batch and in the table.
func (b *batch) comparesWith(bound *Bound, c dialects.Column) bool {
	if bound.kind != plan.Text {
		return ordered(c.Type) && temporal(c.Type) != (bound.kind == plan.Integer)
	}
	plain := func(t plan.Type) bool { return t.Kind == plan.Text && b.dialect.TypeName(t) != "" }
	return plain(c.Type) && plain(b.typeOf(c.Name, b.rows))
}

// guesses lists conditions on a column, the narrowest first.
func (b *batch) guesses(bound *Bound, c dialects.Column) (guesses []guess) {
	name := b.Quote(c.Spelling)
	add := func(condition string) { guesses = append(guesses, guess{condition, condition, c.Spelling}) }
	switch b.fit(c) {
	case anyhow:
		return nil
	case rounded:
		if bound.Queries != nil {
			guesses = append(guesses, guess{name + " >= " + bound.literal, name + " >= " + bound.spell(fraction().ReplaceAllString(bound.value, "")), c.Spelling})
		} else if moment().MatchString(bound.value) && !fraction().MatchString(bound.value) {
			add(name + " >= " + bound.literal)
		}
	case exactly:
		add(name + " > " + bound.literal)
		add(name + " >= " + bound.literal)
	}
	typeName := b.dialect.TypeName(c.Type)
	if !temporal(c.Type) || typeName == "" || daysBefore(bound.value, 0) == "" {
		return guesses
	}
	// The column may hold the start of a day, perhaps in another zone.
	add(name + " >= " + cast(daysBefore(bound.value, 0), typeName))
	if bound.zoned {
		add(name + " >= " + cast(daysBefore(bound.value, 2), typeName))
	}
	if c.Type.Kind == plan.Timestamp {
		add("cast(" + name + " as date) >= " + cast(daysBefore(bound.value, 0), "date"))
	}
	return guesses
}
