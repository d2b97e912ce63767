package advice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/review/draft"
)

// Edit is a change to the file of one of the user's models.
type Edit struct {
	Model   *dbt.Node
	Action  string // "coalesce total with 0 at models/orders.sql:12"
	Caution string // how the rows change, and what the author must still decide
	Hunks   []Hunk

	draft             *draft.Draft
	project           *prover.Project // with the edit made
	actions, cautions []string
	columns           []string // of the model as it was
}

// Hunk replaces some whole lines of a file, at least one.
type Hunk struct {
	Location      prover.Location
	Before, After string
}

func (e *Edit) key() string {
	if e == nil {
		return ""
	}
	return e.Model.ID + "\n" + e.draft.Template
}

// editOf returns the edit that a trial has made to a model, which may be one that changes nothing.
// It is nil if the model is not the user's to edit, or if the trial has edited another.
func (e *editor) editOf(t *trial, model *dbt.Node) *Edit {
	switch {
	case t.edit != nil && t.edit.Model == model:
		return t.edit
	case t.edit != nil || model == nil || model.Kind != dbt.Model || e.Installed(model) || e.frozen.Has(model) || t.Binder().Relation(model).Query == nil:
		return nil
	}
	if _, read := e.drafts[model]; !read {
		e.drafts[model] = nil
		if d := draft.New(e.Dialect(), model.RawCode, model.CompiledCode); d != nil {
			columns, _ := t.Project().Columns(model)
			e.drafts[model] = &Edit{Model: model, draft: d, columns: lists.Map(columns, func(c prover.Column) string { return c.Name })}
		}
	}
	return e.drafts[model]
}

// revise returns an edit that goes on to another draft, or nil if there is none.
func (e *editor) revise(from *Edit, to *draft.Draft, action, caution string) *Edit {
	if to == nil || slices.Contains(from.actions, action) {
		return nil
	}
	model := from.Model
	edit := &Edit{
		Model: model, draft: to, columns: from.columns,
		actions: append(slices.Clip(from.actions), action), cautions: lists.Union(slices.Clip(from.cautions), []string{caution}),
	}
	if known := e.edits[edit.key()]; known != nil {
		return known
	}
	e.edits[edit.key()] = edit
	at := e.Label(model).File
	for _, h := range to.Hunks(model.RawCode) {
		at.Line = h.Line + e.Margin(model)
		edit.Hunks = append(edit.Hunks, Hunk{at, h.Before, h.After})
	}
	edit.Action = fmt.Sprintf("edit %s:%d to %s", at.File, edit.Hunks[0].Location.Line, strings.Join(edit.actions, " and "))
	if edit.Caution = strings.Join(edit.cautions, " "); model.Config.Materialized == "incremental" {
		edit.Caution += " Then build it with --full-refresh."
	}
	edit.project = e.WithCode(func(n *dbt.Node) prover.Code {
		code := e.Binder().Code(n)
		if n == model {
			code.SQL, code.Template = to.SQL, to.Template
		}
		return code
	})
	return edit
}
