// Package jinja renders dbt's templates from a manifest alone: the is_incremental()
// branch that dbt did not compile, and the SQL that a hook may run.
//
// A manifest does not show vars, the target or the warehouse, so rendering is symbolic.
// What cannot be computed exactly as Jinja2 would is a term, named by how it arose,
// and printing a term leaves a hole in the text. A condition on a term either makes
// its whole block one more term, or splits the rendering into a path for each outcome.
// Nothing is ever given a likely value: a var's default is not its value.
package jinja
