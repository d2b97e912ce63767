package sourcemap_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dbtprove/dbtprove/prover/sourcemap"
)

func TestFind(t *testing.T) {
	// In the compiled text, each § stands before a place to find.
	for name, c := range map[string]struct{ raw, compiled, want string }{
		"plain":  {"select a,\n  b\nfrom t", "select §a,\n  §b\nfrom t", "1:8 2:3"},
		"config": {"{{ config(\n  a=1\n) }}\nselect a\nfrom {{ ref('t') }} x\ngroup by a", "\nselect a\nfrom §db.t §x\n§group by a", "5:6 5:21 6:1"},
		"loop": {
			"select 1\nfrom t\n{% for x in xs %}\n/**M**/\njoin {{ x }}\n  using (id)\n{% endfor %}\nwhere ok",
			"select 1\nfrom t\n\n§/**M**/\njoin a\n  using (id)\n\n§/**M**/\njoin §b\n  §using (id)\n\n§where ok", "4:1 4:1 5:6 6:3 8:1",
		},
		"loop that starts with a call": {
			"select\n{% for x in xs %}\n  {{ f(x) }} as c,\n{% endfor %}\n1 from {{ t }}",
			"select\n  §f(1) as c,\n  §f(2) as c,\n1 from t", "3:3 3:3",
		},
		"macro": {
			"with a as (\n  select 1\n),\nb as (\n  {{ dedupe('a') }}\n)\nselect * from b",
			"with a as (\n  select 1\n),\nb as (\n  select * from (\n   §select 1\n  )\n §qualify x\n§)\n§select * from b", "5:3 5:3 6:1 7:1",
		},
		"branch not taken": {
			"select a\n{% if x %}\nfrom t\nwhere b\n{% else %}\nfrom u\nwhere b\n{% endif %}", "select a\n\nfrom u\n§where b\n", "7:1",
		},
		"repeated lines": {"select a\nfrom t\nunion all\nselect a\nfrom t", "§select a\nfrom t\nunion all\n§select a\n§from t", "1:1 4:1 5:1"},
		"inlined model":  {"select a\nfrom {{ ref('e') }}", "with __dbt__cte__e as (\nselect a\nfrom t\n) §select a\n§from __dbt__cte__e", "1:1 2:1"},
		"comment":        {"{# select a\n#}\nselect a", "\n§select a", "3:1"},
		"CRLF and UTF-8": {"select 'é', a\r\nfrom t", "select 'é', §a\n§from t", "1:13 2:1"},
		"only a macro":   {"{{ config(a=1) }}\n\n{{ build() }}", "\n\nselect §a\nfrom t", "3:1"},
		"no file":        {"", "§select a", "0:0"},
	} {
		t.Run(name, func(t *testing.T) {
			parts := strings.Split(c.compiled, "§")
			m := sourcemap.New(c.raw, strings.Join(parts, ""))
			var got []string
			offset := 0
			for _, part := range parts[:len(parts)-1] {
				offset += len(part)
				place := m.Find(offset)
				got = append(got, fmt.Sprintf("%d:%d", place.Line, place.Column))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}

func TestManyEqualLines(t *testing.T) {
	text := strings.Repeat("select a\nfrom t\nunion all\n", 500) + "select b"
	m := sourcemap.New(text, text)
	if got := m.Find(len("select a\nfrom t\nunion all\n") * 321); got.Line != 964 || got.CompiledLine != 964 {
		t.Errorf("got %+v, want line 964", got)
	}
}

func FuzzFind(f *testing.F) {
	f.Add("select {% for x in y %}{{ x }},\n{% endfor %} 1 {# c", "select a,\nb,\n 1", 9)
	f.Fuzz(func(t *testing.T, raw, compiled string, offset int) {
		if got := sourcemap.New(raw, compiled).Find(offset); got.Line > strings.Count(raw, "\n")+1 {
			t.Errorf("line %d lies past the end", got.Line)
		}
	})
}

func TestOutline(t *testing.T) {
	o := sourcemap.NewOutline(strings.ReplaceAll(`models:
  - name: lines
    columns:
      - name: orders
        tests: [unique, not_null]
  - name: "orders" # the mart
    columns:
      - name: id
        description: is unique
        data_tests:
          - not_null
# a remark
          - unique
      - name: total
`, "\n", "\r\n"))
	for _, c := range []struct {
		names, word string
		want        int
	}{
		{"lines orders", "not_null", 5}, {"orders id", "unique", 13}, {"orders total", "unique", 14},
		{"orders", "", 6}, {"lines id", "", 2}, {"absent", "unique", 0},
	} {
		if got := o.Line(strings.Fields(c.names), c.word); got != c.want {
			t.Errorf("%s %s: got %d, want %d", c.names, c.word, got, c.want)
		}
	}
}
