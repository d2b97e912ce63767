select
    id as payment_id,
    order_id,
    method as payment_method,
    amount_cents
from {{ ref('raw_payments') }}
