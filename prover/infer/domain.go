package infer

import (
	"math"
	"slices"
)

// domain bounds the values other than NULL that a term may take: each is equal, as its type
// compares, to one of the points if there are any, and lies within the bounds. A nil domain allows
// everything. Domains are immutable.
//
// Where NaN exceeds all numbers, only an upper bound excludes it. Where it fails every comparison,
// any bound does.
type domain struct {
	points []constant // sorted and distinct
	lo, hi bound
	tame   bool // no value is infinite or NaN
	mixed  bool // points of several kinds, or of one that has no total equality
}

type bound struct {
	at   float64
	open bool
}

var (
	noLower = bound{at: math.Inf(-1)}
	noUpper = bound{at: math.Inf(1)}

	nothing    = &domain{points: []constant{}, lo: noUpper, hi: noLower}
	anything   = &domain{lo: noLower, hi: noUpper}
	anyTame    = &domain{lo: noLower, hi: noUpper, tame: true}
	onlyFalse  = listed(number(0))
	onlyTrue   = listed(number(1))
	eitherWay  = listed(number(0), number(1))
	atLeastOne = between(1, noUpper.at)
	atLeastTwo = between(2, noUpper.at)
	notBelow0  = between(0, noUpper.at)
	onlyZero   = onlyFalse
)

func between(lo, hi float64) *domain { return bounded(bound{at: lo}, bound{at: hi}, false) }

func bounded(lo, hi bound, tame bool) *domain {
	switch {
	case lo.at > hi.at || lo.at == hi.at && (lo.open || hi.open):
		return nothing
	case lo.at == hi.at:
		return listed(number(lo.at))
	case lo.at == noLower.at && hi.at == noUpper.at && !tame:
		return nil
	}
	return &domain{lo: lo, hi: hi, tame: tame || lo.at > noLower.at && hi.at < noUpper.at}
}

// listed makes a domain of the given points, which it takes over.
func listed(points ...constant) *domain {
	slices.SortFunc(points, constant.compare)
	points = slices.CompactFunc(points, func(a, b constant) bool { return a.compare(b) == 0 })
	first, last := points[0], points[len(points)-1]
	d := &domain{points: points, lo: noLower, hi: noUpper}
	if last.kind == ordered {
		d.lo.at, d.hi.at, d.tame = first.num, last.num, true
	}
	d.mixed = slices.ContainsFunc(points, func(c constant) bool { return c.kind != first.kind || c.kind < exact })
	return d
}

func truth(b bool) *domain {
	if b {
		return onlyTrue
	}
	return onlyFalse
}

func (d *domain) orAnything() *domain {
	if d == nil {
		return anything
	}
	return d
}

func (d *domain) finite() bool { return d != nil && d.points != nil }
func (d *domain) single() bool { return d != nil && len(d.points) == 1 }
func (d *domain) lower() bound { return d.orAnything().lo }
func (d *domain) upper() bound { return d.orAnything().hi }

// lists reports whether c is surely equal to one of the points.
func (d *domain) lists(c constant) bool {
	_, found := slices.BinarySearchFunc(d.points, c, constant.compare)
	return found
}

// admits reports whether a value equal to c may be in the domain.
func (d *domain) admits(c constant) bool {
	switch {
	case d == nil:
		return true
	case d.points == nil:
		at := bound{at: c.num}
		return c.kind != ordered || !below(at, d.lo) && !below(d.hi, at)
	case d.lists(c):
		return true
	case !d.mixed:
		return len(d.points) > 0 && c.kind != d.points[0].kind
	}
	return slices.ContainsFunc(d.points, func(p constant) bool { return !p.apart(c) })
}

// below reports whether all that the upper bound allows is less than all that the lower one does.
func below(upper, lower bound) bool {
	return upper.at < lower.at || upper.at == lower.at && (upper.open || lower.open)
}

// keep returns the points that pass, and d itself if all do.
func (d *domain) keep(passes func(constant) bool) *domain {
	fails := func(c constant) bool { return !passes(c) }
	if !slices.ContainsFunc(d.points, fails) {
		return d
	}
	if kept := slices.DeleteFunc(slices.Clone(d.points), fails); len(kept) > 0 {
		return listed(kept...)
	}
	return nothing
}

// meet bounds the values that are in both domains. It returns d itself if e adds nothing.
func (d *domain) meet(e *domain) *domain {
	switch {
	case e == nil || d == e:
		return d
	case d == nil || e == nothing:
		return e
	case e.finite() && (!d.finite() || len(e.points) < len(d.points)):
		return e.keep(d.admits)
	case d.finite():
		return d.keep(e.admits)
	case e.within(d) && !d.within(e):
		return e
	}
	lo, hi := d.lo, d.hi
	if e.lo.at > lo.at || e.lo.at == lo.at && e.lo.open {
		lo = e.lo
	}
	if e.hi.at < hi.at || e.hi.at == hi.at && e.hi.open {
		hi = e.hi
	}
	if lo == d.lo && hi == d.hi && (d.tame || !e.tame) {
		return d
	}
	return bounded(lo, hi, d.tame || e.tame)
}

// whole tightens the bounds of a domain of integers.
func (d *domain) whole() *domain {
	if d == nil || d.finite() {
		return d
	}
	if d.lo != noLower && math.Abs(d.lo.at) > maxWhole || d.hi != noUpper && math.Abs(d.hi.at) > maxWhole {
		return d
	}
	lo, hi := math.Ceil(d.lo.at), math.Floor(d.hi.at)
	if d.lo.open && lo == d.lo.at {
		lo++
	}
	if d.hi.open && hi == d.hi.at {
		hi--
	}
	if (bound{at: lo}) == d.lo && (bound{at: hi}) == d.hi {
		return d
	}
	return bounded(bound{at: lo}, bound{at: hi}, d.tame)
}

// without removes the values that equal a point of e.
func (d *domain) without(e *domain, integers bool) *domain {
	if d == nil {
		return nil
	}
	if d.finite() {
		return d.keep(func(c constant) bool { return !e.lists(c) })
	}
	trim := func(b bound, step float64) bound {
		for !b.open && e.lists(number(b.at)) {
			if integers && math.Abs(b.at) < maxWhole {
				b.at += step
			} else {
				b.open = true
			}
		}
		return b
	}
	lo, hi := trim(d.lo, 1), trim(d.hi, -1)
	if lo == d.lo && hi == d.hi {
		return d
	}
	return bounded(lo, hi, d.tame)
}

// join bounds the values that are in any of the domains.
func join(domains ...*domain) *domain {
	switch {
	case len(domains) == 0:
		return nothing
	case slices.Contains(domains, nil):
		return nil
	case len(domains) == 1:
		return domains[0]
	}
	lo, hi, tame, finite, count := noUpper, noLower, true, true, 0
	for _, d := range domains {
		if d.lo.at < lo.at || d.lo.at == lo.at && !d.lo.open {
			lo = d.lo
		}
		if d.hi.at > hi.at || d.hi.at == hi.at && !d.hi.open {
			hi = d.hi
		}
		tame, finite, count = tame && d.tame, finite && d.finite(), count+len(d.points)
	}
	if !finite {
		return bounded(lo, hi, tame)
	}
	points := make([]constant, 0, count)
	for _, d := range domains {
		points = append(points, d.points...)
	}
	return listed(points...)
}

// within reports whether every value of d is surely in e.
func (d *domain) within(e *domain) bool {
	switch {
	case e == nil || d == e:
		return true
	case d == nil:
		return false
	case e.finite():
		return d.finite() && !slices.ContainsFunc(d.points, func(c constant) bool { return !e.lists(c) })
	}
	return (d.tame || !e.tame) &&
		(d.lo.at > e.lo.at || d.lo.at == e.lo.at && (d.lo.open || !e.lo.open)) &&
		(d.hi.at < e.hi.at || d.hi.at == e.hi.at && (d.hi.open || !e.hi.open))
}

// order is a set of the ways in which two values may compare.
type order uint8

const (
	less order = 1 << iota
	equal
	greater
	anyOrder = less | equal | greater
)

func (o order) reversed() order { return o&equal | o&less<<2 | o&greater>>2 }

// against tells how a value of d may compare with one of e.
func (d *domain) against(e *domain) order {
	if d == nil || e == nil {
		return anyOrder
	}
	if d.single() && e.single() && d.points[0].compare(e.points[0]) == 0 {
		return equal
	}
	o := anyOrder
	if d.hi.at <= e.lo.at {
		o &^= greater
	}
	if e.hi.at <= d.lo.at {
		o &^= less
	}
	if d.meet(e) == nothing {
		o &^= equal
	}
	return o
}

// related bounds the values that compare in one of the given ways with some value of d.
func (d *domain) related(o order) *domain {
	lo, hi := noLower, noUpper
	switch {
	case o == equal:
		return d
	case o&greater == 0 && d.upper() != noUpper:
		hi = bound{d.hi.at, d.hi.open || o&equal == 0}
	case o&less == 0 && d.lower() != noLower:
		lo = bound{d.lo.at, d.lo.open || o&equal == 0}
	}
	return bounded(lo, hi, false)
}
