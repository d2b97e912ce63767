package syntax

import "strings"

func (p *parser) window() *Window {
	w, first := &Window{}, p.index
	if !p.accept("(") {
		w.Base = p.ident()
		return w
	}
	if isName(p.tok) && p.peek(1) != "by" && !p.atFrame() {
		w.Base = p.ident()
	}
	if p.acceptAll("partition", "by") || p.acceptAll("distribute", "by") || p.acceptAll("cluster", "by") {
		w.PartitionBy = p.exprList()
	}
	if p.word == "order" || p.word == "sort" {
		w.OrderBy = p.orderBy()
	}
	if p.atFrame() {
		w.Frame = p.frame()
	}
	if p.acceptAny("measures", "after", "initial", "seek", "pattern") {
		p.unmodelled("a row pattern in a window")
		p.skipToClose()
	} else {
		p.expect(")")
	}
	w.Size = p.index - first
	return w
}

func (p *parser) atFrame() bool {
	return (p.word == "rows" || p.word == "range" || p.word == "groups") && p.peek(1) != ")"
}

func (p *parser) frame() *Frame {
	pos := p.tok.pos
	p.next()
	between := p.accept("between")
	start, end := p.frameBound(), boundCurrent
	if between {
		p.expect("and")
		end = p.frameBound()
	}
	excludes := false
	if p.accept("exclude") && !p.acceptAll("no", "others") {
		if excludes = true; !p.acceptAll("current", "row") && !p.acceptAny("group", "ties") {
			p.expected("CURRENT ROW, GROUP, TIES or NO OTHERS")
		}
	}
	return &Frame{
		Span:          p.since(pos),
		HasCurrentRow: !excludes && start != boundUnclear && start <= boundCurrent && end >= boundCurrent,
		FromFirst:     start == boundFirst,
		Whole:         !excludes && start == boundFirst && end == boundLast,
	}
}

type frameBound int

const (
	boundUnclear frameBound = iota
	boundFirst
	boundBefore
	boundCurrent
	boundAfter
	boundLast
)

func (p *parser) frameBound() frameBound {
	switch {
	case p.acceptAll("current", "row"):
		return boundCurrent
	case p.acceptAll("unbounded", "preceding"):
		return boundFirst
	case p.acceptAll("unbounded", "following"):
		return boundLast
	}
	distance := p.comparand()
	bound := boundBefore
	if !p.accept("preceding") {
		p.expect("following")
		bound = boundAfter
	}
	if interval, ok := distance.(*Interval); ok {
		distance = interval.Value
	}
	// Some engines take a negative distance.
	if l, ok := distance.(*Literal); !ok || strings.Contains(l.Text, "-") {
		return boundUnclear
	}
	return bound
}
