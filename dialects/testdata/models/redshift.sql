with sessions as (
  select top 1000
    s.user_id::bigint as user_id,
    convert_timezone('UTC', 'Europe/Paris', s.started_at) as local_start,
    datediff(minute, s.started_at, nvl(s.ended_at, getdate())) as minutes,
    decode(s.channel, 'e', 'email', 'o''clock', 'it\'s', 'other') as channel,
    json_extract_path_text(s.props, 'utm', 'source', true) as source,
    last_value(s.page ignore nulls) over (
      partition by s.user_id order by s.started_at rows between unbounded preceding and unbounded following
    ) as last_page
  from "dev"."web"."sessions" s
  where s.agent !~* 'bot' and s.url similar to '%(cart|pay)%' and s.started_at > sysdate - interval '30 days'
  qualify row_number() over (partition by s.id order by s.loaded_at desc nulls last) = 1
)
select user_id, approximate count(distinct source) as sources, median(minutes) as typical,
  listagg(distinct channel, ', ') within group (order by channel) as channels,
  convert(varchar(max), max(local_start)) as latest, count(*) as n, n * 2 as doubled
from sessions group by 1
minus
select * from "dev"."web"."excluded";
select c.id, o.total::decimal(12, 2) as total, position, o.lines[0].sku as sku
from "dev"."raw"."customers" c, c.orders as o at position;
select attribute, val from "dev"."raw"."customers" c, unpivot c.traits as val at attribute;
select * from (select region, quarter, amount from "dev"."raw"."sales") pivot (sum(amount) for quarter in ('q1' as q1, 'q2' as q2));
select c.id, part, setting, chosen
from "shop"."raw"."carts" c, c.orders[0].parts part, c.options o, unpivot o as chosen at setting
