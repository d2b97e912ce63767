package search

import (
	"slices"

	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover/infer/domain"
	"github.com/dbtprove/dbtprove/prover/infer/proof"
	"github.com/dbtprove/dbtprove/prover/infer/relation"
	"github.com/dbtprove/dbtprove/prover/infer/tableau"
	"github.com/dbtprove/dbtprove/prover/infer/term"
	"github.com/dbtprove/dbtprove/prover/infer/theory"
)

// explain words the first thing that a finished pass could not account for. What a model does
// explains more than what the test itself does.
func (p *pass) explain() proof.Gap {
	if p.nesting > 0 {
		return proof.Gap{}
	}
	var result proof.Gap
	for _, t := range p.columns {
		if result = p.Unsteady(t.Owner, false, t.Key); result.Found() {
			return result
		}
	}
	for _, t := range p.culprits {
		l := p.blame(t)
		if l.Found() && (!result.Found() || result.InGoal()) {
			result = l
		}
		if result.Found() && !result.InGoal() {
			result = p.preferNull(t, result)
			break
		}
	}
	if !result.Found() {
		result = p.unexplained()
	}
	needs := slices.Clone(result.Needs)
	for _, t := range p.columns {
		if kind, claim := p.wanted(t); claim != "" {
			needs = append(needs, tableau.Need(t.Owner, kind, t.Key)...)
			if last := len(needs) - 1; kind == proof.NeedReference && last >= 0 && needs[last].Kind == kind && needs[last].To == "" {
				a, _ := p.lacking(t)
				if to, fields := a.target(); to != nil {
					needs[last].To, needs[last].Fields = to.ID, fields
				}
			}
		}
	}
	result.Needs = needs
	return result
}

// unexplained names the furthest column of which something was wanted, when nothing in its SQL is to blame.
func (p *pass) unexplained() (gap proof.Gap) {
	for _, t := range p.columns {
		r, k := t.Owner.Operator.Reads, t.Key
		if _, claim := p.wanted(t); claim != "" && r.CTE == nil && (!gap.Found() || t.Null == domain.IsNull) {
			gap = proof.Gap{Relation: r.ModelID(), Code: proof.CodeNotImplied, Reason: func() string {
				column := r.Label() + "." + r.ColumnName(k)
				if r.Incremental != nil && k.Place < 0 {
					return column + " comes through a `select *` whose columns are not known and may differ between loads, so nothing shows that it" + claim
				}
				return "nothing in the SQL or the trusted tests shows that " + column + claim
			}}
		}
	}
	return gap
}

// preferNull blames an input that is null, if there is one, and not another that only had to pass a filter.
func (p *pass) preferNull(culprit *term.Term, gap proof.Gap) proof.Gap {
	if culprit.Op != term.Column || culprit.Null == domain.IsNull || len(p.absent) > 0 {
		return gap
	}
	for _, t := range p.culprits {
		if t.Op == term.Column && t.Null == domain.IsNull && t.Owner != nil {
			return p.blame(t)
		}
	}
	return gap
}

// wanted tells what would have had to be known of a column.
func (p *pass) wanted(t *term.Term) (proof.NeedKind, string) {
	switch {
	case t.Null == domain.IsNull:
		return proof.NeedNotNull, " is not null"
	case len(p.absent) > 0:
		a, computed := p.lacking(t)
		if a == nil { // it only had to pass a filter
			break
		}
		claim := " always has a match"
		if computed {
			claim = ", after what the SQL makes of it," + claim
		}
		if to, _ := a.target(); to != nil {
			claim += " in " + to.Label()
		}
		return proof.NeedReference, claim
	case t.Null == domain.NotNull || t.Domain != t.Summarised:
		return proof.NeedValues, " has only values with which this test passes"
	}
	return 0, ""
}

// lacking returns the first absence that looks for a value made from a column, or nil, and whether
// the SQL calls a function on the way.
func (p *pass) lacking(column *term.Term) (a *absence, computed bool) {
	walk := p.NewStamp()
	var reaches func(*term.Term) bool
	reaches = func(t *term.Term) bool {
		if t == column || t.BlamedBy == walk || t.Op == term.Literal {
			return t == column
		}
		t.BlamedBy = walk
		for user := range p.Users(t) {
			if (user.Op == term.Link || (user.Op == term.Equal || user.Op == term.Same) && user.Is(true)) && reaches(user.Across(t)) {
				return true
			}
		}
		found := slices.ContainsFunc(t.Args, reaches)
		computed = computed || found && t.Op == term.Call && t.Expr != nil && t.Expr.Written != ""
		return found
	}
	for i, a := range p.absent {
		if len(a.wanted) == 0 || slices.ContainsFunc(a.wanted, reaches) {
			return &p.absent[i], computed
		}
	}
	return nil, false
}

func (p *pass) blame(t *term.Term) proof.Gap {
	in := t.Owner
	if in == nil {
		return proof.Gap{}
	}
	pos := in.Operator.Node.At()
	if t.Expr != nil && t.Op != term.Exists {
		pos = t.Expr.Pos
	}
	switch t.Op {
	case term.Column:
		if _, claim := p.wanted(t); claim != "" {
			r, k := in.Operator.Reads, t.Key
			return tableau.Untested(in, func() string { return r.Label() + "." + r.ColumnName(k) + claim })
		}
	case term.Variable:
		return blameUnknown(t, pos)
	case term.Exists, term.Selector:
		return p.blameAbsence(t)
	case term.Reduce:
		return p.blameReduction(t)
	case term.Call:
		code := proof.CodeFunction
		if t.Function.Promises == 0 {
			code = proof.CodeUnknownFunction
		}
		if t.Expr == nil && t.Args[0].Op == term.Variable {
			return p.blame(t.Args[0])
		} else if t.Expr == nil {
			return in.GapAt(pos, code, "a field of a struct may be null")
		}
		return in.GapAt(pos, code, doubtOfCall(t), t.Expr)
	default:
		live, _ := theory.LiveArms(t, nil)
		arm := theory.Arm(t, live[0])
		switch {
		case t.Op == term.Case && arm.Null == domain.IsNull && live[0] == theory.Arms(t)-1:
			return in.GapAt(pos, proof.CodeCase, "the CASE gives null when none of its conditions holds")
		case arm.Expr != nil && arm.Owner != nil && (arm.Null == domain.IsNull || len(p.absent) == 0):
			reason := "a CASE, coalesce or union may give %s, and nothing shows that the rows which get it pass the test"
			if arm.Null == domain.IsNull {
				reason = "a CASE, coalesce or union may give %s, and nothing shows that no row gets it"
			}
			return arm.Owner.GapAt(arm.Expr.Pos, proof.CodeLiteral, reason, arm.Expr)
		}
	}
	return proof.Gap{}
}

const unbounded = " may have a value that fails the test: neither the SQL nor a trusted test rules that out"

// doubtOfCall says what is not known of a call, for which %s stands.
func doubtOfCall(t *term.Term) string {
	const someTypes = " for some types of input, and the type here is not known (`dbt docs generate` records it)"
	subject, implicit := "%s", t.Expr.Written == "" && len(t.Args) == 1
	if implicit {
		subject = "the warehouse converts %s to another type, which"
	}
	switch {
	case t.Function.Promises == 0:
		return "dbtprove does not know what %s returns"
	case t.Null != domain.IsNull:
		return "%s" + unbounded
	case t.Function.Meaning == plan.Divide || t.Function.Meaning == plan.Modulo:
		return subject + " may give null, as when it divides by zero"
	case (len(t.Args) == 1 || t.Function.Name == "/") && t.Args[0].Op == term.Column && t.Args[0].Type.Kind == plan.Symbolic:
		return subject + " may give null" + someTypes
	case implicit:
		return subject + " may give null, as far as dbtprove knows"
	}
	return subject + " may give null even when its inputs have values"
}

func blameUnknown(t *term.Term, pos plan.Pos) proof.Gap {
	gap := func(reason string, about ...*plan.Expr) proof.Gap {
		return t.Owner.GapAt(pos, proof.CodeUnknownConstruct, reason, about...)
	}
	e := t.Expr
	if n, ok := t.Owner.Operator.Node.(*plan.Opaque); ok && e == nil {
		return gap(proof.Unread(n))
	}
	switch _, unnested := t.Owner.Operator.Node.(*plan.Unnest); {
	case unnested && e == nil:
		return gap("the elements of an array may have any value, or be null")
	case e != nil && e.Written != "":
		return gap("dbtprove does not know what %s returns", e)
	case e != nil && e.Op == plan.Unknown && e.Text != "" && e.Text != plan.Reevaluated:
		return gap("dbtprove cannot tell the value of " + e.Text)
	}
	return gap("dbtprove cannot tell the value of this expression")
}

func (p *pass) blameAbsence(t *term.Term) proof.Gap {
	in := t.Owner
	if in.Frame.Plan.Home == nil && p.dropped.Found() {
		return p.dropped
	}
	switch n := in.Operator.Node.(type) {
	case *plan.Join:
		op := in.Operator
		return in.Frame.Plan.GapAt(n.Pos, proof.CodeOuterJoin, func() string {
			return op.JoinWords("outer join") + " may find no match, and then gives nulls"
		})
	case *plan.Aggregate:
		return in.GapAt(n.Pos, proof.CodeEmptyInput, "there may be no rows to aggregate, which gives null or a count of 0")
	}
	return in.GapAt(t.Rows.Operator.Node.At(), proof.CodeSubquery, "the subquery may find no row")
}

func (p *pass) blameReduction(t *term.Term) proof.Gap {
	q, call := t.Owner.Frame.Plan, t.Call
	switch {
	case theory.Several(t):
		return p.repeats
	case t.Null == domain.IsNull:
		return q.GapAt(call.Pos, proof.CodeAggregate, func() string { return q.FormatCall(call) + nullWhen(call) })
	}
	return q.GapAt(call.Pos, proof.CodeAggregate, func() string {
		if call.Function.Meaning == plan.Count {
			return "it depends on the number of rows that " + q.FormatCall(call) + " finds, which only the data can tell"
		}
		if len(call.Args) != 1 || call.Args[0].Op != plan.ColumnRef {
			return q.FormatCall(call) + unbounded
		}
		return q.FormatCall(call) + " may have a value that fails the test: too little is known of " + q.Format(call.Args[0]) + " to rule that out"
	})
}

func nullWhen(call *plan.Reduction) string {
	switch call.Function.Meaning {
	case plan.Sum, plan.Average, plan.Minimum, plan.Maximum:
		return " is null for a group that has only nulls, and nothing rules that out"
	case plan.Shift:
		return " is null where there is no such other row, or its value is null"
	}
	return " may be null, as it is where all the rows that it reads have nulls"
}

// target returns the relation and column in which a plain equality wants a match, if it does.
func (a absence) target() (*relation.Relation, []string) {
	q := a.rows.Frame.Plan
	if a.condition == nil || a.condition.Op != plan.Equal {
		return nil, nil
	}
	for _, operand := range a.condition.Args {
		if e := q.Origin(operand); e.Op == plan.ColumnRef {
			d := q.Definitions[e.Column]
			if scan, ok := d.Op.Node.(*plan.Scan); ok && d.Place >= 0 && a.rows.Operator.Holds(d.Op) {
				return q.Scanned(d.Op), []string{scan.Columns[d.Place].Name}
			}
		}
	}
	return nil, nil
}
