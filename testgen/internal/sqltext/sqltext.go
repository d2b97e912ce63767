// Package sqltext writes names and values so that a dialect reads them as such. They must hold no
// backslash, and names no quote: the suggester refuses those.
package sqltext

import "strings"

// Escape returns what must stand between single quotes to mean value.
func Escape(value, dialect string) string {
	if dialect == "bigquery" || dialect == "databricks" {
		return strings.ReplaceAll(value, "'", `\'`)
	}
	return strings.ReplaceAll(value, "'", "''")
}

// Quote returns name as a quoted identifier.
func Quote(name, dialect string) string {
	if dialect == "bigquery" || dialect == "databricks" || dialect == "mysql" {
		return "`" + name + "`"
	}
	return `"` + name + `"`
}
