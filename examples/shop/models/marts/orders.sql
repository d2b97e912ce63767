with totals as (
    select
        order_id,
        count(*) as line_count,
        sum(amount_cents) as total_cents
    from {{ ref('order_lines') }}
    group by order_id
)

select
    orders.order_id,
    orders.customer_id,
    orders.order_date,
    orders.status,
    /**ASSERT EXHAUSTIVE**/ case orders.status
        when 'placed' then true
        when 'shipped' then true
        when 'completed' then false
        when 'returned' then false
    end as is_open,
    coalesce(totals.line_count, 0) as line_count,
    coalesce(totals.total_cents, 0) as total_cents,
    coalesce(payments.paid_cents, 0) as paid_cents,
    coalesce(payments.voucher_cents, 0) as voucher_cents
from {{ ref('stg_orders') }} as orders
/**ASSERT ONE TO ONE**/ left join totals
    on totals.order_id = orders.order_id
left join {{ ref('int_order_payments') }} as payments
    on payments.order_id = orders.order_id
