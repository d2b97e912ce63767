package infer

import (
	"slices"

	"github.com/dbtprove/dbtprove/plan"
)

func (c *closure) visitWindow(in *instance) {
	for _, t := range in.terms {
		if t != nil {
			c.visitWindowCall(in, t, t.windowCall())
		}
	}
	c.follow(in, in.input(0), nil)
}

// visitWindowCall applies what a call says of two rows of one partition.
func (c *closure) visitWindowCall(in *instance, t *term, call *plan.WindowCall) {
	meaning, agreed := t.function.Meaning, c.level(t) > mayDiffer
	alone := meaning == plan.Count && len(call.Args) == 0 && call.Filter == nil && call.Frame == plan.WholePartition &&
		t.null == notNull && t.dom.upper().at < 2
	if !alone && meaning != plan.Rank && (meaning != plan.RowNumber || !agreed) && (agreed || !t.sameThroughout(call)) {
		return
	}
	partition := c.termsOf(in, call.Partition)
	if c.least(partition) == mayDiffer {
		return
	}
	w := c.whyFixed(partition...)
	switch {
	case alone:
		c.markSame(in, t.cite(ruleCount, w, t.whyIs()))
	case meaning == plan.RowNumber:
		c.markSame(in, in.citeExprs(ruleRowNumber, call.Pos, call.Partition, both(c.whyFixed(t), w)))
	case meaning != plan.Rank:
		c.fix(t, agreeEqual, t.cite(rulePartition, w, nil))
	case agreed:
		for _, key := range c.termsOf(in, call.Order) {
			if totallyOrdered(key.typ) && c.level(key) == mayDiffer {
				c.fix(key, agreeEqual, t.cite(ruleRank, w, c.whyFixed(t)))
			}
		}
	default:
		keys := c.termsOf(in, call.Order)
		if c.least(keys) > mayDiffer && !slices.ContainsFunc(keys, func(key *term) bool { return !totallyOrdered(key.typ) }) {
			c.fix(t, agreeEqual, t.cite(ruleRank, w, c.whyFixed(keys...)))
		}
	}
}

// sameThroughout reports whether a call gives each row of a partition the same value.
func (t *term) sameThroughout(call *plan.WindowCall) bool {
	switch t.function.Meaning {
	case plan.Pick:
		return call.Frame == plan.WholePartition || call.Frame == plan.FromFirst && call.Leading && call.Filter == nil
	case plan.Count, plan.Minimum, plan.Maximum:
		return call.Frame == plan.WholePartition
	case plan.Sum, plan.Average:
		return call.Frame == plan.WholePartition && t.function.Promises.Has(plan.Deterministic)
	}
	return false
}
