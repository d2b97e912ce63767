package jinja

import (
	"flag"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/dbt/internal/dbttest"
	"github.com/dbtprove/dbtprove/dialects"
)

var (
	generated = flag.Int("templates", 1500, "how many generated templates to compare with Jinja2")
	manifests = flag.String("manifests", "", "a glob of manifests whose models to render against their compiled code")
)

func TestAgreesWithDbt(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 0))}
	templates := make([]string, *generated)
	for i := range templates {
		templates[i] = "{% set l = ['b', 'A'] %}{% set d = {'z': 1, 'a': l} %}{% set s = ' Ab c' %}" + g.expand("$S$S", 4)
	}
	var rendered []*string
	dir := dbttest.Project(t, "testdata/project.txtar")
	dbttest.Python(t, "testdata/both_branches.py", dir, templates, &rendered)

	t.Run("branches", func(t *testing.T) { checkBranches(t, dir) })
	t.Run("templates", func(t *testing.T) {
		m := dbttest.Entries{"model.shop.m": {}}.Manifest(t)
		exact, valid := 0, 0
		for i, source := range templates {
			if rendered[i] == nil {
				continue
			}
			valid++
			matches, whole, err := reproduces(New(m), m.Nodes[0], source, *rendered[i])
			if err == nil && !matches {
				t.Errorf("%s\nJinja2 gives %q, which no rendering matches", source, *rendered[i])
			} else if whole {
				exact++
			}
		}
		if t.Logf("%d valid templates, %d rendered without a hole", valid, exact); exact < len(templates)/4 {
			t.Error("too few templates were computed for the comparison to mean much")
		}
	})
}

func checkBranches(t *testing.T, dir string) {
	full, incremental := read(t, filepath.Join(dir, "full", "manifest.json")), read(t, filepath.Join(dir, "incremental", "manifest.json"))
	for _, n := range full.Nodes {
		if n.Config.Materialized != "incremental" {
			continue
		}
		want, outcome := Branches{n.CompiledCode, incremental.Node(n.ID).CompiledCode}, "exact"
		for _, m := range []*dbt.Manifest{full, incremental} {
			switch got, err := New(m).Branches(m.Node(n.ID)); {
			case err != nil:
				if outcome = "refused"; !strings.HasPrefix(n.Name, outcome) {
					t.Errorf("%s: %v", n.Name, err)
				}
			case got.Full == want.Full && strings.Contains(got.Incremental, Unknown):
				outcome = "filter"
			case got != want:
				t.Errorf("%s:\n got %q\nwant %q", n.Name, got, want)
			}
		}
		if !strings.HasPrefix(n.Name, outcome) {
			t.Errorf("%s: the outcome is %s", n.Name, outcome)
		}
	}
}

// TestReproducesCompiledModels renders every model of real projects, incremental or not.
func TestReproducesCompiledModels(t *testing.T) {
	files, _ := filepath.Glob(*manifests)
	if len(files) == 0 {
		t.Skip("pass -manifests")
	}
	counts := map[string]int{}
	for _, file := range files {
		m := read(t, file)
		r := New(m)
		for _, n := range m.Nodes {
			if n.Kind != dbt.Model || n.Language != "sql" || !n.Compiled() {
				continue
			}
			compiled, _ := extractCTEs(n.CompiledCode, m.Adapter.Lexing)
			switch matches, whole, err := reproduces(r, n, n.RawCode, compiled); {
			case err != nil:
				counts[err.Error()]++
			case !matches:
				t.Errorf("%s: %s: no rendering matches", file, n.ID)
			case whole:
				counts["reproduced whole"]++
			default:
				counts["reproduced with holes"]++
			}
		}
	}
	t.Log(counts)
}

// reproduces reports whether some rendering of source matches want, and if it has no holes.
func reproduces(r *Renderer, n *dbt.Node, source, want string) (matches, whole bool, err error) {
	parsed, err := parse(source)
	if err != nil {
		return false, false, err
	}
	s := r.newSession(n, branchSQL)
	for _, incremental := range []bool{false, true} {
		paths, err := s.paths(incremental, func(r *run) string { return r.render(parsed.Body, nil) })
		if err != nil {
			return false, false, err
		}
		for _, p := range paths {
			if _, ok := s.terms.align(p.output, want); ok && !p.raised {
				return true, !hasHole(p.output), nil
			}
		}
	}
	return false, false, nil
}

func read(t testing.TB, path string) *dbt.Manifest {
	t.Helper()
	m, err := dbt.ReadManifest(path, dialects.Adapter)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// generator writes templates from a grammar: $S is a statement, $E any expression,
// $T a text, $N a number and $L a list. The first rule of each ends the recursion.
// A loop around a statement runs over a copy, or appending in it would never end.
type generator struct{ *rand.Rand }

var grammar = map[byte][]string{
	'S': {
		"[{{ s }}]", "{{ $E }}", "{{ $E }}", " {{- $T -}} ", "a\n {%- if $E %} b {% elif $E -%}\n c{% else %}$S{% endif %}", " {#- x #} $S",
		"{% for x in ($L) | list %}{{ loop.index }}{{ x }}{{ loop.last }}$S{% else %}none{% endfor %}", "{% for s in ($L) | list if $E %}{{ loop.length }}$S{% endfor %}",
		"{% for x in $L %}{% if $E %}{% break %}{% endif %}{% set s = $T %}{{ s }}{% endfor %}{{ s }}",
		"{% set s = $T %}$S", "{% set s %}$S{% endset %}{{ s }}", "{% set l = $L %}$S", "{% do l.append($T) %}{{ d.a | join }}",
		"{% do $L.extend(['e']) %}{{ l | join }}", "{% do l.reverse() %}{{ l[0] }}", "{% do d.update({'k': $N}) %}{{ d | join }}",
		"{% for k, v in d.items() %}{{ k }}$S{% endfor %}", "{% set g = $L | map('upper') %}{{ g | join }}{{ g | join }}",
		"{% set n = namespace(v=$N) %}{% for x in $L %}{% set n.v = n.v + 1 %}{% endfor %}{{ n.v }}", "{% set a, b = $E, $E %}{{ b }}",
	},
	'E': {
		"none", "true", "False", "$T", "$N", "$L", "($E)", "not $E", "$E and $E", "$E or $E", "$E if $E else $E", "($E if $E)",
		"$E == $E", "$E != $E", "$N < $N", "$N >= $N", "$T in $L", "$T not in $T", "$T in d", "$E is none", "$E is not defined",
		"$E is string", "$E is number", "$E is mapping", "$E is iterable", "$E is sequence", "$E is true", "$E | default($E)",
		"d.get($T)", "d.get($T, $E)", "d.z", "d['missing']", "$L[$N]", "$L | first", "$L | last", "$T.startswith($T)", "$T.endswith('c')",
	},
	'T': {
		"'a'", "s", `"z"`, "''", `'\n\'\d\x41'`, "'É '", "'a' 'b'", "'12'", "$T ~ $E", "$T + $T", "$T | upper", "$T.lower()", "$T | trim",
		"$T.strip('a ')", "$T | replace($T, $T)", "$L | join($T)", "$T.join($L)", "$T[$N:]", "$T[:$N]", "($E) | string", "'{}-{}'.format($E, $E)",
		"'%s!' % $T", "'%s%s' % ($E, $E)", "'<%s>' | format($E)",
	},
	'N': {"1", "0", "2", "-1", "7", "1_0", "1.5", "$N + $N", "$N - $N", "$N * $N", "$N // $N", "$N % $N", "-$N", "$L | length", "$T | length", "$T | int"},
	'L': {
		"l", "[]", "[$T, $T,]", "($T,)", "d.a", "$L + $L", "$L[$N:$N]", "$T.split()", "$T.split(' ')", "range($N)", "range($N, 3)",
		"$L | map('lower') | list", "$L | list", "d.keys() | list", "$L | sort", "($L if $E else $L)",
	},
}

func (g generator) expand(rule string, depth int) string {
	before, after, found := strings.Cut(rule, "$")
	if !found {
		return rule
	}
	rules := grammar[after[0]]
	if depth <= 0 {
		rules = rules[:map[byte]int{'S': 1, 'E': 3, 'T': 8, 'N': 6, 'L': 2}[after[0]]]
	}
	return before + g.expand(rules[g.IntN(len(rules))], depth-1-g.IntN(2)) + g.expand(after[1:], depth)
}
