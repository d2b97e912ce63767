select
    lines.order_id,
    lines.line_number,
    lines.sku,
    products.category,
    lines.quantity,
    lines.quantity * products.price_cents as amount_cents
from {{ ref('stg_order_lines') }} as lines
/**ASSERT MANY TO ONE**/ left join {{ ref('stg_products') }} as products
    on products.sku = lines.sku
