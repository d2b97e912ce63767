package duckdb

import "github.com/dbtprove/dbtprove/dialects/types"

// Types is the engine's types and coercions.
var Types = &types.System{}
