name: dbt_utils
config-version: 2
