with history as (
    select
        customer_id,
        min(order_date) as first_order_date,
        max(order_date) as last_order_date,
        count(*) as order_count,
        sum(paid_cents) as lifetime_cents
    from {{ ref('orders') }}
    group by customer_id
)

select
    customers.customer_id,
    customers.customer_name,
    customers.country,
    history.first_order_date,
    history.last_order_date,
    coalesce(history.order_count, 0) as order_count,
    cast(coalesce(history.lifetime_cents, 0) as bigint) as lifetime_cents,
    case
        when history.order_count > 1 then 'returning'
        when history.order_count = 1 then 'new'
        else 'prospect'
    end as segment
from {{ ref('stg_customers') }} as customers
left join history
    on history.customer_id = customers.customer_id
