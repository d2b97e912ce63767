package prover

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover/binding"
	"github.com/dbtprove/dbtprove/prover/flow"
	"github.com/dbtprove/dbtprove/prover/infer"
	"github.com/dbtprove/dbtprove/prover/violation"
)

// premise is a test, a constraint or a declaration, with the plans that it says are empty.
type premise struct {
	Premise
	declared bool
	parents  []*dbt.Node
	plans    []*infer.Premise
	serial   uint64 // of its statements
}

// premisesOf lists all that the project says of a relation, in a fixed order.
func (p *Prover) premisesOf(n *dbt.Node) []*premise {
	return p.premises.Get(n, func(n *dbt.Node) []*premise {
		r := p.binder.Relation(n)
		found := slices.DeleteFunc(p.declarations(n, r), func(d *premise) bool { return !p.options.only.hasDeclaration(d) })
		if r.Unstable {
			return found
		}
		keep := func(premise *premise) {
			if premise != nil && p.options.only.hasPremise(premise.ID) {
				found = append(found, premise)
			}
		}
		for _, c := range p.project.reported(n, p.binder.Code(n).Enforced) {
			keep(p.newPremise(c.Premise, []*dbt.Node{n}, p.binder.Bind(c.sql, []*dbt.Node{n})))
		}
		if n.Config.Contract.Enforced && p.options.only.hasModel(n.ID) && (r.Query != nil || r.Problem.Code == binding.ParseFailed && !p.binder.Hooked(n)) {
			for _, c := range p.project.Constraints(n) {
				if c.Enforced {
					keep(p.constraintPremise(c))
				}
			}
		}
		for _, child := range n.Children {
			if child.Kind == dbt.Test && p.options.only.hasPremise(child.ID) && p.trusts(child) {
				keep(p.testPremise(child))
			}
		}
		return found
	})
}

// basePremises lists what held of an incremental table before the one run that is being proved.
func (p *Prover) basePremises(n *dbt.Node) (found []*premise) {
	if inc := p.binder.Relation(n).Incremental; inc == nil || !inc.OneRun {
		return nil
	}
	for _, test := range p.binder.Code(n).Base {
		if len(test.Parents) == 1 && test.Parents[0] == n && p.options.only.hasPremise(test.ID) && p.testPremise(test) != nil {
			found = append(found, p.testPremise(test))
		}
	}
	return found
}

func (p *Prover) trusts(test *dbt.Node) bool {
	if p.options.Admit != nil {
		return p.options.Admit(test)
	}
	return p.options.TrustTests && !p.options.AnyOrder && p.project.Manifest.Distrust(test) == ""
}

func (p *Prover) testPremise(test *dbt.Node) *premise {
	return p.testPremises.Get(test, func(*dbt.Node) *premise {
		if _, summed := p.project.Manifest.SumOf(test); summed { // it passes, and is proved, with rows
			return nil
		}
		s := p.binder.Test(test)
		if s.Query == nil || flow.SelectedCondition(s.Query) != nil { // it would say that its model is empty
			return nil
		}
		label := p.project.Label(test)
		return p.newPremise(Premise{ID: label.File.Node, Name: label.Name, Location: label.File}, test.Parents, s)
	})
}

func (p *Prover) constraintPremise(c *Constraint) *premise {
	var statements []*binding.Statement
	for _, sql := range c.queries {
		if s := p.binder.Bind(sql, c.parents); !slices.Contains(c.nulls, sql) || asksForNull(s.Query) {
			statements = append(statements, s)
		}
	}
	if statements == nil {
		return nil
	}
	return p.newPremise(Premise{ID: c.ID, Name: c.Name, Kind: ConstraintPremise, Location: c.Location}, c.parents, statements...)
}

// asksForNull reports whether a query's IS NULL is about the value itself. On PostgreSQL that of a composite
// looks at its fields, and so holds of a row of NULLs, which NOT NULL lets in.
func asksForNull(q *plan.Query) (asks bool) {
	if q != nil {
		plan.Walk(q.Root, func(n plan.Node) {
			plan.Exprs(n, func(e *plan.Expr) { asks = asks || e.Op == plan.IsNull })
		})
	}
	return asks
}

// newPremise returns nil unless every statement binds, and reads only relations that stay as they are.
func (p *Prover) newPremise(about Premise, parents []*dbt.Node, statements ...*binding.Statement) *premise {
	made := &premise{Premise: about, parents: parents}
	reads := make([]string, len(parents))
	for i, parent := range parents {
		if reads[i] = parent.ID; p.binder.Relation(parent).Unstable {
			return nil
		}
	}
	for _, s := range statements {
		if s.Query == nil || len(s.Missing) > 0 && !s.Stale {
			return nil
		}
		made.plans = append(made.plans, &infer.Premise{ID: about.ID, Query: s.Query, Reads: reads, Class: uint8(about.Kind)})
		made.serial = made.serial<<32 ^ s.Serial
	}
	return p.register(made)
}

func (p *Prover) register(made *premise) *premise {
	for _, plan := range made.plans {
		p.cited.Store(plan, made)
	}
	return made
}

func (p *Prover) premiseOf(plan *infer.Premise) *premise {
	made, _ := p.cited.Load(plan)
	return made.(*premise)
}

// declarations makes a premise of each DECLARE marker in a model.
func (p *Prover) declarations(n *dbt.Node, r *binding.Relation) (found []*premise) {
	if r.Compiled == nil || r.Query == nil && !strings.Contains(r.Compiled.SQL, "/**") {
		return nil
	}
	statements, _ := p.binder.Statements(n)
	for _, s := range statements {
		if s.Query == nil {
			continue
		}
		for _, m := range s.Query.Markers {
			if !m.Declare || m.Fault != "" {
				continue
			}
			made := &premise{declared: true, parents: []*dbt.Node{n}, Premise: Premise{
				ID:   n.ID + ".declaration." + strconv.Itoa(len(found)+1),
				Name: markerText(m), Location: p.project.Locate(n, s, int(m.Pos)),
			}}
			for _, query := range violation.Ways(r.Stored(s), m)[0].Plans {
				made.plans = append(made.plans, &infer.Premise{ID: made.ID, Query: query})
			}
			found = append(found, p.register(made))
		}
	}
	return found
}
