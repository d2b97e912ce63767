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
)::text as reactive, (
    -- All that a table's columns stand on, by way of their types and the expressions that generate them.
    with recursive needs (holder, classid, objid) as (
        select objid, refclassid, refobjid from pg_catalog.pg_depend
        where classid = 'pg_catalog.pg_class'::regclass and objsubid > 0 and refclassid <> classid
        union select adrelid, d.tableoid, d.oid from pg_catalog.pg_attrdef d
        join pg_catalog.pg_attribute on attrelid = adrelid and attnum = adnum and attgenerated <> ''
        union select holder, step.* from needs n, lateral (
            select refclassid, refobjid from pg_catalog.pg_depend where (classid, objid) = (n.classid, n.objid)
            -- A view goes with its rule.
            union all select classid, objid from pg_catalog.pg_depend where (refclassid, refobjid, deptype) = (n.classid, n.objid, 'i')
        ) as step
    )
    select coalesce(json_agg(json_build_array(lower(cn.nspname), lower(c.relname), lower(hn.nspname), lower(h.relname))), '[]')
    from needs
    join pg_catalog.pg_class c on (c.tableoid, c.oid) = (classid, objid) and c.oid <> holder and c.relkind in ('r', 'p', 'v', 'm', 'f')
    join pg_catalog.pg_class h on h.oid = holder and h.relkind in ('r', 'p')
    join pg_catalog.pg_namespace cn on cn.oid = c.relnamespace
    join pg_catalog.pg_namespace hn on hn.oid = h.relnamespace
)::text as held
