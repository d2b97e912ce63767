package selection_test

import (
	"flag"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dbt/internal/dbttest"
	"github.com/dbtprove/dbtprove/dbt/selection"
	"github.com/dbtprove/dbtprove/dialects"
)

var (
	generated = flag.Int("expressions", 200, "how many generated requests to compare with dbt ls")
	seed      = flag.Uint64("seed", 1, "seed of the generated requests")
)

var atoms = strings.Fields(`
	orders customers stg_orders stg_customers stg_payments log countries history missing off empty adhoc
	shop audit staging marts marts.finance shop.marts.orders marts.finance.a a.b fqn:orders raw_matches board total
	revenue revenue.v1 revenue_v2 finance.revenue.v10 v1 keeps_customers
	* stg_* *orders* shop.*.stg_?rders marts.*.revenue.* [a-d]* [!s]*s marts.[z-a]* *.*.*.*.* orders] rev*
	models models/staging models/marts/ ./models/marts/finance models/*/stg_*.sql models/**/rev*.sql path:** path:models
	path:models/logs models/marts/marts.yml path:*s models/marts/orders.sql/ path:**/finance
	orders.sql countries.csv file:stg_* file:staging file:marts.yml file:a.b
	tag:nightly tag:s* tag:slow package:this package:a* group:finance access:public access:protected
	source:raw source:raw.orders source:*.raw.p* exposure:board exposure:shop.* metric:t* semantic_model:sales
	saved_query:totals unit_test:keeps* config.materialized:table config.unique_key:day config.severity:WARN
	config.contract.enforced:True config.meta.owner:ann config.meta.tier:1 config.tags:slow config.enabled:true
	resource_type:model resource_type:test resource_type:source resource_type:operation test_name:unique test_name:*e*
	test_type:generic test_type:singular test_type:data test_type:unit
	version:latest version:old version:prerelease version:none
	state:new state:old state:modified state:unmodified state:modified.body state:modified.configs state:modified.macros
	state:modified.relation state:modified.contract state:modified.persisted_descriptions`)

var malformed = strings.Fields(`@orders+ colour:red source:a.b.c.d version:next test_type:fast resource_type:view state:dirty`)

func generate(random *rand.Rand) selection.Request {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	several := func(most int, separator string, one func() string) string {
		parts := make([]string, 1+random.IntN(most))
		for i := range parts {
			parts[i] = one()
		}
		return strings.Join(parts, separator)
	}
	atom := func() string {
		if random.IntN(10) == 0 {
			return "@" + pick(atoms...)
		}
		return pick("", "", "", "+", "1+", "2+", "0+") + pick(atoms...) + pick("", "", "", "+", "+1", "+2")
	}
	term := func() string { return several(2, ",", atom) }

	r := selection.Request{Indirect: selection.Indirect(pick("eager", "cautious", "buildable", "empty"))}
	if random.IntN(10) > 0 {
		r.Select = []string{several(4, " ", term)}
	}
	if random.IntN(2) == 0 {
		r.Exclude = []string{term(), term()}
	}
	switch random.IntN(10) {
	case 0:
		r.ResourceTypes = []string{pick("all", "model", "default"), pick("test", "analysis", "unit_test")}
	case 1:
		r.ExcludeResourceTypes = []string{pick("test", "source", "model")}
	}
	return r
}

func arguments(r selection.Request) []string {
	var args []string
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				args = append(args, name, value)
			}
		}
	}
	add("--select", r.Select...)
	add("--exclude", r.Exclude...)
	add("--selector", r.Selector)
	add("--indirect-selection", string(r.Indirect))
	add("--resource-type", r.ResourceTypes...)
	add("--exclude-resource-type", r.ExcludeResourceTypes...)
	if strings.Contains(strings.Join(args, " "), "state:") {
		add("--state", "state")
	}
	return args
}

func TestAgreesWithDbtLs(t *testing.T) {
	requests := []selection.Request{{}, {Selector: "absent"}, {Selector: "short", Exclude: []string{"stg_orders"}}}
	for _, atom := range slices.Concat(atoms, malformed) {
		requests = append(requests, selection.Request{Select: []string{atom}, Indirect: selection.Empty, ResourceTypes: []string{"all"}})
	}
	for _, name := range []string{"nightly", "careful", "trimmed", "nested", "typed"} {
		requests = append(requests, selection.Request{Selector: name}, selection.Request{Selector: name, Indirect: selection.Cautious})
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	for range *generated {
		requests = append(requests, generate(random))
	}

	var commands [][]string
	for _, r := range requests {
		commands = append(commands, arguments(r))
	}
	var listed []*[]string
	dir := dbttest.Project(t, "testdata/project.txtar")
	dbttest.Python(t, "testdata/ls.py", dir, commands, &listed)

	m, err := dbt.ReadManifest(filepath.Join(dir, "target", "manifest.json"), dialects.Adapter)
	if err != nil {
		t.Fatal(err)
	}
	state, err := dbt.ReadManifest(filepath.Join(dir, "state", "manifest.json"), dialects.Adapter)
	if err != nil {
		t.Fatal(err)
	}
	distinct := map[string]bool{}
	for i, r := range requests {
		r.State = state
		selected, err := selection.Select(m, r)
		if (err != nil) != (listed[i] == nil) {
			t.Errorf("%q: error %v, but dbt lists %v", commands[i], err, listed[i])
		} else if got := ids(selected); err == nil && !slices.Equal(got, *listed[i]) {
			t.Errorf("%q:\n got %v\n dbt %v", commands[i], got, *listed[i])
		}
		distinct[strings.Join(ids(selected), " ")] = true
	}
	t.Logf("%d requests gave %d distinct selections", len(requests), len(distinct))
}

func ids(s selection.Selection) []string {
	var ids []string
	for n := range s.Nodes.All() {
		ids = append(ids, n.ID)
	}
	slices.Sort(ids)
	return ids
}
