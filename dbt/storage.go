package dbt

// Form is how a node's relation follows from its SELECT.
type Form uint8

// The forms. The zero value claims nothing.
const (
	// Opaque relations do not follow from the SELECT: only their own tests speak for them.
	Opaque Form = iota
	View
	Table
	Ephemeral
	Incremental
)

// Storage says how a node is stored. Hooks are judged apart, by package hooks.
type Storage struct {
	Form Form
	// Reason says why the relation is opaque, as a clause: "it is a snapshot".
	Reason string
	// Contracted says that the columns follow the YAML's order and are cast to its types.
	Contracted bool
	// Update is set for the Incremental form.
	Update Update
}

// Strategy is what an incremental run does with the old rows and the batch.
type Strategy string

// The effective strategies.
const (
	// Append keeps every old row and adds the batch. Merge and delete+insert
	// without a unique key come to this.
	Append Strategy = "append"
	// Merge overwrites the old rows whose key equals a batch row's, and adds the
	// other batch rows.
	Merge Strategy = "merge"
	// DeleteInsert drops the old rows whose key equals a batch row's, and adds the batch.
	DeleteInsert Strategy = "delete+insert"
	// Overwrite keeps some of the old rows and adds some of the batch:
	// insert_overwrite, replace_where and microbatch.
	Overwrite Strategy = "overwrite"
)

// Update is an incremental model's effective strategy and options.
type Update struct {
	Strategy Strategy
	// UniqueKey holds raw SQL, usually column names. A NULL in it matches nothing.
	UniqueKey []string
	// Predicates narrow the old rows that the key can match.
	Predicates []string
	// UpdateColumns, if any, are the only columns that a merge overwrites;
	// ExcludeColumns are those it leaves.
	UpdateColumns, ExcludeColumns []string
	// OnSchemaChange is "ignore", "fail", "append_new_columns" or "sync_all_columns".
	OnSchemaChange string
	// Batched says that the SELECT runs once per batch of filtered inputs, even
	// on the first run (microbatch).
	Batched bool
	// FullRefresh is the model's full_refresh setting, which beats the flag; nil if unset.
	FullRefresh *bool
}

// Storage says how n is stored. Sources and seeds are opaque.
func (m *Manifest) Storage(n *Node) Storage {
	if n.Kind != Model || n.Language == "python" {
		return Storage{Reason: "it is a " + string(n.Kind)}
	}
	form := map[string]Form{"view": View, "table": Table, "ephemeral": Ephemeral}[n.Config.Materialized]
	return Storage{Form: form, Contracted: n.Config.Contract.Enforced}
}

// Enforces reports whether the warehouse rejects rows of n that break the constraint.
func (m *Manifest) Enforces(n *Node, c Constraint) bool { return false }
