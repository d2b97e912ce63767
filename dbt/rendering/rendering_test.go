package rendering

import (
	"testing"

	"github.com/dbtprove/dbtprove/dbt/internal/dbttest"
)

func TestUnsteady(t *testing.T) {
	for code, want := range map[string]string{
		"select execute, flags from {{ ref('a') }} {# run_query #}":                       "",
		"{{ config(tags=['execute', \"flags\"]) }} {{ adapter.quote('a') }} {{ calm() }}": "",
		"{% if is_incremental() %} where a {% endif %}":                                   "",
		"{{ adapter . get_columns_in_relation(ref('a')) }}":                               "adapter.get_columns_in_relation",
		"{%- if flags.WHICH == 'run' -%} a {% endif %}":                                   "flags.WHICH",
		"{{ '}}' ~ invocation_id }}":                                                      "invocation_id",
		"{{ modules.datetime.date.today() }}":                                             "modules.datetime",
		"{% if is_incremental() %}{{ outer() }}{% endif %}":                               "run_query",
		"{{ utils.star() }}":                                                              "execute",
	} {
		m := dbttest.Entries{
			"model.shop.inlined":        {"raw_code": code, "config": dbttest.Object{"materialized": "ephemeral"}},
			"model.shop.reader":         {"depends_on": dbttest.Reads("model.shop.inlined"), "config": dbttest.Object{"materialized": "table"}},
			"model.shop.below":          {"depends_on": dbttest.Reads("model.shop.reader")},
			"test.shop.argument":        {"test_metadata": dbttest.Object{"kwargs": dbttest.Object{"values": []any{code}}}},
			"macro.dbt.is_incremental":  dbttest.Macro("{% if execute %}{% endif %}"),
			"macro.shop.calm":           dbttest.Macro("{% macro calm() %}{{ calm() }}{% endmacro %}"),
			"macro.shop.outer":          dbttest.Macro("{{ adapter.dispatch('inner')() }}", "macro.shop.default__inner"),
			"macro.shop.default__inner": dbttest.Macro("{% do run_query('select 1') %}"),
			"macro.utils.star":          dbttest.Macro("{% if not execute %}*{% endif %}"),
		}.Manifest(t)
		c := New(m)
		for id, want := range map[string]string{"model.shop.inlined": want, "model.shop.reader": want, "test.shop.argument": want, "model.shop.below": ""} {
			if got := c.Unsteady(m.Node(id)); got != want {
				t.Errorf("%s, with %s: got %q, want %q", id, code, got, want)
			}
		}
	}
}
