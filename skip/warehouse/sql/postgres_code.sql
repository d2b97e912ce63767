select (
    select json_agg(name) from (
        select lower(proname) as name from pg_catalog.pg_proc group by 1 having bool_and(provolatile <> 'v')
    ) as functions
)::text as readers, (
    select coalesce(json_agg(json_build_array(lower(n.nspname), lower(c.relname))), '[]')
    from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
    where n.nspname not in ('pg_catalog', 'information_schema') and c.oid in (
        select unnest(array[tgrelid, pg_partition_root(tgrelid)::oid]) from pg_catalog.pg_trigger where not tgisinternal
        union all select ev_class from pg_catalog.pg_rewrite -- views too
        union all select unnest(array[confrelid, pg_partition_root(confrelid)::oid]) from pg_catalog.pg_constraint
            where confdeltype in ('c', 'n', 'd') or confupdtype in ('c', 'n', 'd')
        union all select inhrelid from pg_catalog.pg_inherits
        union all select inhparent from pg_catalog.pg_inherits where pg_partition_root(inhparent) is null
    )
)::text as reactive
