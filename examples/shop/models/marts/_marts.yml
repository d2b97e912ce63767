version: 2

models:
  - name: orders
    description: One row per order, with what it costs and what was paid.
    columns:
      - name: order_id
        description: Primary key.
        data_tests: [unique, not_null]
      - name: customer_id
        description: Foreign key to customers.customer_id.
        data_tests:
          - not_null
          - relationships:
              arguments: {to: ref('customers'), field: customer_id}
      - name: order_date
        description: The day on which the order was placed.
        data_tests: [not_null]
      - name: status
        description: One of 'placed', 'shipped', 'completed' or 'returned'.
        data_tests:
          - not_null
          - accepted_values:
              arguments:
                values: [placed, shipped, completed, returned]
      - name: line_count
        description: How many lines the order has; 0 until the first is added.
        data_tests:
          - at_least:
              arguments: {minimum: 0}
      - name: total_cents
        description: The sum of the order's lines.
        data_tests: [not_null]

  - name: order_lines
    description: One row per order_id and line_number, priced.
    columns:
      - name: order_id
        description: Foreign key to orders.order_id.
        data_tests:
          - not_null
          - relationships:
              arguments: {to: ref('orders'), field: order_id}
      - name: sku
        description: Foreign key to stg_products.sku.
        data_tests: [not_null]
      - name: category
        data_tests:
          - not_null
          - accepted_values:
              arguments:
                values: [coffee, tea, equipment]
      - name: amount_cents
        description: Quantity times the list price.
        data_tests: [not_null]

  - name: customers
    description: One row per customer, with their order history.
    config:
      contract: {enforced: true}
    columns:
      - name: customer_id
        description: Primary key.
        data_type: integer
        constraints: [{type: primary_key}]
        data_tests: [unique, not_null]
      - name: customer_name
        data_type: varchar
      - name: country
        data_type: varchar
      - name: first_order_date
        description: Null until the customer has ordered.
        data_type: date
      - name: last_order_date
        description: Null until the customer has ordered.
        data_type: date
      - name: order_count
        data_type: bigint
        constraints: [{type: not_null}, {type: check, expression: order_count >= 0}]
      - name: lifetime_cents
        description: All that the customer has paid.
        data_type: bigint
        data_tests: [not_null]
      - name: segment
        description: One of 'prospect', 'new' or 'returning'.
        data_type: varchar
        data_tests:
          - accepted_values:
              arguments:
                values: [prospect, new, returning]

  - name: product_sales
    description: One row per product, sold or not.
    columns:
      - name: sku
        description: Primary key.
        data_tests: [unique]
      - name: category
        data_tests:
          - not_null
          - accepted_values:
              arguments:
                values: [coffee, tea, equipment]
      - name: units_sold
        data_tests:
          - at_least:
              arguments: {minimum: 0}

  - name: daily_revenue
    description: One row per day with orders. Each run recomputes the last 30 days.
    columns:
      - name: order_date
        description: Primary key.
        data_tests: [unique, not_null]
      - name: order_count
        data_tests:
          - at_least:
              arguments: {minimum: 1}
