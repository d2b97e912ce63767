package infer_test

import "testing"

func TestInduction(t *testing.T) { check(t, inductionPairs) }

var (
	appending = map[string]any{"incremental_strategy": "append"}
	byID      = map[string]any{"unique_key": "id", "incremental_strategy": "delete+insert"}
	mergeByID = map[string]any{"unique_key": "id", "incremental_strategy": "merge"}
)

var inductionPairs = []pair{
	{name: "a recursive step keeps it", rule: "recursion",
		models: "with recursive t(n) as (select 1 union all select «n + 1¦nullif(n + 1, 5)» from t where n < 9) select n from t", goal: "notnull m.n"},
	{name: "a bound that the step keeps",
		models: "with recursive t(n) as (select 1 union all select n «+¦-» 1 from t where n between -9 and 9) select n from t", goal: "holds m n >= 1"},
	{name: "columns that feed each other",
		models: "with recursive t(a, b, n) as (select 1, «2¦null::int», 0 union all select b, a, n + 1 from t where n < 3) select a from t", goal: "notnull m.a"},
	{name: "both loads", rule: "incremental",
		models: "select id from {orders} where id > 0", batch: "select id from {orders} where «id¦quantity» > (select max(id) from {m})", goal: "notnull m.id"},
	{name: "a condition on two columns",
		models: "select placed, shipped from {orders} where placed <= shipped",
		batch:  "select placed, shipped from {orders} where placed «<¦<>» shipped", goal: "holds m placed <= shipped"},
	{name: "the key that rows are replaced by", rule: "unique-key", config: byID,
		models: "select id, max(status) as status from {orders} group by id",
		batch:  "select id, max(status) as status from {orders} group by id«¦, placed»", goal: "unique m.id"},
	{name: "another key", config: byID, given: "unique orders.id; unique orders.status",
		models: "select id, status from {orders}", batch: "select id, status from {orders} where id > 5", goal: "unique m.«id¦status»"},
	{name: "a NULL key is added again", config: byID,
		models: "select distinct id, status from {orders} «where id > 0¦»", batch: "select distinct id, status from {orders} «where id > 5¦»", goal: "unique m.id,status"},
	{name: "a merge may make rows alike", config: mergeByID, given: "notnull orders.id; «unique orders.id¦unique orders.id,status»",
		models: "select id, status from {orders}", batch: "select id, status from {orders} where id > 5", goal: "unique m.id,status"},
	{name: "a key that gives the one that rows are replaced by", config: byID,
		models: "select md5(status) as id, status from {orders} where status <> '' group by status",
		batch:  "select «md5¦sha256»(status) as id, status from {orders} where status > 'a' group by status", goal: "unique m.status"},
	{name: "only new keys are added", rule: "new-keys", config: appending,
		models: "select distinct id from {orders}",
		batch:  "select distinct id from {orders} where id not in (select id from {m} «¦where id > 0»)", goal: "unique m.id"},
	{name: "only later days are added", config: appending,
		models: "select placed from {orders} group by placed",
		batch:  "select placed from {orders} where placed «>¦>=» (select coalesce(max(placed), date '2000-01-01') from {m}) group by placed", goal: "unique m.placed"},
	{name: "old rows may refer to what is gone",
		models: "d: select id from {orders}; m: select id from {d}", batch: "«¦select id from {d}»", goal: "refs m.id d.id"},
}
