// Package dbt reads dbt's artifacts (manifest, catalog, run results) as data,
// and answers what follows from them alone: the DAG, how each node is stored,
// and what a test's outcome means.
//
// Most of a manifest is macros and documentation that few callers need. Those
// parts stay undecoded until asked for, and are then reached through methods
// rather than fields. A decoded artifact is immutable and safe for concurrent use.
package dbt
