with segments as (
{segments}
), layouts as (
    select relation, place, present, string_agg(segment::varchar, ',' order by segment::varchar) as segments,
        bool_and(segment.persistent and not segment.has_updates) as stored,
        list_distinct(flatten(list(list_append(segment.additional_block_ids, if(segment.block_id >= 0, segment.block_id, null))))) as blocks
    from segments group by all
)
-- Text within a column may have a collation that the table's definition does not show.
select relation, if(stored and not regexp_matches(sql, '(?i:rowid)|VARCHAR\[|(STRUCT|MAP|UNION)\(.*VARCHAR', 's'), md5(sql || segments), '') as layout,
    block_size::varchar as block_size,
    array_to_string(list_sort(blocks), ' ') as blocks, (estimated_size <> present)::varchar as deletes, present::varchar as present
from layouts
join duckdb_tables() t on place = lower(t.database_name || '.' || schema_name || '.' || table_name)
join pragma_database_size() d on d.database_name = t.database_name
