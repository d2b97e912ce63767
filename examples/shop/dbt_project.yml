name: shop
version: "1.0.0"
profile: shop
require-dbt-version: ">=1.10.5"

flags:
  send_anonymous_usage_stats: false

models:
  shop:
    staging:
      +materialized: view
    intermediate:
      +materialized: ephemeral
    marts:
      +materialized: table
      +post-hook: "{{ label_owner(this, 'analytics') }}"
