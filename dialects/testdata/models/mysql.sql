with recursive `days` (`day`) as (
  select cast('2024-01-01' as date)
  union all
  select `day` + interval 1 day from `days` where `day` < curdate() # one row a day
),
paid as (
  select sql_no_cache
    date(o.`created_at`) `day`,
    count(distinct o.customer_id) 'buyers',
    sum(o.cents) div 100 as units,
    group_concat(distinct o.coupon order by o.coupon desc separator '; ') as coupons
  from `shop`.`orders` partition (p2024) o force index for join (by_day)
  straight_join `shop`.`payments` p on p.order_id = o.id && p.state <=> "paid"
  where o.note not regexp '^test\\.' and !o.deleted and binary o.code = _utf8mb4'X' collate utf8mb4_bin
  group by 1 with rollup
)
select d.`day`, ifnull(p.buyers, 0) as buyers, timestampdiff(day, d.`day`, now()) mod 7 as age,
  convert(p.coupons using utf8mb4) as coupons, cast(p.units as unsigned integer) as units,
  cast(p.units as char(10) character set ascii) as label, @rank := @rank + 1 as 1st
from `days` d left join paid p using (`day`)
order by 1 limit 10, 100;
select e.id, e.payload->>'$.user.name' as name, j.sku, 5--1 as six, trim(leading '0' from e.code) as code,
  match (e.title, e.body) against ('refund' in boolean mode) as score, 3 member of (e.tags) as tagged,
  date_add(e.seen_at, interval '1:30' hour_minute) as later, extract(year_month from e.seen_at) as period
from `shop`.`events` e,
  json_table(e.payload, '$.items[*]' columns (n for ordinality, sku varchar(20) path '$.sku' null on empty)) as j
where e.name sounds like 'checkout' xor e.flags & 0x04
lock in share mode;
select * from (values row(1, 'a'), row(2, 'b')) as v (id, label) union table `shop`.`labels`;
select /*!40001 sql_no_cache */
  p.id,
  p.price,
  _binary 0x01 as flag,
  count(all *) over (partition by p.vendor_id) as siblings
from { oj `shop`.`prices` for system_time all p left outer join `shop`.`vendors` v on v.id = p.vendor_id }
where p.valid_from >= {d '2024-01-01'}
