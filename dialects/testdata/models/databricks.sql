with readings as (
  select /*+ broadcast(d) */ r.* except (_rescued_data), r.payload:sensor.kind::string as kind,
    try_cast(r.payload:['value'] as double) * 1.5D as scaled, 10L div 3 as third, r'\d+' as pattern,
    named_struct('at', r.seen_at, 'by', d.owner) as origin, cast(null as map<string, array<int>>) as extras,
    aggregate(r.samples, 0BD, (total, sample) -> total + sample) as total
  from `main`.`iot`.`readings` timestamp as of '2024-01-01' r
  left join `main`.`iot`.`devices`@v3 d on d.id <=> r.device_id
  left anti join `main`.`iot`.`faults` f on f.device_id == r.device_id
  where ! r.deleted and r.name rlike "^probe" and r.seen_at > current_timestamp() - interval 1 day 12 hours
  qualify dense_rank() over (partition by r.device_id order by r.seen_at desc) <= 3
)
select kind, place, tag, percentile_cont(0.5) within group (order by scaled) as typical, first(total, true) as 1st
from readings lateral view outer posexplode(split(pattern, ',')) tags as place, tag
group by all
distribute by kind sort by kind;
select * from values (1, 'a'), (2, 'b') as v (id, label) tablesample (1 rows);
select * from `main`.`iot`.`costs` unpivot include nulls ((low, high) for season in ((q1, q2) as h1, (q3, q4) as h2));
from `main`.`iot`.`costs` |> where q1 > 0 |> aggregate sum(q1) as total group by site |> order by total desc;
with scored as (
  select transform (visit_id, body)
    row format delimited fields terminated by '\t' null defined as ''
    using 'python score.py' as visit_id bigint, score double
  from stream read_files('/volumes/visits', format => 'json')
  where seen_at > current_timestamp() - interval 1 day -2 hours
)
select visit_id, max(score) over recent as best
from scored
sort by visit_id
window recent as (cluster by visit_id)
