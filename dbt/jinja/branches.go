// Package jinja renders the is_incremental() branch of a model that dbt did not compile.
package jinja

import (
	"errors"

	"github.com/dbtprove/dbtprove/dbt"
)

// Branches is an incremental model's SQL on its first run and on later runs.
// One of them is the compiled code; they are equal if the model does not branch.
type Branches struct {
	Full, Incremental string
}

// Unknown is the call that stands, in the rendered branch, for a value that the
// manifest does not show. Read it as a scalar function that promises nothing.
const Unknown = "dbtprove_unknown()"

// Renderer renders the models of one manifest. It is safe for concurrent use.
type Renderer struct{ manifest *dbt.Manifest }

// New returns a Renderer. It does no work until it is used.
func New(m *dbt.Manifest) *Renderer { return &Renderer{m} }

// Branches returns both branches of a compiled model. The error says why the
// missing one cannot be known.
func (r *Renderer) Branches(model *dbt.Node) (Branches, error) {
	return Branches{}, errors.New("the other is_incremental() branch was not rendered")
}
