select
    order_id,
    line_number,
    sku,
    quantity
from {{ ref('raw_order_lines') }}
where quantity > 0
