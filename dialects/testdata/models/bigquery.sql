with visits as (
  select v.* except (hits) replace (lower(v.country) as country), h.page.path, at_step, # one row for each hit
    (select as struct p.key, p.value from unnest(h.params) p where p.key = "id" limit 1) as param,
    array(select distinct x from unnest(split(r'a,\b', ',')) x) as parts, struct<n int64, s string>(1, '''it's''') as pair,
    safe.parse_date('%Y%m%d', v.day) as day, date_trunc(v.created, week(monday)) as week, v.ids[safe_offset(0)] as first_id,
    extract(date from v.seen_at at time zone 'UTC') as seen_on, safe_cast(v.code as string format 'ASCII') as code,
  from my-project-1.web.`visits_*` v for system_time as of timestamp_sub(current_timestamp(), interval 1 hour)
  left join unnest(v.hits) h with offset as at_step
  where v.id in unnest([1, 2]) and v.created >= date '2024-01-01'
)
select country, any_value(path having max at_step) as last_path, string_agg(distinct code, ',' order by code limit 3) as codes
from visits group by rollup (country)
full outer union all by name
select 'none' as country;
select * from ml.predict(model `my-project.ml.churn`, table `my-project.web.users`, struct(0.5 as threshold))
