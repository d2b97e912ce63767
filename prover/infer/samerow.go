package infer

import "slices"

// mergeRows finds two real rows of one relation that agree on a key, and so on everything. It
// reports whether it learnt anything.
func (s *session) mergeRows(columns []*term) bool {
	var rows []*instance
	for _, t := range columns {
		if row := t.owner; !row.op.self && !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	terms := s.count
	for i, a := range rows {
		if a.twin == nil {
			s.findTwin(a, rows[:i])
		}
		if a.twin == nil {
			continue
		}
		for _, t := range slices.Concat(a.columns, a.twin.columns) {
			if a.op.reads.steady().varies(t.key) == nil {
				s.merge(s.read(a, t.key, t.typ), s.read(a.twin, t.key, t.typ), a.whyTwin)
			}
		}
	}
	return s.count > terms
}

// findTwin looks among other rows for one that is the same as a.
func (s *session) findTwin(a *instance, others []*instance) {
	alike := func(b *instance) bool { return a.op.reads == b.op.reads && a.frame.era == b.frame.era }
	if !slices.ContainsFunc(others, alike) || a.op.reads.steady().rows != nil {
		return
	}
	var shared []*term // the columns of other rows that have the value of a's
	for _, x := range a.columns {
		if a.op.reads.steady().varies(x.key) != nil {
			continue
		}
		for y := range s.interchangeableWith(x) {
			if y != x && y.op == opColumn && y.key == x.key {
				shared = append(shared, y)
			}
		}
	}
	triedNone := false // with no column shared, one other row is as good as the next
	for _, b := range others {
		if !alike(b) || s.spent() {
			continue
		}
		columns := slices.DeleteFunc(slices.Clone(shared), func(y *term) bool { return y.owner != b })
		if len(columns) == 0 && triedNone {
			continue
		}
		triedNone = triedNone || len(columns) == 0
		if w := s.sameRow(a, columns); w != nil {
			assign(s, &a.twin, b)
			assign(s, &a.whyTwin, all(w, a.op.reads.steady().why, b.real, s.here(a)))
			return
		}
	}
}

// sameRow shows that a row is the one to which some columns belong.
func (s *session) sameRow(a *instance, columns []*term) *why {
	return s.suppose(func() *why {
		c := s.newClosure()
		c.narrowly = true
		row := s.another(a)
		s.realize(row, nil)
		for _, y := range columns {
			x := s.read(a, y.key, y.typ)
			if w, found := s.interchangeable(x, y, nil); found {
				s.decide(s.condition(opSame, s.read(row, x.key, x.typ), x), true, w)
			}
		}
		return c.settle(row)
	})
}
