package bigquery

import "github.com/dbtprove/dbtprove/dialects/functions"

// Functions is the engine's built-ins.
var Functions = &functions.Table{Types: Types}
