with held as (
    select database_oid, coalesce(path, '') as path, version() || coalesce((
        select string_agg(value, ' ' order by name) from duckdb_settings() where name in ('TimeZone', 'Calendar')
    ), '') as session
    from duckdb_databases()
    where lower(database_name) = '{database}' and type = 'duckdb' and coalesce(path, '') not like '%://%'
        -- A trigger writes to tables that no statement names.
        and not exists (from query(if(version() >= 'v2', 'from duckdb_triggers()', 'select 1 where false')))
)
select lower(schema_name) as schema_name, lower(table_name) as table_name, 'table' as kind,
    concat_ws(chr(10), md5(sql), session, path) as mark, '' as definition
from held join duckdb_tables() using (database_oid)
where lower(schema_name) in ({schemas}) and lower(table_name) in ({tables}) and not regexp_matches(sql, 'generated always', 'i')
union all
-- A view looks up the types that it names at each read.
select lower(schema_name), lower(view_name), 'view', concat(session, (
    select md5(string_agg(concat_ws(' ', database_name, schema_name, type_name, logical_type, labels), ',' order by database_name, schema_name, type_name))
    from duckdb_types() where not internal
)), sql
from held join duckdb_views() using (database_oid)
where lower(schema_name) in ({schemas}) and lower(view_name) in ({tables})
    -- DuckDB 1 prints the float 1e-2 as the decimal 0.01.
    and (version() >= 'v2' or not regexp_matches(sql, '\d\.\d'))
