package skip

import (
	"slices"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/prover"
)

// hazard says how a test might end in an error, which holds back its downstream as a failure does.
func (r *Run) hazard(test *dbt.Node) *Kept {
	for _, h := range r.currentView().project.Hazards(test) {
		if r.Assume.NoErrors && !h.Binds || r.met(test, h) || r.exists(test, h) {
			continue
		}
		where := "its SQL"
		if n := r.manifest.Node(h.Location.Node); n != nil && n != test {
			where = n.Name
		}
		if h.Binds {
			return keep(MayNotBind, "", "only running it shows that %s in %s is valid", h.What, where)
		}
		return keep(MayRaise, "--assume no-errors", "%s in %s may raise an error", h.What, where)
	}
	return nil
}

// met reports whether a test that does run meets the same hazard on all the rows that this one
// would: a test of the view that holds it, or of this test's only parent. Either holds back all that
// this one does.
func (r *Run) met(test *dbt.Node, h prover.Hazard) bool {
	if !r.Assume.StableSources && !h.Binds {
		return false
	}
	subjects := []*dbt.Node{r.manifest.Node(h.Location.Node)}
	if len(test.Parents) == 1 {
		subjects = append(subjects, test.Parents[0])
	}
	for _, subject := range subjects {
		if subject == nil {
			continue
		}
		for _, other := range subject.Children {
			if other != test && r.record(other).ran && len(other.Parents) == 1 && r.evaluates(other, h) {
				return true
			}
		}
	}
	return false
}

// exists reports whether the hazard is a column that another test shows to be there.
func (r *Run) exists(test *dbt.Node, h prover.Hazard) bool {
	if h.Relation == nil {
		return false
	}
	others := h.Relation.Children
	if h.Location.Node == test.ID && len(test.Parents) == 1 && r.Project.Fold(test.ColumnName) == h.Name {
		others = slices.Concat(others, test.Parents[0].Children)
	}
	return slices.ContainsFunc(others, func(other *dbt.Node) bool {
		return other != test && len(other.Parents) == 1 && builtIn(other) != "" && r.Project.Fold(other.ColumnName) == h.Name &&
			(r.record(other).ran || other.Parents[0] != test.Parents[0] && r.admits(other))
	})
}

// builtIn names the generic test of one column that a test calls, if it is one of dbt's own.
func builtIn(test *dbt.Node) string {
	if m := test.TestMetadata; m != nil && m.Namespace == "" && slices.Contains([]string{"unique", "not_null", "accepted_values"}, m.Name) {
		return m.Name
	}
	return ""
}

// evaluates reports whether a test is sure to meet a hazard. The prover lists what a test may meet,
// but a filter or a limit lets an engine pass over rows, and only dbt's own tests are known to
// have none. not_null evaluates its column on every row, and perhaps nothing else.
func (r *Run) evaluates(test *dbt.Node, h prover.Hazard) bool {
	hazards := r.view.project.Hazards(test)
	i := slices.IndexFunc(hazards, func(own prover.Hazard) bool { return own.ID == h.ID })
	if i < 0 || h.Binds {
		return i >= 0
	}
	if builtIn(test) == "" || test.Config.Where != "" || test.Config.Limit != "" {
		return false
	}
	return hazards[i].Column == r.Project.Fold(test.ColumnName) || hazards[i].Column == "" && builtIn(test) != "not_null"
}
