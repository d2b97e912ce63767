package prover

import (
	"github.com/dbtprove/dbtprove/dbt"
)

// untested lists the tests that a model could have for free.
func (p *Prover) untested(model *dbt.Node) (found []UntestedFact) {
	r := p.binder.Relation(model)
	if r.Query == nil {
		return nil
	}
	stated := p.project.stated(model)
	places := make(map[string]int, len(r.Schema.Columns))
	for i, c := range r.Schema.Columns {
		places[c.Name] = i
	}
	for _, facts := range p.Facts(model) {
		place, listed := places[facts.Name]
		if !listed || facts.Values != nil && len(facts.Values) == 0 { // all else holds only because it is always NULL
			continue
		}
		offer := func(made *proposal) {
			if made == nil {
				return
			}
			if result := p.suppose(p.binder.BindOnce(made.SQL, made.Parents), made.Parents); result.Verdict == Proved {
				found = append(found, UntestedFact{made.ProposedTest, result.Proof})
			}
		}
		if facts.Unique && !stated[statedTest{uniqueTest, facts.Name}] {
			offer(p.project.proposeUnique(model, facts.Name))
		}
		if facts.NotNull && !stated[statedTest{notNullTest, facts.Name}] {
			offer(p.project.proposeNotNull(model, facts.Name))
		}
		if len(facts.Values) > 1 && !stated[statedTest{valuesTest, facts.Name}] {
			offer(p.project.proposeValues(model, facts.Name, r.Schema.Columns[place].Type.Kind, facts.Values))
		}
	}
	return found
}

// statedTest is a generic test, or the constraint that says the same, on a folded column.
type statedTest struct{ test, column string }

func (p *Project) stated(model *dbt.Node) map[statedTest]bool {
	stated := map[statedTest]bool{}
	state := func(test string, columns []string) {
		if len(columns) == 1 {
			column := p.Fold(columns[0])
			stated[statedTest{test, column}] = true
			if test == string(dbt.PrimaryKey) {
				stated[statedTest{uniqueTest, column}], stated[statedTest{notNullTest, column}] = true, true
			}
		}
	}
	for _, test := range model.Children {
		if test.TestMetadata != nil && subjectOf(p.Manifest, test) == model {
			state(test.TestMetadata.Name, namedColumns(test))
		}
	}
	if model.Config.Contract.Enforced {
		for _, c := range p.constraints(model) {
			state(string(c.Type), c.Columns)
		}
	}
	return stated
}
