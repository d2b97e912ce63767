package infer

import "github.com/dbtprove/dbtprove/plan"

// proof reads the steps off a reason, and closes with the goal unless the last step states it.
func (w *why) proof(goal step) Proof {
	r := proofReader{visited: set[*why]{}, premises: set[*Premise]{}, models: set[*relation]{}, said: set[Step]{}}
	r.read(w)
	// A contradiction that rests on one fact of a relation needs no closing.
	for w.step == nil && w.a != nil && (w.b == nil || w.a.heft() == evident || w.b.heft() == evident) {
		if w.b != nil && w.a.heft() == evident {
			w = w.b
		} else {
			w = w.a
		}
	}
	stated := w.step != nil && (w.step.rule == rulePremise || w.step.relation != nil && w.step.relation.cte == nil && w.step.rule != ruleSameSource)
	if !stated || goal.rule == ruleNotEmpty {
		r.Steps = append(r.Steps, goal.export())
	}
	return r.Proof
}

type proofReader struct {
	Proof
	visited  set[*why]
	premises set[*Premise]
	models   set[*relation]
	said     set[Step]
}

type set[T comparable] map[T]struct{}

// add reports whether x is new.
func (s set[T]) add(x T) bool {
	before := len(s)
	s[x] = struct{}{}
	return len(s) > before
}

func (r *proofReader) read(w *why) {
	if w == nil || !r.visited.add(w) {
		return
	}
	r.read(w.a)
	r.read(w.b)
	s := w.step
	if s == nil {
		return
	}
	r.Assumptions |= s.assumes
	if s.premise != nil && r.premises.add(s.premise.Premise) {
		r.Premises = append(r.Premises, s.premise.Premise)
	}
	if s.query != nil && r.models.add(s.query.home) {
		r.Models = append(r.Models, s.query.home.id)
	}
	if s.rule != nil && s.rule.conclusion != "" && (s.relation == nil || s.relation.cte == nil) {
		r.tell(s)
	}
}

// tell adds a step, unless it only says again what was just said, or said of the first load.
func (r *proofReader) tell(s *step) {
	next := s.export()
	if last := len(r.Steps) - 1; last >= 0 && (s.rule == ruleColumn || s.rule == ruleKey) && r.Steps[last].Relation == next.Relation &&
		next.Conclusion == s.relation.name()+"."+r.Steps[last].Conclusion {
		r.Steps[last].Conclusion = next.Conclusion
		return
	}
	anywhere := next
	anywhere.Batch, anywhere.Pos = false, -1
	if again := !r.said.add(anywhere); r.said.add(next) && (!again || !next.Batch) {
		r.Steps = append(r.Steps, next)
	}
}

func (s *step) export() Step {
	result := Step{Rule: s.rule.name}
	result.Conclusion, result.Because = s.words()
	if s.query != nil {
		result.Place = s.query.place(s.pos)
	}
	if s.premise != nil {
		result.Premise = s.premise.Premise
	}
	return result
}

func (q *query) place(pos plan.Pos) Place {
	if q.home == nil {
		return Place{Pos: pos}
	}
	return Place{Relation: q.home.id, Batch: q.batch, Pos: pos}
}
