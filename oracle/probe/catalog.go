package probe

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dialects/functions"
	"github.com/dbtprove/dbtprove/plan"
)

// checkCatalog holds each name's class, and the claim that it is deterministic, against the
// engine's own list of functions. That is all that most entries without parameters say.
func (p *prober) checkCatalog(ctx context.Context) error {
	if p.catalog == "" {
		return nil
	}
	result, err := p.engine.Query(ctx, p.catalog)
	if err != nil {
		return err
	}
	classes, volatile := map[string][]string{}, map[string]bool{}
	for _, r := range result.Rows {
		name, class, varies := r[0].Text, r[1].Text, r[2].Text == "true"
		if len(r) > 3 { // SHOW FUNCTIONS
			class, varies = r[3].Text, r[4].Text == "false"
		}
		classes[name], volatile[name] = append(classes[name], class), volatile[name] || varies
	}
	entries := p.table.Entries()
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		e := entries[name][0]
		if e.Evidence != functions.Run || p.Only != nil && !p.Only(name) {
			continue
		}
		if classes[name] == nil {
			if e.Open() && !e.Niladic && !slices.Contains(syntax, name) && strings.ContainsAny(name, "abcdefghijklmnopqrstuvwxyz") {
				p.confirmed[name] = false
			}
			continue
		}
		for _, class := range classes[name] {
			if class != "macro" && (class == "scalar") != (e.Class == functions.Scalar) || class == "sets" && e.Class != functions.SetReturning {
				p.Complain(fmt.Sprintf("%s: the catalog lists it as %s", name, class))
				break
			}
		}
		if call := p.table.Call(name, 0); volatile[name] && call.Op == plan.Call && call.Function.Promises.HasAny(plan.Deterministic|plan.Clock) {
			p.Complain(name + ": the catalog lists it as volatile")
		}
	}
	return nil
}

// syntax is what looks like a function, but is in no catalog.
var syntax = strings.Fields("array row unnest unlist")
