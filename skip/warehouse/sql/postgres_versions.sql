with defined as (
    -- What users have defined, by which SQL that names only built-ins may change its meaning.
    select md5(string_agg(definition, ',' order by definition)) as digest from (
        select oid || ' ' || xmin from pg_catalog.pg_proc p where oid >= 16384 and (
            exists (select from pg_catalog.pg_proc where proname = p.proname and oid < 16384)
            or oid in (select oprcode from pg_catalog.pg_operator union all select castfunc from pg_catalog.pg_cast)
        )
        union all select oid || ' ' || xmin from pg_catalog.pg_operator where oid >= 16384
        union all select oid || ' ' || xmin from pg_catalog.pg_cast where oid >= 16384
        union all select oid || ' ' || xmin from pg_catalog.pg_enum
    ) definitions(definition)
)
select n.nspname::text as schema_name, c.relname::text as table_name, case c.relkind when 'v' then 'view' else 'table' end as kind,
    concat_ws(' ', current_user, current_setting('server_version_num'), current_setting('TimeZone'), current_setting('DateStyle'),
        current_setting('IntervalStyle'), current_setting('extra_float_digits'), d.oid, (table defined), (
            select md5(string_agg(concat_ws(' ', attnum, attname, atttypid, atttypmod, attcollation), ',' order by attnum))
            from pg_catalog.pg_attribute where attrelid = c.oid and attnum > 0
        ),
        case when c.relkind = 'v' then concat_ws(' ', c.relowner, c.reloptions) else concat_ws(' ', c.oid, (
            select md5(string_agg(change, ',' order by change)) from (
                select xmin::text from pg_catalog.pg_attribute where attrelid = c.oid and attnum > 0
                union all select oid || ' ' || xmin from pg_catalog.pg_constraint where conrelid = c.oid
                union all select indexrelid || ' ' || indisvalid from pg_catalog.pg_index where indrelid = c.oid
            ) changes(change)
        ), chr(10), c.relfilenode, pg_relation_size(c.oid), pg_stat_get_db_stat_reset_time(d.oid),
            pg_stat_get_tuples_inserted(c.oid), pg_stat_get_tuples_updated(c.oid), pg_stat_get_tuples_deleted(c.oid)
        ) end
    ) as mark,
    -- With this path, which lasts only as long as the transaction, a definition names each table's schema.
    case when c.relkind = 'v' and set_config('search_path', 'pg_catalog', true) <> '' then pg_get_viewdef(c.oid) else '' end as definition
from pg_catalog.pg_class c
join pg_catalog.pg_namespace n on n.oid = c.relnamespace
join pg_catalog.pg_database d on d.datname = current_database()
where d.datname = '{database}' and n.nspname in ({schemas}) and c.relname in ({tables})
    -- To replace a table, dbt drops it with CASCADE. That takes along a materialized view, and a column that holds its rows.
    and not exists (
        select from pg_catalog.pg_attribute a
        join pg_catalog.pg_type t on t.oid = a.atttypid
        join pg_catalog.pg_type held on held.oid in (t.oid, t.typelem)
        where a.attrelid = c.oid and held.oid >= 16384 and held.typtype not in ('b', 'e')
    )
    and c.relkind in ('r', 'v') and c.relpersistence = 'p' and not c.relhassubclass and not c.relrowsecurity
    -- A partition or a child table is written to, altered and dropped through its parent.
    and not exists (select from pg_catalog.pg_inherits where inhrelid = c.oid)
    and not exists (select from pg_catalog.pg_attribute where attrelid = c.oid and attgenerated = 'v')
    and has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select')
    -- A standby counts no writes.
    and current_setting('track_counts')::boolean and not pg_is_in_recovery()
