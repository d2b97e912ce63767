with events as ( // one row for each line
  select e.* exclude (loaded_at) rename id as event_id, f.index, f.value:"Sku"::string as sku, e.body:tags[0].name as tag,
    {'kind': e.kind, 'ids': [1, 2]} as summary, $$it's$$ as note, iff(e.kind ilike any ('a%', 'b%'), 1, 0) as flagged,
    nth_value(e.kind, 2) from first ignore nulls over (partition by e.user_id order by e.seen_at) as second_kind,
  from raw.web.events before (statement => 'x') e, lateral flatten(input => e.body:lines, outer => true) f
)
select top 5 sku, array_agg(distinct tag) within group (order by tag) as tags, object_construct(*) as whole
from events sample system (10) seed (1) group by all;
select $1, t.$2 as second from @raw.files/path/data.csv (file_format => 'csv') t;
select seq4() as n from table(generator(rowcount => 10));
select * from raw.web.sales pivot (sum(amount) for month in (any order by month) default on null (0)) as p (id, jan)
