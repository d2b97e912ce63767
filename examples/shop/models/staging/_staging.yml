version: 2

models:
  - name: stg_customers
    description: One row per customer.
    columns:
      - name: customer_id
        description: Primary key.
        data_tests: [unique, not_null]
      - name: customer_name
        description: The name on the account. Never null.
      - name: email
        description: In lower case. Null for customers who order by phone.
      - name: country
        description: A two-letter country code, e.g. GB or DE.

  - name: stg_products
    description: One row per product.
    columns:
      - name: sku
        description: Primary key.
        data_tests: [unique, not_null]
      - name: category
        description: One of 'coffee', 'tea' or 'equipment'.
      - name: price_cents
        description: The list price, between 1 and 100000.
        data_tests:
          - not_null
          - at_least:
              arguments: {minimum: 1}

  - name: stg_orders
    description: One row per order, in its latest state.
    columns:
      - name: order_id
        description: Primary key.
        data_tests: [unique, not_null]
      - name: customer_id
        description: Foreign key to stg_customers.customer_id.
        data_tests:
          - not_null
          - relationships:
              arguments: {to: ref('stg_customers'), field: customer_id}
      - name: status
        description: One of 'placed', 'shipped', 'completed' or 'returned'.
        data_tests:
          - accepted_values:
              arguments:
                values: [placed, shipped, completed, returned]
      - name: order_date
        description: The day on which the order was placed. Never null.

  - name: stg_order_lines
    description: One row per order_id and line_number.
    columns:
      - name: order_id
        description: Foreign key to stg_orders.order_id.
        data_tests: [not_null]
      - name: sku
        description: Foreign key to stg_products.sku.
        data_tests:
          - not_null
          - relationships:
              arguments: {to: ref('stg_products'), field: sku}
      - name: quantity
        description: How many were ordered. Cancelled lines, which have none, are left out.
        data_tests:
          - at_least:
              arguments: {minimum: 1}

  - name: stg_payments
    description: One row per payment. An order may be paid in parts.
    columns:
      - name: payment_id
        description: Primary key.
        data_tests: [unique]
      - name: order_id
        description: Foreign key to stg_orders.order_id.
      - name: payment_method
        description: One of 'card', 'transfer' or 'voucher'.
        data_tests:
          - accepted_values:
              arguments:
                values: [card, transfer, voucher]
