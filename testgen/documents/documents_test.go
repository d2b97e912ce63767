package documents

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/testgen/evidence"
)

func shop() *evidence.Tables {
	table := func(name string, columns ...string) *evidence.Table {
		t := &evidence.Table{Node: &dbt.Node{ID: name, Kind: dbt.Model, Name: name, Schema: "shop"}, Complete: len(columns) > 0}
		for _, column := range columns {
			t.Add(column)
		}
		return t
	}
	return evidence.NewTables([]*evidence.Table{
		table("orders", "id", "status", "customer_id"), table("customers", "id", "email"), table("order_items", "id"), table("events"),
	})
}

// gather lists the passages on columns, and what was not read. ´ stands for a backtick.
func gather(t testing.TB, name, content string) string {
	found, err := Pages{{Name: name, Content: []byte(strings.ReplaceAll(content, "´", "`"))}}.Gather(context.Background(), shop())
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, p := range found.Passages {
		if p.Values != nil {
			lines = append(lines, fmt.Sprintf("%s.%s in %s", p.Table.Name, p.Column, strings.Join(p.Values, "|")))
		} else if p.Column != "" && p.Text != "" {
			lines = append(lines, fmt.Sprintf("%s.%s: %s", p.Table.Name, p.Column, strings.ReplaceAll(p.Text, "\n", " / ")))
		}
	}
	for _, note := range found.Unread {
		lines = append(lines, fmt.Sprintf("line %d: %s", note.Place.Line, note.Message))
	}
	return strings.Join(lines, "\n")
}

const keyTable = "| Column | Description |\n|---|---|\n| ´id´ | Primary key. |\n"

const broken = "it is no Markdown table; that needs a heading row, under it a |---| for each cell, and no blank line or indent"

var pages = []struct{ about, name, content, want string }{
	{"file name", "docs/orders.md", keyTable, "orders.id: Primary key."},
	{"prefixed file name", "03-order-items.md", keyTable, "order_items.id: Primary key."},
	{"title", "a.md", "# The Orders table\n\n" + keyTable, "orders.id: Primary key."},
	{"underlined title", "a.md", "Orders\n======\n\n" + keyTable, "orders.id: Primary key."},
	{"front matter", "a.md", "---\ntable: orders\n---\n" + keyTable, "orders.id: Primary key."},
	{"label", "a.md", "**Table:** ´db.shop.orders´\n\n" + keyTable, "orders.id: Primary key."},
	{"title straight above", "orders.md", "Its columns:\n" + keyTable, "orders.id: Primary key."},
	{"bold title", "orders.md", "**Customers**\n\n" + keyTable + "\nAnd:\n\n" + keyTable, "customers.id: Primary key.\norders.id: Primary key."},
	{"caption", "a.md", "Table 2: Order items\n" + keyTable, "order_items.id: Primary key."},
	{"heading without its space", "a.md", "##orders\n\n" + keyTable, "orders.id: Primary key."},
	{"title above bullets", "orders.md", "customers:\n- id: PK", "customers.id: PK"},
	{"a sentence is no title", "orders.md", "It joins customers:\n\n" + keyTable, "orders.id: Primary key."},
	{"title row", "a.md", "| Customers | |\n|-|-|\n| | |\n| COLUMN | Nullable |\n| email | yes |\n", "customers.email: Nullable: yes"},
	{"empty heading row", "customers.md", "| | |\n|-|-|\n| **Field** | **Required** |\n| email | yes |\n", "customers.email: Required: yes"},
	{"no dashes", "orders.md", "| Column | Notes |\n| id | PK |\n", "line 1: " + broken},
	{"too few dashes", "orders.md", "Column | Notes\n|---|\nid | PK\n", "line 1: " + broken},
	{"blank line in a table", "orders.md", keyTable + "\n| status | Required |\n", "orders.id: Primary key.\nline 5: " + broken},
	{"rows under a title", "orders.md", "Its columns:\n| Column | Notes |\n| id | PK |\n", "line 1: " + broken},
	{"pasted cells", "orders.md", "Column\tNotes\nid\tPK\n", "line 1: " + broken},
	{"indented table", "orders.md", "    | Column | Notes |\n    |-|-|\n    | id | PK |\n", "line 1: " + broken},
	{"line ends converted twice", "orders.md", strings.ReplaceAll(keyTable, "\n", "\r\r\n"), "orders.id: Primary key."},
	{"invisible characters", "a.md", "#\u00a0orders\n- id\u200b: Pri\u00admary key", "orders.id: Primary key"},
	{"sections", "a.md", "## 1. Orders\n### Columns\n" + keyTable + "## customers (hourly)\n" + keyTable, "orders.id: Primary key.\ncustomers.id: Primary key."},
	{"two tables in a heading", "orders.md", "## orders / customers\n" + keyTable, "line 2: no heading above this table of columns names one table of the project"},
	{"an unknown table's heading", "orders.md", "## The refunds table\n" + keyTable, "line 2: no heading above this table of columns names one table of the project"},
	{"another table's columns", "orders.md", keyTable + "| a | x |\n| b | y |\n", "line 1: most of these columns are not in orders"},
	{"a mention is no scope", "orders.md", "## Joining to ´customers´\n" + keyTable, "orders.id: Primary key."},
	{"flag cells", "customers.md", "Name | Type | Nullable | Key | Default | Notes\n-|-|-|-|-|-\n**EMAIL** | text | No | | NULL | Login<br>Unique\n",
		"customers.email: text / Nullable: No / Login / Unique"},
	{"dictionary", "all.md", "| Table | Column | Notes |\n|-|-|-|\n| orders | id | PK |\n| | status | Required |\n| nowhere | id | PK |\n", "orders.id: PK\norders.status: Required"},
	{"unknown columns", "events.md", keyTable, "events.id: Primary key."},
	{"bullets", "orders.md", "- ´id´ (int): Primary key\n- **customer_id** — FK → [customers](customers.md)\n- note: Primary key\n",
		"orders.id: int / Primary key\norders.customer_id: FK → customers"},
	{"a column's section", "orders.md", "## status\nNever ~~ever~~ null.\n## Notes\nUnique.\n", "orders.status: Never  null."},
	{"prose", "a.md", "Mind that it is wide. ´customers.email´ is never null.", "customers.email: It is never null."},
	{"value table", "orders.md", "## Order Status Values\n| Status | Meaning |\n|-|-|\n| ´new´ | a |\n| On Hold | b |\n", "orders.status in new|On Hold"},
	{"transitions are no values", "orders.md", "## Status lifecycle\n| From | To |\n|-|-|\n| ´new´ | ´paid´ |\n| ´paid´ | ´sent´ |\n", ""},
	{"nested values", "orders.md", "- ´status´: one of:\n  - ´new´: just in\n  - ´paid´\n", "orders.status: one of:\norders.status in new|paid"},
	{"code is not read", "orders.md", "´´´\n" + keyTable + "´´´\n<!-- - ´id´: PK -->\n", ""},
	{"Windows", "orders.md", "\uFEFF" + strings.ReplaceAll(keyTable, "\n", "\r\n"), "orders.id: Primary key."},
	{"UTF-16", "orders.md", "\xFF\xFEi\x00d\x00:\x00 \x00P\x00K\x00", "orders.id: PK"},
	{"Latin-1", "orders.md", "id: cl\xE9", "line 0: it is not UTF-8 text; save it as UTF-8"},
}

func TestPages(t *testing.T) {
	for _, page := range pages {
		if got := gather(t, page.name, page.content); got != page.want {
			t.Errorf("%s:\n got %q\nwant %q", page.about, got, page.want)
		}
	}
}

func TestPassagesKnowTheirLine(t *testing.T) {
	found, _ := Pages{{Name: "a.md", Content: []byte("---\ntitle: Orders\n---\n\n" + strings.ReplaceAll(keyTable, "´", "`"))}}.Gather(t.Context(), shop())
	if len(found.Passages) != 1 || found.Passages[0].Place.Line != 7 {
		t.Errorf("got %+v", found.Passages)
	}
}

func TestDescriptionWithTableOfValues(t *testing.T) {
	tables := shop()
	found := Describe(tables, tables.ByID("orders"), "status", "It can be one of these:\n\n| status | description |\n|-|-|\n| placed | a |\n| sent | b |", evidence.Place{})
	if last := found.Passages[len(found.Passages)-1]; last.Column != "status" || !slices.Equal(last.Values, []string{"placed", "sent"}) {
		t.Errorf("got %+v", found.Passages)
	}
}

func TestReadFolder(t *testing.T) {
	folder := fstest.MapFS{"b/x.MD": {}, "a.md": {}, ".git/c.md": {}, "d.txt": {}}
	if found, err := ReadFolder(folder, "docs"); err != nil || len(found) != 2 || found[1].Name != "docs/b/x.MD" {
		t.Errorf("got %v, %v", found, err)
	}
	folder["big.md"] = &fstest.MapFile{Data: make([]byte, MaxSize+1)}
	if _, err := ReadFolder(folder, "docs"); err == nil || !strings.Contains(err.Error(), "big.md is over the limit") {
		t.Errorf("got %v", err)
	}
}

func FuzzPage(f *testing.F) {
	for _, page := range pages {
		f.Add(page.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if first := gather(t, "orders.md", content); first != gather(t, "orders.md", content) {
			t.Error("two readings differ")
		}
	})
}
