package bind

import (
	"slices"

	"github.com/dbtprove/dbtprove/dialects/syntax"
	"github.com/dbtprove/dbtprove/plan"
)

func (s *scope) window(c *syntax.Call, name string, pos plan.Pos) *plan.Expr {
	if s.block == nil {
		return unknown("a window function outside a select", pos)
	}
	w := s.resolveWindow(*c.Over)
	var call plan.WindowCall
	s.within(aggregateStage, func() {
		call = plan.WindowCall{Reduction: s.reduce(c, name, pos), Frame: s.frame(w)}
		s.keys++
		call.Partition, call.Order = s.windowKeys(w.PartitionBy), s.orderKeys(w.OrderBy)
		s.keys--
	})
	if s.allowed < windowStage {
		return unknownOf(s.typeOf(call.Column), "a window function where none can be computed", pos)
	}
	s.reached = max(s.reached, windowStage)
	s.block.windows = append(s.block.windows, call)
	return s.read(call.Column, pos)
}

// windowKeys binds PARTITION BY, where (a, b) is as good as a, b.
func (s *scope) windowKeys(keys []syntax.Expr) (bound []*plan.Expr) {
	for _, key := range keys {
		if row, ok := key.(*syntax.Row); ok {
			bound = append(bound, s.exprs(row.Items)...)
		} else {
			bound = append(bound, s.expr(key))
		}
	}
	return bound
}

// resolveWindow fills in what a window takes from the named ones that it builds on.
func (s *scope) resolveWindow(w syntax.Window) syntax.Window {
	for steps := 0; w.Base.IsSet(); steps++ {
		name := s.names.Fold(w.Base)
		i := slices.IndexFunc(s.block.named, func(n syntax.NamedWindow) bool { return s.names.Fold(n.Name) == name })
		if i < 0 || steps > len(s.block.named) {
			syntax.Fail(w.Base.Pos, "the window %s is not defined", w.Base.Text)
		}
		base := s.block.named[i].Window
		s.spend(base.Size, plan.Pos(w.Base.Pos))
		w.Base = base.Base
		if w.PartitionBy == nil {
			w.PartitionBy = base.PartitionBy
		}
		if w.OrderBy == nil {
			w.OrderBy = base.OrderBy
		}
		if w.Frame == nil {
			w.Frame = base.Frame
		}
	}
	return w
}

func (b *binder) frame(w syntax.Window) plan.Frame {
	switch {
	case w.Frame == nil && w.OrderBy == nil, w.Frame != nil && w.Frame.Whole:
		return plan.WholePartition
	case w.Frame == nil, w.Frame.FromFirst && w.Frame.HasCurrentRow:
		return plan.FromFirst
	case w.Frame.HasCurrentRow:
		return plan.HoldsCurrent
	}
	return plan.AnyFrame
}
