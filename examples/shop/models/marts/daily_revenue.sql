{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='order_date') }}

select
    order_date,
    count(*) as order_count,
    sum(total_cents) as revenue_cents
from {{ ref('orders') }}
where status <> 'returned'
{% if is_incremental() %}
    and order_date >= (select max(order_date) - 30 from {{ this }})
{% endif %}
group by order_date
