with columns as (
    -- A column's collation shows only in its table's definition, and that of text within a column nowhere.
    select c.database_oid, c.table_oid, lower(c.schema_name) as schema_name, lower(c.table_name) as table_name, c.column_index,
        c.column_name,
        if(c.data_type <> 'VARCHAR' or t.sql ilike '%collate%', replace(c.data_type, 'VARCHAR', 'VARCHAR collate unknown'), c.data_type) as data_type
    from duckdb_columns() c join duckdb_tables() t using (database_oid, table_oid)
    where lower(c.database_name) = '{database}' and lower(c.schema_name) in ({schemas}) and lower(c.table_name) in ({tables})
), tables as (
    -- A generated column may raise, and an index may not compare as a collation does.
    select database_oid, table_oid, lower(schema_name) as schema_name, lower(table_name) as table_name
    from duckdb_tables()
    where lower(database_name) = '{database}' and lower(schema_name) in ({schemas}) and lower(table_name) in ({tables})
        and database_oid in (select database_oid from duckdb_databases() where type = 'duckdb')
        and not regexp_matches(sql, 'collate|generated always', 'i')
), constraints as (
    select t.*, k.constraint_index, k.constraint_type, k.expression, k.constraint_column_names
    from tables t join duckdb_constraints() k using (database_oid, table_oid)
)
select schema_name, table_name, 'table' as kind, 0 as position, '' as name, '' as text from tables
union all
select schema_name, table_name, 'column', column_index, column_name, data_type from columns
union all
select schema_name, table_name, 'not null', constraint_index, constraint_column_names[1], ''
from constraints where constraint_type = 'NOT NULL'
union all
select schema_name, table_name, 'key', 0, unnest(constraint_column_names), constraint_index::varchar
from constraints where constraint_type in ('PRIMARY KEY', 'UNIQUE')
union all
-- A check was evaluated when its row was written, so it must call no function and depend on no time zone.
select schema_name, table_name, 'check', 0, '', expression
from constraints k
where constraint_type = 'CHECK' and not regexp_matches(expression, '[\w"]\(|current_|local', 'i') and not exists (
    select 1 from columns c
    where c.table_oid = k.table_oid and c.data_type like '%TIME ZONE%' and list_contains(k.constraint_column_names, c.column_name)
)
