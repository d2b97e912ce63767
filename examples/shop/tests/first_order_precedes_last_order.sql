select customer_id
from {{ ref('customers') }}
where first_order_date > last_order_date
