package hooks

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dbt/jinja/template"
)

// selfContained lists packages whose hooks look up their targets at run time, and by
// their source change no rows but those of the package's own models.
var selfContained = []string{"elementary", "dbt_artifacts", "dbt_constraints"}

// selfContainedCall returns the package if a hook is one call into such a package,
// with no argument but the run's results, and is the package's own or a run hook.
func selfContainedCall(owner *dbt.Node, source string) string {
	if !slices.ContainsFunc(selfContained, func(pkg string) bool { return strings.Contains(source, pkg) }) {
		return ""
	}
	t, err := template.Parse(source)
	if err != nil {
		return ""
	}
	body := slices.DeleteFunc(t.Body, func(s *template.Statement) bool { return s.Kind == template.Text && strings.TrimSpace(s.Text) == "" })
	if len(body) != 1 || body[0].Kind != template.Print || body[0].Value.Kind != template.Call {
		return ""
	}
	callee, arguments := body[0].Value.Args[0], body[0].Value.Args[1:]
	if callee.Kind != template.Attribute || callee.Args[0].Kind != template.Variable ||
		slices.ContainsFunc(arguments, func(e *template.Expr) bool { return e.Kind != template.Variable || e.Name != "results" }) {
		return ""
	}
	if pkg := callee.Args[0].Name; slices.Contains(selfContained, pkg) && (owner.Package == pkg || owner.Kind == dbt.Operation) {
		return pkg
	}
	return ""
}
