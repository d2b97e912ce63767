with carts as (
  select c.id, c.owner.name as owner, from_iso8601_timestamp(c.updated) at time zone 'UTC' as updated_at,
    try(cast(json_extract_scalar(c.meta, '$.total') as decimal(12, 2))) as total,
    filter(c.items, item -> item.quantity > 0) as items,
    reduce(c.items, 0, (sum, item) -> sum + item.quantity, sum -> sum) as quantity,
    cast(row(1, 'a') as row(n integer, label varchar)) as pair,
    json_value(c.meta, 'lax $.coupon' returning varchar default 'none' on empty) as coupon
  from "iceberg"."shop"."carts" for version as of 42 as c tablesample bernoulli (50)
  where c.day between date '2024-01-01' and current_date - interval '1' day and c.code like 'a!_%' escape '!'
)
select id, line, place, grouping(id, line) as level, count_if(total > decimal '9.99') as large,
  listagg(owner, ',' on overflow truncate '…' with count) within group (order by owner) as owners,
  max_by(coupon, updated_at) filter (where coupon is distinct from u&'\0041') as coupon
from carts cross join unnest(items) with ordinality as i (line, place)
group by grouping sets ((id, line, place), (id), ())
order by 1 offset 5 rows fetch next 10 rows only;
select * from "hive"."web"."clicks" match_recognize (
  partition by user_id order by seen_at measures last(b.page) as exit_page one row per match
  pattern (a b+?) define b as b.seen_at < prev(b.seen_at) + interval '5' minute
) as visits;
select n from table(sequence(start => 1, stop => 10)) as s (n) union corresponding values 11, 12;
with
  function cents(amount decimal(12, 2))
    returns bigint
    deterministic
    begin if amount is null then return 0; end if; return cast(amount * 100 as bigint); end
with lines as (
  select * from table(exclude_columns(input => table("lake"."shop"."lines"), columns => descriptor(note, etl_batch)))
)
select order_id, sum(cents(amount)) as cents
from lines
where sku like 'A#_%' escape chr(35)
group by order_id
