package plan

// MarkerKind is what a marker claims.
type MarkerKind uint8

// The kinds: properties of a query's rows, then of a join, then of a CASE.
const (
	MarkUnique MarkerKind = iota
	MarkNotNull
	MarkPrimaryKey
	MarkNotNullElements
	MarkForeignKey
	MarkDetermines
	MarkEnum

	MarkUniqueJoin
	MarkManyToOne
	MarkOneToMany
	MarkOneToOne
	MarkExactlyOne

	MarkExhaustive
)

// Marker is an ASSERT or DECLARE comment with what it is about. Its nodes and columns belong to
// the query that holds it.
type Marker struct {
	Pos
	Kind    MarkerKind
	Declare bool
	Text    string // as written, for messages

	// Fault, if set, is the code of what is wrong with the marker, and the fields below are not set.
	Fault       string
	FaultDetail string

	// Subject holds the rows of which a property speaks. The binder wraps a marked query in a CTE.
	Subject *CTE
	// Columns are read from the columns of Subject.Body.
	Columns []*Expr
	// Others are the right side of DETERMINES, or the referenced columns of Target. For a foreign
	// key, Columns and Others are already converted to be compared in pairs.
	Others []*Expr
	Target Node // a Scan or Ref of its own, outside the query's tree

	// Join is the marked join, with its sides as they were written and its kind disregarded. It may
	// stand outside the query's tree, and share its sides with it.
	Join *Join

	// Rows is the input of a marked CASE. Listed is the condition that its operand, or the column
	// of an ENUM, is one of the marker's values.
	Rows   Node
	Listed *Expr
}
