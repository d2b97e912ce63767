- id: dbtprove
  name: dbtprove
  description: Compiles the dbt project, then fails on an unproved marker or a test that always fails.
  # The first argument is the project's folder, and the rest are flags of `dbtprove check`.
  entry: sh -c '(cd -- "$1" && dbt compile --quiet) && exec dbtprove check --brief "$@"' dbtprove
  args: [.]
  language: system
  files: \.(sql|ya?ml|csv|py)$
  pass_filenames: false
  require_serial: true
