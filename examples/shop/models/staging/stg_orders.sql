-- A table, so that every reader sees the same winner when two changes share a timestamp.
{{ config(materialized='table') }}

with latest as (
    select *
    from {{ ref('raw_orders') }}
    where id is not null
    qualify row_number() over (partition by id order by updated_at desc) = 1
)

select
    id as order_id,
    customer_id,
    case status_code
        when 'S' then 'shipped'
        when 'C' then 'completed'
        when 'R' then 'returned'
        else 'placed'
    end as status,
    cast(ordered_at as date) as order_date
from latest
