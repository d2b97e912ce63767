package fault

import (
	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover/infer"
)

// alone returns a prover that knows nothing of any relation but the given premises.
func alone(premises ...*infer.Premise) *infer.Prover {
	return infer.New(func(string) infer.Relation { return infer.Relation{Opaque: "is any table", Premises: premises} }, 0)
}

// Contradictory reports whether a test filters the rows of a relation by conditions that no row of
// any table satisfies. A bare FALSE is taken to be meant.
func Contradictory(q *plan.Query) bool {
	onColumns := false
	plan.Walk(q.Root, func(n plan.Node) {
		if filter, ok := n.(*plan.Filter); ok {
			filter.Condition.Visit(func(e *plan.Expr) { onColumns = onColumns || e.Op == plan.ColumnRef })
		}
	})
	return onColumns && alone().Prove(infer.Goal{Query: q}).Verdict == infer.Proved
}

// Equivalent reports whether two tests of the same relations pass on exactly the same data.
func Equivalent(a, b *plan.Query, reads []string) bool {
	return implies(a, b, reads) && implies(b, a, reads)
}

func implies(a, b *plan.Query, reads []string) bool {
	result := alone(&infer.Premise{Query: a, Reads: reads}).Prove(infer.Goal{Query: b, Admit: func(*infer.Premise) bool { return true }})
	return result.Verdict == infer.Proved && len(result.Proof.Premises) > 0
}
