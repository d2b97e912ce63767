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
		for _, b := range rows[:i] {
			if a.twin == nil && a.op.reads == b.op.reads && a.frame.era == b.frame.era && a.op.reads.steady().rows == nil {
				if w := s.sameRow(a, b); w != nil {
					assign(s, &a.twin, b)
					assign(s, &a.whyTwin, all(w, a.op.reads.steady().why, b.real, s.here(a)))
				}
			}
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

func (s *session) sameRow(a, b *instance) *why {
	return s.suppose(func() *why {
		c := s.newClosure()
		c.narrowly = true
		row := s.another(a)
		s.realize(row, nil)
		for _, x := range a.columns {
			i := slices.IndexFunc(b.columns, func(y *term) bool { return y.key == x.key })
			if i < 0 || a.op.reads.steady().varies(x.key) != nil {
				continue
			}
			if w, found := s.interchangeable(x, b.columns[i], nil); found {
				s.decide(s.condition(opSame, s.read(row, x.key, x.typ), x), true, w)
			}
		}
		return c.settle(row)
	})
}
