package infer

// refute looks for a contradiction, making the moves that bear on the given terms, or on the goal's
// own conditions if there are none. It returns nil if it finds none, and leaves in s.loss why.
func (s *session) refute(roots []*term) *why {
	for {
		if !s.propagate() {
			return s.conflict
		}
		if s.spent() || s.cases <= 0 {
			s.loss = tooHard
			return nil
		}
		p := s.newPass(true)
		p.pursueGoals(roots)
		if s.conflict == nil && !p.moved && !p.compareRows() && p.split == nil {
			p.pursueContext()
		}
		switch {
		case p.moved || s.conflict != nil:
		case p.split != nil:
			return s.splitOn(s.casesOf(p.split), roots)
		case !s.shallow && (s.mergeRows(p.columns) || s.pairBags(p.reductions)):
		case p.spare != nil:
			return s.splitOn(s.valuesOf(p.spare), roots)
		default:
			if w := p.withinExtremes(roots); w != nil {
				return w
			}
			if t := p.fewValued(); t != nil {
				return s.splitOn(s.valuesOf(t), roots)
			}
			s.loss = p.explain()
			return nil
		}
	}
}

// impossible reports why a supposition about a term leads to a contradiction, if a short search
// finds one.
func (s *session) impossible(t *term, suppose func()) *why {
	return s.aside(func() *why {
		suppose()
		return s.refute([]*term{t})
	})
}

// aside runs a side search on a small budget, and undoes it.
func (s *session) aside(search func() *why) *why {
	const maxNesting = 3
	if s.inner == maxNesting {
		return nil
	}
	cases, loss := s.cases, s.loss
	s.inner++
	s.cases = min(cases, maxProbes)
	w := s.suppose(search)
	s.inner--
	s.cases, s.loss = cases, loss
	return w
}

// entails reports why a condition is TRUE.
func (s *session) entails(t *term) *why {
	switch {
	case !s.propagate():
		return s.conflict
	case t.is(true):
		return both(t.whyIs(), evidently)
	}
	return s.impossible(t, func() { s.deny(t, true, nil) })
}

// explore makes the moves that bear on some terms, short of splitting cases.
func (s *session) explore(roots ...*term) {
	for s.propagate() && !s.spent() {
		p := s.newPass(false)
		if p.pursueGoals(roots); !p.moved && !p.boundTotals() {
			return
		}
	}
}

// compareRows makes the moves that are about more than one row, and reports whether any did.
func (p *pass) compareRows() bool {
	for _, t := range p.reductions {
		if t.several() && !p.shallow && t.owner.real != nil && p.first(t, triedDuplicate) {
			if w := p.atMostOne(t); w != nil {
				p.contradict(all(w, t.whyIs(), p.here(t.owner)))
				return true
			}
		}
	}
	for _, a := range p.absent {
		if w := p.findMatch(a); w != nil {
			p.contradict(all(w, a.why, p.here(a.rows)))
			return true
		}
	}
	return p.boundTotals()
}

// fewValued returns a value that wants a match, and may find one once it is known which it is.
func (p *pass) fewValued() *term {
	const few = 64
	for _, a := range p.absent {
		for _, t := range a.wanted {
			count := float64(len(t.dom.orAnything().points))
			if count == 0 && t.whole() {
				count = t.dom.upper().at - t.dom.lower().at + 1
			}
			if 1 < count && count <= few && t.null == notNull && !p.shallow {
				return t
			}
		}
	}
	return nil
}
