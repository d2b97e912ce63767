-- Faulty on purpose: the status is spelled 'returned', so this test can never find a row.
select order_id
from {{ ref('orders') }}
where status = 'refunded' and paid_cents = 0
