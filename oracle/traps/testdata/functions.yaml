opposite infinities have no average:
  on: duckdb-2
  rows: {moments: "'infinity'; '-infinity'"}
  model: select avg(t) as y from (select 1 as k, cast(t as timestamptz) as t from {moments}) q where t is not null group by k
  test: m not_null y

NaN seconds are no timestamp:
  on: spark spark-ansi
  rows: {floats: "cast('NaN' as double)"}
  given: [floats not_null f]
  model: select timestamp_seconds(f) as y from {floats}
  test: m not_null y
