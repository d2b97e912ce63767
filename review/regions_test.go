package review_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/prover"
	. "github.com/dbtprove/dbtprove/prover/provertest"
	"github.com/dbtprove/dbtprove/review"
	"github.com/dbtprove/dbtprove/review/advice"
)

// domains is a project of chains of models, each of which starts from a model that all share.
func domains(count, length int) Project {
	p := Project{Sources: raw, Models: []Model{{Name: "hub", SQL: "select r.id, r.kind, k.label from {raw} r left join {kinds} k on k.kind = r.kind"}}}
	p.Given = append(p.Given, NotNull("raw", "id"))
	for d := range count {
		above := "hub"
		for i := range length {
			name := fmt.Sprintf("m%d_%d", i, d)
			p.Models = append(p.Models, Model{Name: name, SQL: "select * from {" + above + "}"})
			p.Given, above = append(p.Given, NotNull(name, "id")), name
		}
		empty := fmt.Sprint("empty", d)
		p.Models = append(p.Models, Model{Name: empty, SQL: "select * from {" + above + "} where false"})
		p.Given = append(p.Given, NotNull(above, "kind"), NotNull(above, "label"), NotNull(empty, "id"), Relationships(empty, "id", "hub", "id"),
			Singular("select id from {"+above+"} where id is null").Named(fmt.Sprint("has_id_", d)))
	}
	return p
}

func everything(m *dbt.Manifest) dbt.Set { return m.NewSet(m.Nodes...) }

func TestRegionsShareOutTheSelection(t *testing.T) {
	m := domains(6, 14).Load(t).Manifest
	m.RegionSize = 15
	for name, selection := range map[string]dbt.Set{
		"all":   everything(m),
		"tests": m.NewSet(slices.DeleteFunc(slices.Clone(m.Nodes), func(n *dbt.Node) bool { return n.Kind != dbt.Test })...),
	} {
		parts, all, count := m.Regions(selection), m.NewSet(), 0
		for _, part := range parts {
			all, count = all.Union(part), count+part.Len()
		}
		if len(parts) != 6 || count != selection.Len() || all.Difference(selection).Len() > 0 || all.Len() != count {
			t.Errorf("%s: %d regions hold %d of %d nodes", name, len(parts), count, selection.Len())
		}
	}
}

func TestATangledProjectIsOneRegion(t *testing.T) {
	p := domains(1, 40)
	for i := range 40 {
		p.Models = append(p.Models, Model{Name: fmt.Sprint("leaf", i), SQL: "select * from {m39_0}"})
	}
	m := p.Load(t).Manifest
	m.RegionSize = 15
	if parts := m.Regions(everything(m)); len(parts) != 1 || parts[0].Len() != len(m.Nodes) {
		t.Errorf("got %d regions, which would each read the whole chain", len(parts))
	}
}

func TestRegionsGiveTheSameReport(t *testing.T) {
	project := domains(6, 14).Load(t)
	report := func(size int, edits bool) *review.Report {
		r := review.Request{Selection: everything(project.Manifest), Untested: true, Faulty: true, Advice: true, Once: true, Advising: advice.Options{Edits: edits}}
		project.Manifest.RegionSize = size
		report, err := review.Run(t.Context(), project.Prover(prover.Options{TrustTests: true}), r)
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	whole, parted := report(1000, false), report(15, false)
	if len(whole.Advice) == 0 || len(whole.Findings) < 7 || len(whole.Untested) == 0 {
		t.Fatalf("too little to compare: %+v", whole)
	}
	if !reflect.DeepEqual(whole, parted) {
		t.Errorf("in regions:\n%+v\nin one:\n%+v", parted, whole)
	}
	// An edit of the hub cannot be held to the proofs of the other regions.
	editsHub := func(a review.Report) bool {
		return slices.ContainsFunc(a.Advice, func(a advice.Advice) bool { return len(a.Remedy.Edits) > 0 && a.Remedy.Edits[0].Model.Name == "hub" })
	}
	if !editsHub(*report(1000, true)) || editsHub(*report(15, true)) {
		t.Error("the hub is to be edited in one region, and not in several")
	}
}
