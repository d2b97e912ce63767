package infer_test

import (
	"testing"

	"github.com/dbtprove/dbtprove/prover"
	pt "github.com/dbtprove/dbtprove/prover/provertest"
)

func TestReferences(t *testing.T) { check(t, referencePairs) }

const ordersHaveCustomers = "refs orders.customer_id customers.id"

var referencePairs = []pair{
	{name: "sibling marts", given: ordersHaveCustomers,
		models: "d: select id from {customers} «¦where active»; m: select customer_id from {orders}", goal: "refs m.customer_id d.id"},
	{name: "both from one table", rule: "same-source",
		models: "d: select distinct status from {orders} «¦limit 9»; m: select status from {orders} where id > 0", goal: "refs m.status d.status"},
	{name: "the child passes the parent's filter", rule: "keeps-rows",
		models: "d: select id from {orders} where quantity > 0; m: select id from {orders} where quantity > «5¦-5»", goal: "refs m.id d.id"},
	{name: "the same function on both sides", given: ordersHaveCustomers,
		models: "d: select md5(cast(id as text)) as k from {customers}; m: select «md5¦sha256»(cast(customer_id as text)) as k from {orders}", goal: "refs m.k d.k"},
	{name: "a deduplicated parent", rule: "keeps-partitions", given: ordersHaveCustomers,
		models: "d: select * from {customers} qualify row_number() over (partition by «id¦name» order by region_id) = 1; m: select customer_id from {orders}",
		goal:   "refs m.customer_id d.id"},
	{name: "a parent whose own join is total", given: ordersHaveCustomers + "; refs customers.region_id regions.id; «notnull customers.region_id¦»",
		models: "d: select c.id from {customers} c join {regions} r on r.id = c.region_id; m: select customer_id from {orders}", goal: "refs m.customer_id d.id"},
	{name: "a parent with a row for the default", given: ordersHaveCustomers,
		models: "d: select id from {customers} union all select «-1¦-2»; m: select coalesce(customer_id, -1) as id from {orders}", goal: "refs m.id d.id"},
	{name: "each branch of the child", given: ordersHaveCustomers,
		models: "d: select id from {customers}; m: select customer_id from {orders} union all select «id¦region_id» from {customers}", goal: "refs m.customer_id d.id"},
	{name: "two foreign keys in a row", given: "refs lines.order_id orders.id; refs orders.«id¦quantity» customers.id",
		models: "o: select id from {orders}; d: select c.id from {customers} c left join {o} o on o.id = c.id; m: select order_id from {lines}", goal: "refs m.order_id d.id"},
	{name: "a total left join", given: ordersHaveCustomers + "; notnull customers.name; «notnull orders.customer_id¦»",
		models: "select c.name from {orders} o left join {customers} c on c.id = o.customer_id", goal: "notnull m.name"},
	{name: "a view that reads the clock",
		models: "d«¦:view»: select id from {orders} where placed < current_date; m: select id from {d}", goal: "refs m.id d.id"},
	{name: "a view whose other column varies",
		models: "d:view: select id, random() as r from {orders} where id > 0; m: select id, r from {d}", goal: "refs m.«id d.id¦r d.r»"},
	{name: "the same rows both ways", models: "select id, «status¦upper(status) as status» from {orders}",
		goal: `with a as (select id, status from {m}), b as (select id, status from {orders})
			select * from (select * from a except select * from b) x union all select * from (select * from b except select * from a) y`},
	{name: "equal row counts", rule: "same-rows", given: "«unique customers.id¦»",
		models: "m: select o.id from {orders} o left join {customers} c on c.id = o.customer_id; n: select (select count(*) from {m}) as a, (select count(*) from {orders}) as b",
		goal:   "holds n a = b"},
	{name: "a row for each value", models: "select distinct status«¦, id» from {orders} where status is not null",
		goal: "select 1 where (select count(*) from {m}) <> (select count(distinct status) from {orders})"},
	{name: "no more rows than the source",
		models: "select id from {orders} where quantity > 0", goal: "select 1 where (select count(*) from {m}) «>¦<» (select count(*) from {orders})"},
	{name: "a total of totals",
		models: "select status, sum(amount) as total from {orders} group by status «¦having count(*) > 1»",
		goal:   "select 1 where (select sum(total) from {m}) <> (select sum(amount) from {orders})"},
	{name: "a total of counts",
		models: "select status, count(«*¦distinct id») as n from {orders} group by status",
		goal:   "select 1 where (select sum(n) from {m}) <> (select count(*) from {orders})"},
	{name: "totals that are merged where they are equal",
		models: "select «¦distinct» status, n from (select status, count(*) as n from {orders} group by status, placed) t",
		goal:   "select 1 where (select sum(n) from {m}) <> (select count(*) from {orders})"},
	{name: "totals that a join repeats", given: "«unique regions.name¦»",
		models: "select t.* from (select status, sum(amount) as total from {orders} group by status) t left join {regions} r on r.name = t.status",
		goal:   "select 1 where (select sum(total) from {m}) <> (select sum(amount) from {orders})"},
	{name: "totals of the same lines", given: "unique orders.id",
		models: "select o.id, sum(l.amount) as total from {orders} o join {lines} l on l.order_id = o.id «¦and l.sku <> 'x'» group by o.id",
		goal:   "select * from {m} m join (select order_id, sum(amount) as s from {lines} group by 1) l on l.order_id = m.id where total <> s"},
}

func TestAlwaysFails(t *testing.T) {
	p := pt.Project{Sources: sources, Models: []pt.Model{{Name: "m", SQL: "select count(*) as n, null as gap from {orders}"}}}
	for sql, want := range map[string]prover.Verdict{
		"select count(*) from {orders} where id is null":             prover.AlwaysFails,
		"select * from {m} where gap is null":                        prover.AlwaysFails,
		"select * from {m} where n >= 0":                             prover.AlwaysFails,
		"select * from {m} where n > 0":                              prover.Unknown,
		"select count(*) from {orders} where id is null group by id": prover.Unknown,
	} {
		if got := p.Prove(t, pt.Singular(sql)); got.Verdict != want {
			t.Errorf("%s: got %v, want %v", sql, got.Verdict, want)
		}
	}
}
