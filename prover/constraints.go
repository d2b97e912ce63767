package prover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lazy"
	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/internal/plaintext"
	"github.com/dbtprove/dbtprove/prover/binding"
	"github.com/dbtprove/dbtprove/prover/violation"
)

// Constraint is one constraint of a model's contract.
type Constraint struct {
	ID       string // the same from one manifest to the next
	Name     string // "orders: primary_key(order_id)"
	Location Location
	Type     dbt.ConstraintType
	Model    *dbt.Node
	Columns  []string
	Enforced bool

	parents  []*dbt.Node
	queries  []string // for the rows that break it; none if it cannot be read
	nulls    []string // those of them that look for a NULL
	believed bool
}

// Constraints lists those of a model's enforced contract, those of its columns first. Custom ones, which
// cannot be read, are left out unless they declare a key that the warehouse believes.
func (p *Project) Constraints(model *dbt.Node) (found []*Constraint) {
	if !model.Config.Contract.Enforced {
		return nil
	}
	taken := map[string]int{}
	add := func(c dbt.Constraint, columns []string) {
		believed := p.Manifest.Believes(model, c)
		if c.Type == dbt.Custom && !believed {
			return
		}
		about := strings.Join(columns, ", ")
		if c.Type == dbt.Check {
			about = plaintext.OneLine(c.Expression)
		}
		text := string(c.Type) + "(" + about + ")"
		made := &Constraint{
			parents: []*dbt.Node{model}, believed: believed,
			ID: numbered(taken, "constraint"+strings.TrimPrefix(model.ID, "model")+"."+text), Name: model.Name + ": " + text,
			Location: p.Label(model).YAML, Type: c.Type, Model: model, Columns: columns,
			Enforced: p.Manifest.Enforces(model, c),
		}
		p.writeQueries(made, c)
		found = append(found, made)
	}
	for _, column := range model.Columns() {
		name := column.Name
		if column.Quote {
			name = p.binder.Analyzer.Quote(name)
		}
		for _, c := range column.Constraints {
			add(c, []string{name})
		}
	}
	for _, c := range model.Constraints {
		add(c, c.Columns)
	}
	return found
}

// numbered makes an id that is already taken distinct.
func numbered(taken map[string]int, id string) string {
	if taken[id]++; taken[id] > 1 {
		return fmt.Sprintf("%s.%d", id, taken[id])
	}
	return id
}

func (p *Project) writeQueries(made *Constraint, c dbt.Constraint) {
	relation, columns := binding.RelationName(made.Model), made.Columns
	if c.Type == dbt.Check && c.Expression != "" {
		made.queries = append(made.queries, violation.UntrueSQL(relation, c.Expression))
	}
	if len(columns) == 0 {
		return
	}
	if c.Type == dbt.Unique || c.Type == dbt.PrimaryKey {
		made.queries = append(made.queries, violation.RepeatedSQL(relation, columns, true))
	}
	if c.Type == dbt.NotNull || c.Type == dbt.PrimaryKey {
		for _, column := range columns {
			made.nulls = append(made.nulls, violation.NullSQL(relation, column))
		}
		made.queries = append(made.queries, made.nulls...)
	}
	if c.Type == dbt.ForeignKey {
		if target, fields := p.foreignTarget(made.Model, c); target != nil && len(fields) == len(columns) {
			made.parents = lists.Union(made.parents, []*dbt.Node{target})
			made.queries = append(made.queries, violation.OrphanSQL(relation, columns, binding.RelationName(target), fields))
		}
	}
}

var referenceClause = lazy.Regexp(`(?s)^(.*)\(([^()]*)\)\s*$`)

// foreignTarget finds what a foreign key refers to among the model's parents, where dbt puts it.
func (p *Project) foreignTarget(model *dbt.Node, c dbt.Constraint) (*dbt.Node, []string) {
	to, fields := c.To, c.ToColumns
	if clause := referenceClause().FindStringSubmatch(c.Expression); to == "" && clause != nil {
		to, fields = clause[1], strings.Split(clause[2], ",")
	}
	name := p.binder.Analyzer.RelationName(strings.TrimSpace(to))
	var matches []*dbt.Node
	for _, n := range append(slices.Clip(model.Parents), model) {
		if n.NamedBy(to) || name != nil && slices.Equal(name, p.binder.Analyzer.RelationName(n.RelationName)) {
			matches = append(matches, n)
		}
	}
	if len(matches) != 1 {
		return nil, nil
	}
	return matches[0], fields
}

// decideConstraint uses the premises that a test of the given nodes may.
func (p *Prover) decideConstraint(c *Constraint, tested []*dbt.Node) *Result {
	of := func(s *binding.Statement) *claim {
		return &claim{statement: s, parents: tested, location: c.Location}
	}
	if len(c.queries) == 0 {
		return p.refuse(of(nil), &binding.Problem{Code: "unread-constraint", Cause: "it does not say which columns, or which relation of the project, it is about", Offset: -1})
	}
	var proof *Proof
	for _, sql := range c.queries {
		d := p.decideSQL(of(p.binder.Bind(sql, c.parents)))
		if d.Verdict != Proved {
			return d
		}
		proof = conjoin(proof, d.Proof)
	}
	return &Result{Verdict: Proved, Proof: proof}
}
