select staged.order_id
from {{ ref('stg_orders') }} as staged
left join {{ ref('orders') }} as orders on orders.order_id = staged.order_id
where orders.order_id is null
