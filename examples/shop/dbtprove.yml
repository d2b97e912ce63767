# Settings for every dbtprove command in this project. Each key is the name of a flag.
trust-upstream-tests: true
