select
    products.sku,
    products.product_name,
    products.category,
    count(lines.order_id) as line_count,
    coalesce(sum(lines.quantity), 0) as units_sold
from {{ ref('stg_products') }} as products
left join {{ ref('order_lines') }} as lines
    on lines.sku = products.sku
group by products.sku, products.product_name, products.category
/**ASSERT PRIMARY KEY(sku)**/
