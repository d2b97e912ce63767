package testgen_test

import (
	"fmt"
	"testing"

	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/prover/provertest"
	"github.com/dbtprove/dbtprove/testgen"
	"github.com/dbtprove/dbtprove/testgen/documents"
	"github.com/dbtprove/dbtprove/testgen/evidence"
)

const chainPage = "# m0\n- id: Primary key.\n- status: One of `new`, `paid`. Never null.\n- score: A score from 1 to 5.\n- kind: A kind, such as a, b, etc.\n- buyer: FK → customers.id"

// chain is so many models, each of which copies the columns of the one before.
func chain(length int, given ...provertest.Test) provertest.Project {
	project := provertest.Project{Given: given, Sources: map[string]string{
		"m0": "id INTEGER, status VARCHAR, score INTEGER, kind VARCHAR, buyer INTEGER", "customers": "id INTEGER",
	}}
	for i := range length {
		project.Models = append(project.Models, provertest.Model{
			Name: fmt.Sprint("m", i+1), SQL: fmt.Sprintf("select id, status, score, kind, buyer from {m%d}", i),
		})
	}
	return project
}

func BenchmarkChain(b *testing.B) {
	for _, head := range []struct {
		name  string
		tests []provertest.Test
	}{{"untested", nil}, {"tested", []provertest.Test{provertest.Unique("m0", "id"), provertest.NotNull("m0", "id")}}} {
		for _, length := range []int{500, 5000} {
			b.Run(fmt.Sprint(head.name, "/", length), func(b *testing.B) {
				input := chain(length, head.tests...).Input(b)
				for b.Loop() {
					project, _ := prover.Load(input)
					if _, err := testgen.Suggest(b.Context(), testgen.Request{
						Project: project, Options: prover.Options{TrustTests: true},
						Sources: []evidence.Source{documents.Pages{{Name: "page.md", Content: []byte(chainPage)}}},
					}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
