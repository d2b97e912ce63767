package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/prover/binding"
	"github.com/dbtprove/dbtprove/prover/infer"
	"github.com/dbtprove/dbtprove/review/finding"
)

// A vacuous test passes for a reason that has nothing to do with what it means to check. It is
// often proved, but that is no success.

// cannotFail says why no data makes a test fail, whatever its model's SQL.
func (l Linter) cannotFail(t decidedTest, q *plan.Query) (why string, at plan.Pos) {
	if limit, threshold, ok := limitBelowThreshold(t.Test, q); ok {
		return fmt.Sprintf("it counts at most %d rows, and needs %s", limit, threshold), -1
	}
	if e := selectsOuterColumn(q); e != nil {
		return "its subquery selects the outer query's column, which its own table lacks, so it compares that with itself", e.Pos
	}
	ofAnyTable := t.Verdict == prover.Proved && has[*plan.Scan](q) && !listsTruthValues(q) &&
		len(t.Proof.Premises) == 0 && safely(func() bool { return alone().Prove(infer.Goal{Query: q}).Verdict == infer.Proved })
	if !ofAnyTable {
		return "", -1
	}
	if why, at = "it is true of any table", -1; readsTwice(q) {
		return "it compares a model with itself", -1
	}
	eachExpr(q, func(e *plan.Expr) {
		isNull := func(arg *plan.Expr) bool { return arg.Op == plan.Null }
		switch compares := e.Op == plan.Equal || e.Op == plan.Less || e.Op == plan.LessOrEqual; {
		case compares && slices.ContainsFunc(e.Args, isNull):
			why, at = "a comparison with NULL is never true. Write IS NULL or IS NOT NULL", e.Pos
		case compares && e.Args[0].Op == plan.ColumnRef && e.Args[0].Column == e.Args[1].Column:
			why, at = "it compares a column with itself", e.Pos
		case e.Op == plan.Literal && e.Type.Kind == plan.Text && l.namesColumn(t.Test, e.Text):
			why, at = "'"+e.Text+"' in single quotes is a text, and not the column", e.Pos
		}
	})
	return why, at
}

func (l Linter) namesColumn(test *dbt.Node, text string) bool {
	return slices.ContainsFunc(test.Parents, func(n *dbt.Node) bool {
		columns, _ := l.Project().Columns(n)
		return slices.ContainsFunc(columns, func(c prover.Column) bool { return strings.EqualFold(c.Name, text) })
	})
}

// listsTruthValues reports whether a test holds a Boolean to TRUE or FALSE, which checks its type.
func listsTruthValues(q *plan.Query) (found bool) {
	eachExpr(q, func(e *plan.Expr) { found = found || e.Op == plan.In && e.Args[0].Type.Kind == plan.Boolean })
	return found
}

// limitBelowThreshold finds a limit, in a test's config or at the end of its SQL, that keeps its count from failing it.
func limitBelowThreshold(test *dbt.Node, q *plan.Query) (limit int64, threshold string, below bool) {
	c := &test.Config
	limit, err := strconv.ParseInt(string(c.Limit), 10, 64)
	root := q.Root
	for project, ok := root.(*plan.Project); ok; project, ok = root.(*plan.Project) {
		root = project.Input
	}
	if subset, ok := root.(*plan.Subset); ok && subset.Bounded && (err != nil || subset.Max < limit) {
		limit, err = subset.Max, nil
	}
	operator, bound := dbt.Threshold(c.Condition())
	below = operator == ">" && limit <= int64(bound) || operator == ">=" && limit < int64(bound) || operator == "!=" && bound == 0 && limit == 0
	return limit, c.Condition(), err == nil && below && cmp.Or(c.FailCalc, "count(*)") == "count(*)"
}

// selectsOuterColumn finds `x in (select x from t)`, where t has no x.
func selectsOuterColumn(q *plan.Query) (found *plan.Expr) {
	copies := map[plan.ColumnID]plan.ColumnID{}
	plan.Walk(q.Root, func(n plan.Node) {
		if project, ok := n.(*plan.Project); ok {
			for _, d := range project.Definitions {
				if d.Value.Op == plan.ColumnRef {
					copies[d.Column] = d.Value.Column
				}
			}
		}
	})
	eachExpr(q, func(e *plan.Expr) {
		if e.Op != plan.Any || e.Args[0].Op != plan.Equal {
			return
		}
		outer, inner := e.Args[0].Args[0], e.Args[0].Args[1]
		if outer.Op == plan.ColumnRef && inner.Op == plan.ColumnRef && (inner.Column == outer.Column || copies[inner.Column] == outer.Column) {
			found = e
		}
	})
	return found
}

// alwaysNull says which column that a proved test checks, or joins on, is NULL in every row.
func (l Linter) alwaysNull(t decidedTest, q *plan.Query) (why string, at plan.Pos) {
	if t.Verdict != prover.Proved || len(t.Proof.Models) == 0 {
		return "", -1
	}
	subject := l.Project().Manifest.Subject(t.Test)
	if why, at = l.nullColumn(t, subject, q); why != "" && subject != nil && l.none(subject, "true") {
		return "", -1 // EmptyModels says so
	}
	return why, at
}

func (l Linter) nullColumn(t decidedTest, subject *dbt.Node, q *plan.Query) (why string, at plan.Pos) {
	var column string
	if columns := t.Test.NamedColumns(); len(columns) == 1 {
		column = columns[0]
	}
	neverNull := func() bool {
		return t.Test.TestMetadata != nil && t.Test.TestMetadata.Name == "not_null" && t.Test.Config.Where == "" || l.NeverNull(subject, l.Binder().Fold(column))
	}
	if subject != nil && column != "" && !neverNull() && l.none(subject, "("+column+") is not null") {
		return subject.Name + "." + column + " is always NULL", -1
	}
	if t.Test.TestMetadata != nil {
		return "", -1
	}
	plan.Walk(q.Root, func(n plan.Node) {
		join, ok := n.(*plan.Join)
		if !ok || join.Kind != plan.InnerJoin || join.On == nil {
			return
		}
		join.On.Visit(func(e *plan.Expr) {
			if e.Op != plan.Equal || why != "" {
				return
			}
			for _, key := range e.Args {
				rows := q.Derive()
				pairs := &plan.Join{Pos: join.Pos, Left: join.Left, Right: join.Right, Lateral: join.Lateral}
				rows.Root = &plan.Filter{Pos: e.Pos, Input: pairs, Condition: plan.Condition(plan.Not, e.Pos, plan.Condition(plan.IsNull, e.Pos, key))}
				if l.Empty(t.Test, rows) {
					why, at = "a key of its join is always NULL", e.Pos
				}
			}
		})
	})
	return why, at
}

// none reports whether no row of a relation is proved to satisfy a condition.
func (l Linter) none(n *dbt.Node, condition string) bool {
	sql := "select 1 from " + binding.RelationName(n) + " where " + condition
	return l.Terse().Suppose(prover.Hypothesis{Parents: []*dbt.Node{n}, SQL: sql}).Verdict == prover.Proved
}

// EmptyModels finds the models that have no rows, and so pass some of the given tests, which
// have the given results. A test that only asks for there to be none does not count.
func (l Linter) EmptyModels(all []*dbt.Node, results []prover.Result) (findings []finding.Finding) {
	bySubject, mayHaveRows := map[*dbt.Node][]*dbt.Node{}, map[*dbt.Node]bool{}
	for i, test := range all {
		switch subject, result := l.Project().Manifest.Subject(test), results[i]; {
		case subject == nil || subject.Kind != dbt.Model:
		case result.Verdict == prover.Proved:
			bySubject[subject] = append(bySubject[subject], test)
		case len(test.Parents) == 1 && len(result.Reason.Needs) > 0: // the search followed one of its rows to a source
			mayHaveRows[subject] = true
		}
	}
	for _, model := range slices.SortedFunc(maps.Keys(bySubject), func(a, b *dbt.Node) int { return a.Index - b.Index }) {
		if mayHaveRows[model] || !l.none(model, "true") {
			continue
		}
		tests := slices.DeleteFunc(bySubject[model], func(test *dbt.Node) bool {
			q := l.Binder().Test(test).Query
			return q == nil || !has[*plan.Filter](q)
		})
		if len(tests) > 0 {
			findings = append(findings, finding.Finding{
				Code: finding.EmptyModel, Severity: finding.Warning, Subject: model.ID, Location: l.Project().Locate(model, nil, -1),
				Related: lists.Map(tests, func(test *dbt.Node) string { return test.ID }),
				Message: model.Name + " is always empty, so nothing is checked by " + english.Plural(len(tests), "test", "") + " of it",
			})
		}
	}
	return findings
}

func readsTwice(q *plan.Query) (twice bool) {
	read := map[string]bool{}
	plan.Walk(q.Root, func(n plan.Node) {
		if scan, ok := n.(*plan.Scan); ok {
			twice, read[scan.Relation] = twice || read[scan.Relation], true
		}
	})
	return twice
}

func has[N plan.Node](q *plan.Query) (found bool) {
	plan.Walk(q.Root, func(n plan.Node) {
		_, is := n.(N)
		found = found || is
	})
	return found
}

func eachExpr(q *plan.Query, f func(*plan.Expr)) {
	plan.Walk(q.Root, func(n plan.Node) { plan.Exprs(n, func(e *plan.Expr) { e.Visit(f) }) })
}
