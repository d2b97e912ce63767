with recursive tree as materialized (
  select n.id, array[n.id]::bigint[] as path from "shop"."public"."nodes" n where n.parent_id isnull
  union all
  select n.id, tree.path || n.id from only "shop"."public"."nodes" n join tree on n.parent_id = tree.id and n.id <> all (tree.path)
)
select distinct on (t.id) t.id, t.path[1:2] as top, d.body #>> '{a,b}' as leaf, (d.address).city, e'a\tb' as tabbed, $x$it's$x$ as note,
  d.seen_at::timestamp(3) with time zone at time zone 'utc' as seen_at, substring(d.code from 2 for 3) as part,
  overlay(d.code placing 'x' from 1) as masked, d.tags @> array['a'] and d.body ? 'k' as tagged, r.n
from tree t
join "shop"."public"."details" d on d.id operator(pg_catalog.=) t.id and (d.starts, d.ends) overlaps (now(), now())
cross join lateral jsonb_to_recordset(d.body) as r (n integer, label character varying(10))
where d.amount between symmetric 10 and 1 and not exists (select from "shop"."public"."holds" h where h.id = t.id)
order by t.id using <, d.seen_at desc nulls last
fetch first 10 rows with ties
