// Package world is a dbt project as a search for rows sees it: inputs, whose rows it may choose,
// queries that compute the other relations from those, and premises that must return no rows.
package world

import (
	"cmp"
	"math/big"
	"slices"
	"sync"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/evaluate"
	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/prover/binding"
)

// Query is a plan, with the relations that it reads.
type Query struct {
	*evaluate.Program
	Of *dbt.Node
	// Reads has an entry for each Scan and Opaque whose rows follow from the inputs.
	Reads map[plan.Node]*Relation
	// Outside lists the sources that it reads without source().
	Outside []*Relation
	// Inputs has the bit of each input that it depends on.
	Inputs big.Int
	Serial uint64

	inputsOf sync.Map // plan.Node to *big.Int
}

// Relation is an input, or a model as a build from scratch leaves it, or neither if its rows are unknown.
type Relation struct {
	Node  *dbt.Node
	Input *Input
	Query *Query
	View  bool
	// Premises are those that a row of this relation may break.
	Premises []*Premise
}

// Premise is a test, a constraint or a declaration.
type Premise struct {
	ID      string
	Query   *Query // nil if it cannot be read
	Parents []*dbt.Node
	// Test is set if it is one. It then holds only for a goal that lies downstream of it.
	Test *dbt.Node
}

// World is the part of a project that some tests depend on. It does not change once it is made.
type World struct {
	Binder    *binding.Binder
	Relations map[*dbt.Node]*Relation
	// Rows has the query of each goal that can be read, and Tests a query that has a row if the goal fails.
	Rows, Tests map[*dbt.Node]*Query
	Inputs      []*Input
	// Owned lists the premises of each relation, which are among those of each of their parents.
	Owned map[*dbt.Node][]*Premise

	prover   *prover.Prover
	byName   map[string]*Input
	premises map[*dbt.Node]*Premise
	queries  []*Query // each after those that it reads
}

// New prepares all that the goals depend on. It asks p only for plans.
func New(p *prover.Prover, goals []*dbt.Node) *World {
	binder := p.Binder()
	w := &World{
		Binder: binder, Relations: map[*dbt.Node]*Relation{}, Rows: map[*dbt.Node]*Query{}, Tests: map[*dbt.Node]*Query{},
		Owned:  map[*dbt.Node][]*Premise{},
		prover: p, byName: map[string]*Input{}, premises: map[*dbt.Node]*Premise{},
	}
	for _, goal := range goals {
		for _, parent := range goal.Parents {
			w.relation(parent)
		}
		if q := w.statement(binder.Test(goal), goal); q != nil {
			w.Rows[goal], w.Tests[goal] = q, w.failure(goal, q)
		}
	}
	for _, n := range binder.Manifest.Nodes {
		if w.Relations[n] != nil {
			w.addPremises(n)
		}
	}
	guessColumns(w)
	return w
}

// Plain reports whether a test fails, or warns, on any row.
func Plain(m *dbt.Manifest, test *dbt.Node) bool {
	severe := dbt.Node{Kind: test.Kind, Package: test.Package, Config: dbt.Config{
		Materialized: test.Config.Materialized, FailCalc: test.Config.FailCalc, Limit: test.Config.Limit, ErrorIf: test.Config.Condition(),
	}}
	return m.Distrust(&severe) == ""
}

// FailureSQL is a query that has a row exactly if a test fails, or warns, by its own config.
func FailureSQL(m *dbt.Manifest, test *dbt.Node) string {
	sql, c := test.CompiledCode, &test.Config
	if Plain(m, test) {
		return sql
	}
	if c.Limit != "" {
		sql += "\nlimit " + string(c.Limit)
	}
	return "select failures from (select " + c.FailCalc + "\n as failures from (" + sql + "\n) dbt_internal_test) calculated where failures " + test.Config.Condition()
}

func (w *World) failure(test *dbt.Node, rows *Query) *Query {
	m := w.Binder.Manifest
	if Plain(m, test) {
		return rows
	}
	if m.Distrust(&dbt.Node{Kind: test.Kind, Package: test.Package, Config: dbt.Config{Materialized: test.Config.Materialized}}) != "" {
		return nil // dbt does not run it in the usual way
	}
	return w.statement(w.Binder.Bind(FailureSQL(m, test), test.Parents), test)
}

func (w *World) relation(n *dbt.Node) *Relation {
	if r := w.Relations[n]; r != nil {
		return r
	}
	r, bound := &Relation{Node: n}, w.Binder.Relation(n)
	w.Relations[n] = r
	for _, parent := range n.Parents {
		w.relation(parent)
	}
	switch {
	case bound.Unstable:
	case given(n):
		r.Input = w.input(n, bound.Schema)
	case bound.Query != nil && (len(bound.First.Missing) == 0 || bound.First.Stale):
		r.Query, r.View = w.query(bound.Query, bound.First.SQL, n), bound.View
		if len(r.Query.Outside) > 0 && !n.Config.Contract.Enforced {
			r.Query = cmp.Or(w.withSources(r.Query, bound.First.SQL), r.Query)
		}
	case bound.Compiled != nil && slices.Contains(refreshed, n.Config.Materialized) && !w.Binder.Hooked(n):
		r.Query = w.statement(bound.Compiled, n)
	}
	return r
}

// refreshed are the materializations that hold their query's rows when they are new, though not later.
var refreshed = []string{"materialized_view", "dynamic_table"}

// given reports whether a node's rows follow from no SQL of the project.
func given(n *dbt.Node) bool {
	return n.Kind == dbt.Source || n.Kind == dbt.Seed || n.Kind == dbt.Model && n.Language == "python"
}

func (w *World) statement(s *binding.Statement, of *dbt.Node) *Query {
	if s == nil || s.Query == nil || len(s.Missing) > 0 && !s.Stale {
		return nil
	}
	return w.query(s.Query, s.SQL, of)
}

func (w *World) query(q *plan.Query, sql string, of *dbt.Node) *Query {
	made := &Query{Program: evaluate.Prepare(q), Of: of, Reads: map[plan.Node]*Relation{}}
	plan.Walk(q.Root, func(n plan.Node) {
		var r *Relation
		switch n := n.(type) {
		case *plan.Scan:
			r = w.relation(w.Binder.Manifest.Node(n.Relation))
		case *plan.Opaque:
			if r = w.outside(n, sql, of); r != nil {
				made.Outside = append(made.Outside, r)
			}
		}
		if r != nil {
			made.Reads[n] = r
			r.addInputs(&made.Inputs)
		}
	})
	w.queries = append(w.queries, made)
	made.Serial = uint64(len(w.queries))
	return made
}

func (w *World) addPremises(n *dbt.Node) {
	for _, rule := range w.prover.Requirements(n) {
		p := &Premise{ID: rule.ID, Parents: []*dbt.Node{n}}
		if rule.Query != nil {
			p.Query = w.query(rule.Query, "", n)
		}
		w.Owned[n] = append(w.Owned[n], w.attach(p))
	}
	for _, test := range n.Children {
		if test.Kind != dbt.Test || w.Binder.Manifest.Distrust(test) != "" ||
			slices.ContainsFunc(test.Parents, func(parent *dbt.Node) bool { return w.Relations[parent] == nil }) {
			continue
		}
		if w.premises[test] == nil {
			q := w.Rows[test]
			if q == nil {
				q = w.statement(w.Binder.Test(test), test)
			}
			w.premises[test] = w.attach(&Premise{ID: test.ID, Query: q, Parents: test.Parents, Test: test})
		}
		w.Owned[n] = append(w.Owned[n], w.premises[test])
	}
}

func (w *World) attach(p *Premise) *Premise {
	if p.Query != nil {
		for _, r := range p.Query.Drivers(p.Query.Root) {
			r.Premises = append(r.Premises, p)
		}
	}
	return p
}

// Drivers lists the relations whose rows give rise to those of a node.
func (q *Query) Drivers(n plan.Node) (drivers []*Relation) {
	seen := map[*plan.CTE]bool{}
	var visit func(plan.Node)
	visit = func(n plan.Node) {
		if r := q.Reads[n]; r != nil && !slices.Contains(drivers, r) {
			drivers = append(drivers, r)
		}
		if ref, ok := n.(*plan.Ref); ok && !seen[ref.CTE] {
			seen[ref.CTE] = true
			visit(ref.CTE.Body.Node)
		} else if join, ok := n.(*plan.Join); ok && join.Kind == plan.LeftJoin {
			visit(join.Left)
		} else {
			plan.Inputs(n, visit)
		}
	}
	visit(n)
	return drivers
}

// InputsOf has the bit of each input that one node of the query depends on.
func (q *Query) InputsOf(n plan.Node) *big.Int {
	if inputs, ok := q.inputsOf.Load(n); ok {
		return inputs.(*big.Int)
	}
	inputs := new(big.Int)
	if r := q.Reads[n]; r != nil {
		r.addInputs(inputs)
	} else if ref, ok := n.(*plan.Ref); ok {
		inputs = q.InputsOf(ref.CTE.Body.Node)
	}
	plan.Inputs(n, func(input plan.Node) { inputs.Or(inputs, q.InputsOf(input)) })
	q.inputsOf.Store(n, inputs)
	return inputs
}

func (r *Relation) addInputs(inputs *big.Int) {
	if r.Input != nil {
		inputs.SetBit(inputs, r.Input.Index, 1)
	} else if r.Query != nil {
		inputs.Or(inputs, &r.Query.Inputs)
	}
}

// DependsOn reports whether the relation's rows depend on those of an input.
func (r *Relation) DependsOn(in *Input) bool {
	return r.Input == in || r.Query != nil && r.Query.Inputs.Bit(in.Index) == 1
}
