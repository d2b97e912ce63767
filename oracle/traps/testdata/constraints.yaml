a view enforces no constraint:
  on: duckdb postgres
  model: select k from {a}
  config: {materialized: view, contract: {enforced: true}}
  fields: {columns: {k: {name: k, data_type: integer, constraints: [{type: not_null}]}}}
  test: m not_null k

a constraint needs a contract:
  on: duckdb postgres
  model: select k from {a}
  fields: {columns: {k: {name: k, data_type: integer, constraints: [{type: not_null}]}}}
  test: m not_null k

a primary key is only a claim:
  on: snowflake bigquery redshift spark spark-ansi trino
  model: select k from {a}
  config: {contract: {enforced: true}}
  fields: {columns: {k: {name: k, data_type: integer, constraints: [{type: primary_key}]}}}
  test: m unique k

a unique constraint allows many NULLs:
  on: duckdb postgres
  model: select k from {a}
  config: {contract: {enforced: true}}
  fields: {columns: {k: {name: k, data_type: integer, constraints: [{type: unique}]}}}
  test: m key k

a check passes NULL:
  on: duckdb postgres
  model: select k from {a}
  config: {contract: {enforced: true}}
  fields: {columns: {k: {name: k, data_type: integer, constraints: [{type: check, expression: k > 0}]}}}
  test: m not_null k

a contract rounds decimals:
  on: postgres snowflake
  given: [prices unique n]
  model: select n as k from {prices}
  config: {contract: {enforced: true}}
  fields: {columns: {k: {name: k, data_type: "decimal(5,1)"}}}
  test: m unique k

a contract drops fractions of a second:
  on: postgres
  given: [moments unique t]
  model: select t as k from {moments}
  config: {contract: {enforced: true}}
  fields: {columns: {k: {name: k, data_type: timestamp(0)}}}
  test: m unique k

a contract cuts trailing blanks:
  on: postgres
  given: [words unique s]
  model: select s as k from {words}
  config: {contract: {enforced: true}}
  fields: {columns: {k: {name: k, data_type: varchar(2)}}}
  test: m unique k
