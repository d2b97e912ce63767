package prover

import (
	"github.com/dbtprove/dbtprove/prover/infer"
	"github.com/dbtprove/dbtprove/prover/locate"
)

// Verdict is what the SQL shows about a test, a constraint or a marker.
type Verdict = infer.Verdict

// The verdicts.
const (
	Unknown     = infer.Unknown
	Proved      = infer.Proved
	AlwaysFails = infer.AlwaysFails
)

// Assumptions is a set of things that a proof may take for granted.
type Assumptions uint8

// The assumptions that bear on verdicts.
const (
	SurrogateKeys Assumptions = 1 << iota // a hash of a key is a key
	JoinTypes                             // columns of unknown type that are compared have one type
	Hooks                                 // hooks write no rows
	// Catalog says that catalog.json and the column_types of seeds describe the relations. It is not
	// for Options to grant: a project uses them unless it is [Project.WithoutCatalog].
	Catalog
)

// Result is a verdict, with a Proof if it is Proved and otherwise with a Reason. Results are
// shared, and must not be changed.
type Result struct {
	Verdict Verdict
	Proof   *Proof
	Reason  *Reason
}

// Abridged returns the result without its proof's Derivation, which takes most of its memory.
func (d Result) Abridged() Result {
	if d.Proof != nil {
		d.Proof = new(*d.Proof)
		d.Proof.Derivation = nil
	}
	return d
}

// Location is a place in the project.
type Location = locate.Location

// Proof says why something holds, and all that this rests on.
type Proof struct {
	Summary string // the claim, and the step that decides it
	// Steps are what a reader needs, each after those it uses. Derivation has every use of a rule.
	Steps, Derivation []Step
	Premises          []Premise
	Declarations      []Declaration
	Assumptions       Assumptions
	// Models are the ids of the models whose SQL or constraints it relies on, ephemeral ones too.
	Models []string
	// Incremental are those of Models that it speaks of as tables filled by their present SQL.
	Incremental []string
}

// Step is one use of an inference rule.
type Step struct {
	Rule       string
	Conclusion string // "customer_id is unique"
	Because    string // "line 14 groups by it"
	Model      string // the name of the node that the conclusion is about
	Location   Location

	quoting                      string // Because, for a reader who is not shown the conclusion
	about                        string // the id of the node that it is a fact of
	later                        bool   // it is in the SQL of an incremental model's later runs
	key, notNull, carries, aside bool   // as in infer.Step
}

// PremiseKind says what vouches for a premise.
type PremiseKind uint8

// The kinds of premise.
const (
	TestPremise       PremiseKind = iota // a trusted test, or a Hypothesis
	ConstraintPremise                    // a constraint of a contract that the warehouse enforces
	WarehousePremise                     // a constraint that the warehouse reported, in Code.Enforced
)

// Premise is a test or constraint that a proof takes to hold.
type Premise struct {
	ID        string
	Name      string
	Kind      PremiseKind
	Statement string // "stg_orders.order_id is unique"
	Location  Location
}

// Declaration is a DECLARE marker: a fact that is believed without proof.
type Declaration struct {
	Text     string // "PRIMARY KEY(code)"
	Location Location
}

// Reason says why something is not proved, or why a model is not analyzed or is opaque.
type Reason struct {
	Code     string // stable, to group by
	Message  string
	Model    string // the name of the node in which the fact is lost
	Location Location
	Place    infer.Place  // Location as inference has it, which even a terse prover gives
	Needs    []infer.Need // facts about upstream relations that might carry a proof further
}
