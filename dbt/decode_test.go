package dbt_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"github.com/dbtprove/dbtprove/dbt"
	. "github.com/dbtprove/dbtprove/dbt/internal/dbttest"
	"github.com/dbtprove/dbtprove/dialects"
)

var shop = Entries{
	"source.shop.raw.orders": {"identifier": "ORDERS_V2", "source_name": "raw"},
	"model.shop.a_mart": {
		"compiled_code": "select 'é'", "version": 2, "original_file_path": `models\a_mart.sql`, "patch_path": `shop://models\schema.yml`,
		"depends_on": Reads("model.shop.staging", "model.shop.staging", "model.other.absent"),
		"columns":    jsontext.Value(`{"z": {"name": "z", "data_type": "int"}, "a": {"name": "a", "quote": null}}`),
		"config":     Object{"materialized": "table", "severity": 3, "meta": Object{"owner": "ann"}, "post-hook": []any{"a", Object{"sql": "b"}}},
	},
	"model.shop.staging": {"depends_on": Reads("source.shop.raw.orders")},
	"test.shop.off":      {"config": Object{"enabled": false}},
	"test.shop.unique":   {"depends_on": Reads("model.shop.a_mart"), "test_metadata": Object{"name": "unique", "kwargs": Object{"column_name": "z"}}},
	"macro.shop.cents":   Macro("{% macro cents() %}{% endmacro %}"),
}

func ids(nodes []*dbt.Node) (ids []string) {
	for _, n := range nodes {
		ids = append(ids, n.ID)
	}
	return ids
}

func checkShop(t *testing.T, m *dbt.Manifest) {
	t.Helper()
	mart := m.Node("model.shop.a_mart")
	for what, pair := range map[string][2]any{
		"order":     {ids(m.Nodes), []string{"source.shop.raw.orders", "model.shop.staging", "model.shop.a_mart", "test.shop.unique"}},
		"parents":   {ids(mart.Parents), []string{"model.shop.staging"}},
		"ancestors": {ids(slices.Collect(m.Ancestors(mart).All())), []string{"source.shop.raw.orders", "model.shop.staging"}},
		"code":      {mart.CompiledCode, "select 'é'"},
		"paths":     {mart.Path + " " + mart.PatchPath, "models/a_mart.sql models/schema.yml"},
		"version":   {mart.Version, dbt.Scalar("2")},
		"columns":   {mart.Columns(), []dbt.Column{{Name: "z", DataType: "int"}, {Name: "a"}}},
		"hooks":     {mart.Config.PostHooks, []dbt.Hook{{SQL: "a"}, {SQL: "b"}}},
		"meta":      {mart.Config.Value("meta"), Object{"owner": "ann"}},
		"member":    {mart.Value("version"), 2.0},
		"alias":     {m.Nodes[0].Alias, "ORDERS_V2"},
		"arguments": {m.Node("test.shop.unique").TestMetadata.Arguments(), Object{"column_name": "z"}},
		"macro":     {m.Macro("macro.shop.cents").Name, "cents"},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("%s: got %v, want %v", what, pair[0], pair[1])
		}
	}
}

func TestManifestAsPeopleSaveIt(t *testing.T) {
	pretty := jsontext.Value(shop.JSON(t))
	if err := pretty.Indent(); err != nil {
		t.Fatal(err)
	}
	windows := bytes.ReplaceAll(pretty, []byte("\n"), []byte("\r\n"))
	utf16 := func(order unicode.Endianness) []byte {
		data, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(windows)
		return data
	}
	for name, data := range map[string][]byte{
		"compact": shop.JSON(t), "CRLF": windows, "blank line": slices.Concat([]byte("\n"), pretty),
		"BOM": slices.Concat([]byte("\xef\xbb\xbf"), windows), "UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
	} {
		t.Run(name, func(t *testing.T) {
			original := bytes.Clone(data)
			m, err := dbt.ParseManifest("m.json", data, dialects.Adapter)
			if err != nil {
				t.Fatal(err)
			}
			if checkShop(t, m); !bytes.Equal(data, original) {
				t.Error("decoding changed its input")
			}
		})
	}
}

func TestADetachedManifestNeedsNoText(t *testing.T) {
	text := shop.JSON(t)
	m, err := dbt.ParseManifest("m.json", text, dialects.Adapter)
	if err != nil {
		t.Fatal(err)
	}
	m.Node("model.shop.a_mart").Value("version") // only what has been read of these stays
	m.Detach()
	clear(text)
	checkShop(t, m)
}

func TestManifestErrors(t *testing.T) {
	head := func(schema string) string {
		return `{"metadata": {"dbt_version": "1.3.1", "dbt_schema_version": "https://schemas.getdbt.com/dbt/` + schema + `.json"},` + "\n"
	}
	v12 := head("manifest/v12")
	for input, want := range map[string]string{
		" \n":                                "m.json: the file is empty",
		"name: shop":                         "m.json:1:2: invalid JSON: invalid character 'a' in literal null (expecting 'u')",
		"[]":                                 "m.json:1:1: expected an object",
		"{}":                                 "m.json: not a dbt manifest file: metadata.dbt_schema_version is missing or is no schema URL",
		head("catalog/v1") + `"nodes": {}}`:  "m.json: expected a dbt manifest file, found a catalog file",
		head("manifest/v7") + `"nodes": []}`: "m.json: manifest schema v7, written by dbt 1.3.1, is not supported; dbtprove reads v11 and v12 (dbt 1.7 to 2)",
		v12 + `"nodes": {"a": {"name": "x`:   "m.json:2:27: the JSON is cut short (at /nodes/a/name)",
		v12 + `"nodes": []}`:                 "m.json:2:10: expected an object (at /nodes)",
		v12 + `"nodes": {"a": {"fqn": 1}}}`:  "m.json:2:24: expected a list (at /nodes/a/fqn)",
		v12 + `"nodes": {"a": {"config": {"contract": 1}}}}`: "m.json:2:40: expected an object (at /nodes/a/config/contract)",
		v12 + `"nodes": {"a": null}}`:                        "m.json:2:16: the node has no resource_type (at /nodes/a)",
		v12 + "\"nodes\": {\"a\": \"\xe9\"}}":                "m.json:2:17: invalid JSON: invalid UTF-8 (at /nodes/a)",
		v12 + `"nodes": {"a": {"resource_type": "model", "config": {"contract": {"enforced": true}}, "columns": 1}}}`: "m.json:2:16: the columns of a contracted model are malformed (at /nodes/a)",
		v12 + `"nodes": {"a": {"resource_type": "model", "depends_on": {"nodes": ["a"]}}}}`:                           "m.json: a and a are part of a dependency cycle",
	} {
		if _, err := dbt.ParseManifest("m.json", []byte(input), dialects.Adapter); err == nil || err.Error() != want {
			t.Errorf("%s\n got %v\nwant %s", input, err, want)
		}
	}
}

func TestCheckCompiled(t *testing.T) {
	if err := shop.Manifest(t).CheckCompiled(); err != nil {
		t.Errorf("partly compiled: %v", err)
	}
	if err := (Entries{"model.shop.a": {}}).Manifest(t).CheckCompiled(); !errors.Is(err, dbt.ErrNotCompiled) {
		t.Errorf("only parsed: %v", err)
	}
}

func TestCatalogOrdersColumnsByPosition(t *testing.T) {
	c, err := dbt.ParseCatalog("c.json", []byte(`{"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/catalog/v1.json"},
		"sources": {"s": {"columns": {"a": {"name": "a", "type": "TEXT", "index": 2, "comment": null}, "b": {"name": "b", "index": 1}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := c.Columns("s"), []dbt.CatalogColumn{{Name: "b", Position: 1}, {Name: "a", Type: "TEXT", Position: 2}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// chain is a project of models that each read the one before, with four tests each.
func chain(models int) Entries {
	e := Entries{}
	for i := range models {
		id := fmt.Sprint("model.shop.m", i)
		e[id] = Object{"compiled_code": strings.Repeat("select 1\n", 200), "depends_on": Reads(fmt.Sprint("model.shop.m", i-1))}
		for j := range 4 {
			e[fmt.Sprint("test.shop.t", i, "_", j)] = Object{"compiled_code": "select 1", "depends_on": Reads(id)}
		}
	}
	return e
}

func TestLargeManifestIsDecodedWhole(t *testing.T) {
	m := chain(500).Manifest(t)
	for i, n := range m.Nodes {
		if n.Index != i || !n.Compiled() || len(n.Parents) > 0 && n.Parents[0].Index >= i {
			t.Fatalf("node %d is %+v", i, n)
		}
	}
	if len(m.Nodes) != 2500 {
		t.Errorf("got %d nodes", len(m.Nodes))
	}
}

func BenchmarkParseManifest(b *testing.B) {
	for _, models := range []int{1000, 10000} {
		data := chain(models).JSON(b)
		b.Run(fmt.Sprint(models), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if _, err := dbt.ParseManifest("", data, dialects.Adapter); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func FuzzParseManifest(f *testing.F) {
	f.Add(shop.JSON(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := dbt.ParseManifest("m.json", data, dialects.Adapter)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "m.json:") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		for _, n := range m.Nodes {
			if s := m.Storage(n); (s.Form == dbt.Opaque) != (s.Reason != "") {
				t.Errorf("%s: %+v", n.ID, s)
			}
		}
	})
}

func TestManifestWithPythonsBareFloats(t *testing.T) {
	const text = `{"metadata": {"dbt_schema_version": "dbt/manifest/v12.json"}, "nodes": {
		"model.p.a": {"resource_type": "model", "raw_code": "select \"NaN\""},
		"model.p.b": {"resource_type": "model", "config": {"meta": [NaN, -Infinity, Infinity, -1]}, "depends_on": {"nodes": ["model.p.a"]}}}}`
	m, err := dbt.ParseManifest("manifest.json", []byte(text), dialects.Adapter)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(len(m.Nodes), " ", m.Node("model.p.a").RawCode, " ", m.Node("model.p.b").Config.Value("meta"))
	if want := `2 select "NaN" [NaN -Infinity Infinity -1]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASettingIsFoundHoweverItsKeyIsSpelt(t *testing.T) {
	for config, want := range map[string]any{
		`{"query_tag": "a"}`: "a", `{"\u0071uery_tag": "a"}`: "a", `{"meta": {"query_tag": "a"}}`: nil, `{"tag": "a"}`: nil,
	} {
		data := bytes.Replace(Entries{"model.shop.m": {"config": "CONFIG"}}.JSON(t), []byte(`"CONFIG"`), []byte(config), 1)
		m, err := dbt.ParseManifest("manifest.json", data, dialects.Adapter)
		if err != nil {
			t.Fatal(err)
		}
		if got := m.Nodes[0].Config.Value("query_tag"); got != want {
			t.Errorf("%s: got %v", config, got)
		}
	}
}
