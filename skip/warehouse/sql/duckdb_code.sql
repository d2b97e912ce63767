-- A macro may hide any function that is not named in full.
select '' as schema_name, system.main.lower(function_name) as table_name, 'function' as kind,
    system.main.bool_or(internal)::varchar as mark, '' as definition
from system.main.duckdb_functions() group by 2 having system.main.bool_or(not internal)
union all
select system.main.lower(schema_name), system.main.lower(table_name), 'trigger', '', system.main.lower(database_name)
from system.main.query(case when system.main.version() >= 'v2' then 'from system.main.duckdb_triggers()'
    else 'from system.main.duckdb_tables() limit 0' end)
union all
-- This tells an answer without triggers from none.
select '', '', 'answered', '', ''
