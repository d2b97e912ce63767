with trips as (
  from read_parquet(['a.parquet', 'b.parquet'], union_by_name = true) t
  select id: t.trip_id, t.fare // 10 as band, {'from': t.origin, to: t.target} as route, map {'a': 1} as counts,
    [stop * 2 for stop in t.stops if stop > 0] as doubled, list_filter(t.stops, lambda stop: stop > 1_000) as far,
    t.stops[2:-1] as rest, (t.meta->>'$.kind').upper() as kind, t.started + interval (t.minutes) minute as ended,
  using sample 10 percent (bernoulli, 1)
)
select band, arg_max(kind, ended) as kind, list(id order by ended desc) filter (id > 0) as ids, from trips group by all order by all;
select * from (pivot "shop"."main"."sales" on year in (2023, 2024) using sum(amount) as total group by city) order by city;
select min(columns(* exclude (id))) from "shop"."main"."sales" at (version => 3)
