package infer

// nullness is what is known of whether a term is NULL.
type nullness uint8

const (
	maybeNull nullness = iota
	isNull
	notNull
)

// fact is what is known of one value, with the reasons. The two halves are kept apart so that a
// proof cites only what it needs.
type fact struct {
	null    nullness
	dom     *domain
	whyNull *why
	whyDom  *why
}

// is reports whether a condition surely has the given truth value.
func (f *fact) is(b bool) bool { return f.null == notNull && f.isnt(!b) }

// isnt reports whether a condition surely lacks the given truth value: it has the other, or is NULL.
func (f *fact) isnt(b bool) bool {
	return f.null == isNull || f.dom.single() && f.dom.points[0].kind == ordered && (f.dom.points[0].num != 0) != b
}

func (f *fact) whyIs() *why { return both(f.whyNull, f.whyDom) }

func (f *fact) whyIsnt() *why {
	if f.null == isNull {
		return f.whyNull
	}
	return f.whyDom
}

// clashes reports whether no one value fits both facts, and why.
func (f *fact) clashes(g *fact) (*why, bool) {
	switch {
	case f.null != maybeNull && g.null != maybeNull && f.null != g.null:
		return both(f.whyNull, g.whyNull), true
	case f.null == notNull && f.dom.meet(g.dom) == nothing:
		return all(f.whyNull, f.whyDom, g.whyDom), true
	case g.null == notNull && f.dom.meet(g.dom) == nothing:
		return all(g.whyNull, f.whyDom, g.whyDom), true
	}
	return nil, false
}

// either returns what is known of a value that fits at least one of the facts.
func either(facts []fact) fact {
	result := fact{null: facts[0].null}
	var buffer [8]*domain
	domains := buffer[:0]
	for _, f := range facts {
		if f.null != result.null {
			result.null = maybeNull
		}
		if f.null != isNull {
			domains = append(domains, f.dom)
		}
	}
	if result.null != isNull {
		result.dom = join(domains...)
	}
	for _, f := range facts {
		if result.null != maybeNull {
			result.whyNull = both(result.whyNull, f.whyNull)
		}
		if result.dom != nil {
			result.whyDom = both(result.whyDom, f.whyIsnt())
		}
	}
	return result
}
