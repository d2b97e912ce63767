package counterexample

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/dbtprove/dbtprove/counterexample/propose"
	"github.com/dbtprove/dbtprove/counterexample/world"
	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/evaluate"
	"github.com/dbtprove/dbtprove/evaluate/scalar"
	"github.com/dbtprove/dbtprove/plan"
)

// The budget of one test. It counts steps and not time, so that the same input gives the same rows.
const (
	mostProposals = 24
	proposalSteps = 30_000
	testSteps     = 60_000
	// A search ends early if this many proposals were all stuck in one place.
	hopeless = 6
	// Once the raw data is known to break a test, so many more proposals look for a way in which the SQL does.
	secondLooks = 3
)

type searcher struct {
	*trial
	random  *rand.Rand
	request propose.Request
	// inputs are those of the goal, and suspects those of them that are joined or united where its proof stopped.
	inputs, suspects []*world.Input
	obstacles        map[string]int
	trials, passes   int
}

func search(w *warehouse, goal Goal, o Options) (result Result) {
	defer func() {
		if fault := recover(); fault != nil { // it must cost no more than this test's rows
			result = Result{Obstacle: fmt.Sprintf("dbtprove met a fault of its own (%v)", fault)}
		}
	}()
	s := &searcher{
		trial: newTrial(w, goal.Test), obstacles: map[string]int{},
		random: rand.New(rand.NewPCG(o.Seed, xxhash.Sum64String(goal.Test.ID))),
	}
	if err := s.prepare(goal); err != nil {
		return Result{Obstacle: err.Error()}
	}
	rows, found := s.run()
	if !found {
		rows, found = s.wander(o.Blind)
	}
	if found {
		return Result{Counterexample: s.describe(rows, o), Trials: s.trials}
	}
	result = Result{Obstacle: errPasses.Error(), Trials: s.trials, Passes: s.passes}
	most := 0
	for obstacle, count := range s.obstacles {
		if count > most || count == most && obstacle < result.Obstacle {
			most, result.Obstacle = count, obstacle
		}
	}
	return result
}

func (s *searcher) prepare(goal Goal) error {
	if s.goal == nil {
		return errUnreadable
	}
	for _, r := range s.upstream {
		if r.Input == nil && r.Query == nil && !r.Node.Ephemeral() {
			_, err := s.table(r)
			return err
		}
		if r.Input != nil && !slices.Contains(s.inputs, r.Input) {
			s.inputs = append(s.inputs, r.Input)
		}
	}
	if suspect := s.Relations[goal.Suspect]; suspect != nil {
		s.suspects = slices.DeleteFunc(slices.Clone(s.inputs), func(in *world.Input) bool { return !suspect.DependsOn(in) })
	}
	s.request = propose.Request{
		Goal:  s.Rows[goal.Test],
		Holds: func(p *world.Premise) bool { return slices.Contains(s.premises, p) },
		Constant: func(r *world.Relation) *evaluate.Table {
			table, _ := s.table(r)
			return table
		},
	}
	if operator, bound := dbt.Threshold(goal.Test.Config.Condition()); (operator == ">" || operator == ">=") && bound >= 0 {
		const mostRows = 30
		if bound > mostRows {
			return errors.New("it takes too many rows to make it fail")
		}
		s.request.Copies = bound + 1
	}
	return nil
}

func (s *searcher) run() (best []propose.Row, found bool) {
	s.steps = 0
	limit := mostProposals
	for n := 0; n < limit && (s.steps < testSteps || n < 3); n++ {
		if n == hopeless && s.trials == 0 && len(s.obstacles) == 1 {
			break
		}
		rows, ok := s.propose(n, found)
		if !ok || !s.accepts(rows) {
			continue
		}
		if rows = s.shrink(rows); s.cause(rows) == ModelSQL {
			return rows, true
		}
		if !found {
			if best, found, limit = rows, true, n+1+secondLooks; !s.combines() {
				break
			}
		}
	}
	return best, found || s.accepts(nil)
}

// combines reports whether any model upstream does more than pass rows on, one by one.
func (s *searcher) combines() bool {
	return slices.ContainsFunc(s.upstream, func(r *world.Relation) bool {
		return r.Query != nil && slices.ContainsFunc(r.Query.Sites, func(site evaluate.Site) bool {
			switch site.Node.(type) {
			case *plan.Join, *plan.Union, *plan.Aggregate, *plan.Window:
				return true
			}
			return false
		}) || r.Query != nil && len(r.Query.Reads) > 1
	})
}

// propose makes the nth proposal. The first takes the most natural way, and later ones stray further.
func (s *searcher) propose(n int, complete bool) ([]propose.Row, bool) {
	r := s.request
	r.Complete, r.Daring = complete, min(0.1*float64(n), 0.4)
	if choices := s.inputs; len(choices) > 0 && (complete || n%4 != 0) {
		if len(s.suspects) > 0 && n%2 == 1 {
			choices = s.suspects
		}
		r.Focus = choices[s.random.IntN(len(choices))]
	}
	c := s.calculator(proposalSteps)
	rows, err := propose.Rows(r, c, s.random)
	if err != nil {
		s.obstacles[err.Error()]++
	}
	s.steps += proposalSteps - max(c.Steps, 0)
	return rows, err == nil
}

// accepts judges a proposal, and learns from one that fails.
func (s *searcher) accepts(rows []propose.Row) bool {
	s.trials++
	err := s.judge(rows)
	if broken, ok := errors.AsType[brokenPremise](err); ok {
		for _, r := range broken.Query.Drivers(broken.Query.Root) {
			if t, _ := s.table(r); t != nil && t.Inhabited() == scalar.False && !slices.Contains(s.request.Inhabit, r) {
				s.request.Inhabit = append(s.request.Inhabit, r)
			}
		}
	}
	if err != nil && len(rows) > 0 {
		s.obstacles[err.Error()]++
	}
	return err == nil
}

// shrink drops the rows and the values that are not needed.
func (s *searcher) shrink(rows []propose.Row) []propose.Row {
	const mostTries = 16
	tries := 0
	try := func(smaller []propose.Row) bool {
		if tries++; tries > mostTries || s.judge(smaller) != nil {
			return false
		}
		rows = smaller
		return true
	}
	for i := len(rows) - 1; i >= 0 && len(rows) > 1; i-- {
		try(slices.Delete(slices.Clone(rows), i, i+1))
	}
	var spare []*world.Column
	for _, row := range rows {
		for _, c := range row.Cells {
			if c.Spare && !slices.Contains(spare, c.Column) {
				spare = append(spare, c.Column)
			}
		}
	}
	without := func(columns ...*world.Column) []propose.Row {
		smaller := slices.Clone(rows)
		for i := range smaller {
			smaller[i].Cells = slices.DeleteFunc(slices.Clone(smaller[i].Cells), func(c propose.Cell) bool { return c.Spare && slices.Contains(columns, c.Column) })
		}
		return smaller
	}
	if len(spare) > 0 && !try(without(spare...)) && len(spare) > 1 {
		for _, column := range spare {
			try(without(column))
		}
	}
	return rows
}
