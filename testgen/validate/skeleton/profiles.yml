dbtprove_validation:
  target: dbtprove_validation
  outputs:
    dbtprove_validation:
      type: duckdb
      path: ":memory:"
      threads: 2
