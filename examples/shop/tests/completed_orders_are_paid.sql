-- Only the data can tell: nothing in the SQL ties payments to prices.
select order_id
from {{ ref('orders') }}
where status = 'completed' and paid_cents < total_cents
