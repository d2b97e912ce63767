package proof

import (
	"cmp"
	"strings"
	"sync"

	"github.com/dbtprove/dbtprove/plan"
)

// Step is one use of a rule.
type Step struct {
	Place
	Rule       RuleName
	Conclusion string   // "customer_id is unique"
	Because    string   // with its line as the subject: "groups by it". Empty for a premise
	Quoting    string   // Because, for a reader who is not shown the conclusion
	NotNull    bool     // it concludes that a value is not null
	Carries    bool     // it only hands on what earlier steps show
	Aside      bool     // it is of nothing that the author wrote or asked about
	Key        bool     // it concludes that some columns are unique
	Premise    *Premise // set if the step cites one
}

// Steps words the proof, each step after those it follows from. It does the work at each call.
func (p Proof) Steps() []Step {
	if p.closing.Rule == nil {
		return nil
	}
	steps := narrate(p.reason, false)
	if !p.closing.Rule.Restates || !p.reason.statesItself() {
		steps = append(steps, p.closing.export())
	}
	return steps
}

// statesItself reports whether a reason is no more than a premise, or one fact of a model.
func (w *Reason) statesItself() bool {
	for w != nil && w.last == nil && (w.b == nil || w.a.Weight() == evident || w.b.Weight() == evident) {
		if w.b != nil && w.a.Weight() == evident {
			w = w.b
		} else {
			w = w.a
		}
	}
	return w != nil && w.last != nil && (w.last.Premise != nil || w.last.handsOnFact())
}

// narrator words the steps of a reason.
type narrator struct {
	order   []*Reason // those that have something to say, each after those it follows from
	steps   []Step
	visited map[*Reason]bool // whether it rests on any of those
	said    set[Step]
}

var narrators = sync.Pool{New: func() any { return &narrator{visited: map[*Reason]bool{}, said: set[Step]{}} }}

// narrate words the steps of a reason. Within says that it is a lemma, to be looked into and not cited.
func narrate(w *Reason, within bool) []Step {
	n, _ := narrators.Get().(*narrator)
	n.order, n.steps = n.order[:0], n.steps[:0]
	if within {
		n.follow(w)
	} else {
		n.read(w)
	}
	n.tellAll(w, within)
	steps := append(make([]Step, 0, len(n.steps)+1), n.steps...)
	if len(n.visited)+len(n.said) <= pooledSize {
		clear(n.order)
		clear(n.visited)
		clear(n.said)
		narrators.Put(n)
	}
	return steps
}

// read reports whether a reason has anything to say.
func (n *narrator) read(w *Reason) bool {
	says, seen := n.visited[w]
	switch {
	case w == nil || seen:
		return says
	case w.last != nil && w.last.lemma != nil:
		n.order, says = append(n.order, w), true
	default:
		says = n.follow(w)
	}
	n.visited[w] = says
	return says
}

func (n *narrator) follow(w *Reason) bool {
	a, b := n.read(w.a), n.read(w.b)
	if s := w.last; s != nil && s.Rule != nil && s.Rule.Conclusion != "" {
		n.order = append(n.order, w)
		return true
	}
	return a || b
}

// A proof of more than mostSteps steps is worded by its ends alone, and its premises. Otherwise the
// proofs of n columns, each computed from the one before, would have n² steps.
const (
	mostSteps  = 400
	stepsAtEnd = 16
)

func (n *narrator) tellAll(last *Reason, within bool) {
	long, resume := len(n.order) > mostSteps, len(n.order)-stepsAtEnd
	for i, w := range n.order {
		switch s := w.last; {
		case s.lemma != nil && (w != last || !within):
			n.cite(w)
		case long && i == resume:
			step := s.export()
			if step.Because != "" {
				step.Because += ", after many steps that are left out"
			}
			n.say(step)
		case !long || i < stepsAtEnd || i > resume || s.Premise != nil:
			n.tell(w)
		}
	}
}

// cite keeps of a lemma's steps the premises, and those in the first relation, which say where the
// fact is made.
func (n *narrator) cite(w *Reason) {
	l := w.last.lemma
	l.worded.Do(func() { l.steps = narrate(w, true) })
	for _, step := range l.steps {
		if step.Relation == l.steps[0].Relation || step.Premise != nil {
			n.say(step)
		}
	}
	cited := w.last.export()
	cited.Because += ", as the models above it do, whose steps are left out"
	n.say(cited)
}

// tell adds a step, unless it only says again what was just said.
func (n *narrator) tell(w *Reason) {
	s := w.last
	next := s.export()
	if next.Carries && s.Column != 0 && !n.visited[w.a] {
		s.evident(&next)
	}
	if last := len(n.steps) - 1; last >= 0 && s.handsOnFact() && n.steps[last].Relation == next.Relation &&
		next.Conclusion == s.Source.ModelName+"."+n.steps[last].Conclusion {
		n.steps[last].Conclusion, n.steps[last].Because = next.Conclusion, n.steps[last].Quoting
		return
	}
	n.say(next)
}

// say adds a step, unless it has been said, or said of the first load.
func (n *narrator) say(next Step) {
	anywhere := next
	anywhere.Batch, anywhere.Pos = false, -1
	if again := !n.said.add(anywhere); n.said.add(next) && (!again || !next.Batch) {
		n.steps = append(n.steps, next)
	}
}

// evident words a fact of a column that took no inference, by the SQL that computes it.
func (s *Inference) evident(step *Step) {
	e := s.Source.Index.Computing(s.Column)
	switch {
	case e == nil:
		return
	case e.Op == plan.Literal || e.Op == plan.Null:
		step.Because = "sets it to " + s.Source.Format(e)
	case step.NotNull:
		step.Because = "computes " + s.Source.Format(e) + ", which is never null"
	default:
		step.Because = "computes " + s.Source.Format(e) + ", which can give nothing else"
	}
	step.Quoting, step.Pos, step.Carries = step.Because, e.Pos, false
}

func (s *Inference) handsOnFact() bool { return s.Rule != nil && s.Rule.HandsOn }

func (s *Inference) export() Step {
	result := Step{Rule: s.Rule.Name, Premise: s.Premise, Key: s.Rule.StatesKey || s.StatesKey}
	result.Conclusion, result.Because = s.sentence()
	quoting, quote := s.quoting()
	if result.Quoting = cmp.Or(quoting, result.Because); !strings.Contains(result.Conclusion, quote) {
		result.Because = result.Quoting
	}
	result.NotNull, result.Carries = strings.HasSuffix(result.Conclusion, isNotNull), s.Rule.HandsOn
	implicit := s.Expr != nil && s.Expr.Op == plan.Call && s.Expr.Written == "" && len(s.Expr.Args) == 1
	idle := s.Expr != nil && s.Expr.Op == plan.Coalesce && s.Rule.Words != nil && s.Shows() == "" // its fallback plays no part
	result.Aside = s.Premise == nil && (implicit || idle || strings.HasSuffix(result.Conclusion, isFinite))
	if s.Source != nil {
		result.Place = s.Source.place(s.Pos)
	}
	return result
}

func (q *Source) place(pos plan.Pos) Place { return Place{Relation: q.Model, Batch: q.Batch, Pos: pos} }
