package bind

import (
	"github.com/dbtprove/dbtprove/dialects/functions"
	"github.com/dbtprove/dbtprove/dialects/syntax"
)

// Dialect is all that sets one engine's SQL apart.
type Dialect struct {
	Name      string
	Syntax    syntax.Features
	Names     Names
	Rules     Rules
	Functions *functions.Table // and through it, the types
	Adapters  []Adapter
}

// Adapter is what one dbt adapter does on the engine.
type Adapter struct {
	// Type is the manifest's adapter_type.
	Type string
	// Enforced holds the constraints of a contract that the adapter declares and the engine checks.
	Enforced Constraints
	// Strategy and KeyedStrategy are the default incremental strategy without and with a unique_key.
	Strategy, KeyedStrategy string
}

// Constraints is a set of kinds of constraint.
type Constraints uint8

// The kinds of constraint.
const (
	NotNull Constraints = 1 << iota
	Unique
	PrimaryKey
	ForeignKey
	Check

	AllConstraints = NotNull | Unique | PrimaryKey | ForeignKey | Check
)

// Enforces reports whether a constraint of dbt's given type, such as "not_null", is enforced.
func (a Adapter) Enforces(constraint string) bool {
	kinds := map[string]Constraints{
		"not_null": NotNull, "unique": Unique, "primary_key": PrimaryKey, "foreign_key": ForeignKey, "check": Check,
	}
	return a.Enforced&kinds[constraint] != 0
}

// Precedence says what a bare name means in a clause if both a column and a select alias could answer to it.
type Precedence uint8

// The precedences.
const (
	// Undecided resolves a name only if just one of the two exists, or both are the same.
	Undecided Precedence = iota
	// ColumnOnly never sees the alias.
	ColumnOnly
	// ColumnFirst takes the alias only if there is no such column.
	ColumnFirst
	// GroupedFirst takes the column only if it is a grouping key, or if there is no such alias.
	GroupedFirst
	// AliasFirst takes the column only if there is no such alias.
	AliasFirst
)

// Rules is how an engine resolves names and shapes results.
type Rules struct {
	// What wins in each clause. Select is about the aliases of earlier items.
	Select, On, Where, GroupBy, Having, Qualify Precedence

	FirstDuplicateWins bool // of two columns of one name a reader gets the first, not an error
	UsingKeepsPlace    bool // * shows a USING column where the left side has it, not first
	RowNames           bool // a bare table alias is its whole row
	FieldPaths         bool // column.field needs no parentheses
	PathSources        bool // FROM t, t.items expands an array
	ElementAliases     bool // the alias of an UNNEST names its element
	ElementFields      bool // and the fields of that element are columns
	ImplicitLateral    bool // a subquery in FROM may read earlier sources without LATERAL
	ImplicitRecursion  bool // a CTE may read itself without RECURSIVE
	SetsInSelect       bool // a function in a select list may return rows
	NestedSets         bool // even from within a larger expression
	BareColumns        bool // a grouped query may select a column that is not grouped
	PlainHaving        bool // HAVING without aggregates only filters
	FunctionNames      bool // an unnamed call's column takes the function's name
	ValuesPrefix       string
	ValuesFrom         int // the columns of VALUES are named ValuesPrefix and a number from ValuesFrom
}
