version: 2

seeds:
  - name: raw_customers
    description: Accounts, as exported from the web shop.
    config:
      column_types: {id: integer, name: varchar, email: varchar, country: varchar, signed_up_on: date}
  - name: raw_products
    description: The price list.
    config:
      column_types: {sku: varchar, name: varchar, category: varchar, price_cents: integer}
  - name: raw_orders
    description: The change log of orders. An order gets a new row whenever its status changes.
    config:
      column_types:
        {id: integer, customer_id: integer, status_code: varchar, ordered_at: timestamp, updated_at: timestamp}
  - name: raw_order_lines
    description: What was ordered.
    config:
      column_types: {order_id: integer, line_number: integer, sku: varchar, quantity: integer}
  - name: raw_payments
    description: Settled payments, as exported from the payment provider.
    config:
      column_types: {id: integer, order_id: integer, method: varchar, amount_cents: integer}
