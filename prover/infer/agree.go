package infer

import (
	"cmp"
	"slices"

	"github.com/dbtprove/dbtprove/plan"
)

// agreement is how far a term is known to have one value in two rows.
type agreement uint8

const (
	mayDiffer      agreement = iota
	agreeEqual               // both NULL or equal, which is what a key needs
	agreeIdentical           // the very same value, which is what a function needs
)

// closure works out what two rows must have in common. It keeps one set of terms, for a row of
// which only what holds of both is known, and marks the terms and instances on which they agree.
// All that was there before it began is common to both.
type closure struct {
	*session
	firstTerm  int
	firstFrame int32
	position   struct{ made, touched int } // how far it has spread
	progress   int
	widened    int
	narrowly   bool // unfold nothing
}

func (s *session) newClosure() *closure {
	c := &closure{session: s, firstTerm: s.count, firstFrame: s.frames + 1}
	c.position.made, c.position.touched = s.count, len(s.touched)
	assign(s, &s.closing, true)
	return c
}

func (c *closure) level(t *term) agreement {
	if int(t.id) < c.firstTerm {
		return agreeIdentical
	}
	return t.fixed
}

func (c *closure) whyFixed(terms ...*term) *why {
	var w *why
	for _, t := range terms {
		if int(t.id) >= c.firstTerm {
			w = both(w, t.whyFixed)
		}
	}
	return w
}

// agrees returns why the rows agree on a term, or nil.
func (c *closure) agrees(t *term) *why {
	if c.spread(); c.level(t) == mayDiffer {
		return nil
	}
	return both(c.whyFixed(t), evidently)
}

// least returns the level that all the terms reach.
func (c *closure) least(terms []*term) agreement {
	level := agreeIdentical
	for _, t := range terms {
		if level = min(level, c.level(t)); level == mayDiffer {
			break
		}
	}
	return level
}

func (c *closure) fix(t *term, level agreement, w *why) {
	if level == agreeEqual && t.typ.Has(plan.Faithful) {
		level = agreeIdentical
	}
	if level > c.level(t) {
		c.save(t)
		t.fixed, t.whyFixed = level, w
		c.touched = append(c.touched, t)
		c.progress++
	}
}

// share passes agreement from one term to another, up to a level.
func (c *closure) share(from, to *term, most agreement, w *why) {
	if level := min(c.level(from), most); level > c.level(to) {
		c.fix(to, level, both(c.whyFixed(from), w))
	}
}

// spread marks the terms on which the rows agree because they agree on others. It looks at the
// terms that are new or have changed since it last did.
func (c *closure) spread() {
	at := c.position
	for !c.spent() {
		switch {
		case at.made < c.count:
			c.consider(c.termAt(at.made))
			at.made++
		case at.touched < len(c.touched):
			t := c.touched[at.touched]
			at.touched++
			c.consider(t)
			for user := range c.users(t) {
				c.consider(user)
			}
		default:
			if at != c.position {
				assign(c.session, &c.position, at)
			}
			return
		}
	}
}

func (c *closure) consider(t *term) {
	if int(t.id) < c.firstTerm {
		return
	}
	c.steps--
	if t.fixed < agreeIdentical && t.op != opLink {
		c.inherit(t)
	}
	c.passOn(t)
}

// inherit marks a term by what it is made of.
func (c *closure) inherit(t *term) {
	switch {
	case t.op == opLiteral || t.op == opClock:
		c.fix(t, agreeIdentical, nil)
	case t.null == isNull:
		c.fix(t, agreeIdentical, t.whyNull)
	case t.owner != nil && t.owner.same != nil && t.op < opCall:
		c.fix(t, agreeIdentical, t.owner.same)
	case t.fixed == mayDiffer && t.null == notNull && t.dom.single():
		c.fix(t, agreeEqual, t.whyIs())
	}
	if t.fixed == agreeIdentical || t.standsFor != nil && t.op != opColumn { // its link says all
		return
	}
	functional := t.op > opCall || t.op == opCall && t.repeatable()
	if !functional {
		if t.owner != nil && (t.owner.frame.born < c.firstFrame || t.owner.same != nil) {
			c.fix(t, agreeIdentical, t.owner.same)
		}
		return
	}
	level := c.least(t.args)
	if level == agreeEqual && (t.op == opCall || t.op == opStruct) {
		return
	}
	if level > t.fixed {
		c.fix(t, level, c.whyFixed(t.args...))
	}
}

// passOn marks the arguments of a term by it, or by each other.
func (c *closure) passOn(t *term) {
	switch t.op {
	case opLink:
		c.share(t.args[0], t.args[1], agreeIdentical, t.whyDom)
		c.share(t.args[1], t.args[0], agreeIdentical, t.whyDom)
	case opEqual, opSame:
		if a, b := t.args[0], t.args[1]; t.is(true) && (c.level(a) == mayDiffer) != (c.level(b) == mayDiffer) {
			c.share(a, b, agreeEqual, t.whyIs())
			c.share(b, a, agreeEqual, t.whyIs())
		}
	case opExists:
		c.visitSubquery(t)
	case opNot:
		c.share(t, t.args[0], agreeIdentical, nil)
	case opCall:
		if w, exact := c.exactly(t); exact {
			c.share(t, t.args[0], agreeEqual, w)
			c.share(t.args[0], t, agreeEqual, w)
		} else if t.fixed > mayDiffer {
			c.invert(t)
		}
	}
}

// invert marks the argument of a call that keeps distinct values distinct.
func (c *closure) invert(t *term) {
	promises, promised := promisesOf(t)
	if promises.Has(plan.Digest) && c.prover.assume&SurrogateKeys != 0 && t.null == notNull && c.first(t, triedDuplicate) {
		c.unhash(t, t.cite(ruleSurrogate, all(t.whyFixed, t.whyNull), assumingSurrogateKeys))
	}
	if t.function.Meaning == plan.Concatenate {
		c.unjoin(t)
	}
	if !promises.Has(plan.Injective) {
		return
	}
	i := slices.IndexFunc(t.args, varies)
	if i < 0 || c.level(t.args[i]) > mayDiffer || slices.ContainsFunc(t.args[i+1:], varies) {
		return
	}
	// A NULL result must come from a NULL argument alone, and a NULL argument give nothing else.
	arg, w := t.args[i], promised
	switch {
	case t.null == notNull && arg.null == notNull:
		w = both(t.whyNull, arg.whyNull)
	case !promises.Has(total) || slices.ContainsFunc(t.args, func(a *term) bool { return a != arg && a.null != notNull }):
		return
	}
	c.fix(arg, agreeEqual, t.cite(ruleInjective, t.whyFixed, w))
}

func varies(t *term) bool { return t.op != opLiteral }

// markSame records that the two rows share an instance's row, and so all that it was made from.
func (c *closure) markSame(in *instance, w *why) {
	if in.same != nil {
		return
	}
	c.progress++
	assign(c.session, &in.same, both(w, evidently))
	for t := in.owned; t != nil; t = t.ownedBefore {
		c.touched = append(c.touched, t)
	}
	for id := in.op.id + 1; id < in.op.end; {
		below := in.frame.query.operators[id]
		c.markSame(in.frame.instance(below), w)
		id = below.end
	}
	for _, f := range in.unfolded {
		c.markSame(f.root(), w)
	}
}

// visitSubquery marks a subquery that gives the same rows for the same outer values.
func (c *closure) visitSubquery(t *term) {
	q := t.owner.frame.query
	if t.rows.same != nil || t.rows.presence != t || q.subqueries[t.rows.op.node] == nil || c.least(t.args) != agreeIdentical ||
		!c.first(t, triedDuplicate) {
		return
	}
	j := judge{body: body{query: q, root: t.rows.op}, varying: make([]*variation, len(q.Columns)), correlated: true}
	if j.rows(j.root) == nil && j.exprs(t.expr) == nil && cmp.Or(j.varying...) == nil {
		w := both(c.whyFixed(t.args...), j.why)
		c.fix(t, agreeIdentical, w)
		c.markSame(t.rows, w)
	}
}
