package dbt

// Distrust says why a test may pass although its query returns rows, as a
// clause: "its severity is warn". It is empty if the test fails on any row.
func (m *Manifest) Distrust(test *Node) string {
	if test.Config.Severity == "warn" {
		return "its severity is warn"
	}
	return ""
}

// FailsOnEmpty says why a test may not pass although its query returns no rows.
// It is empty if zero rows is a pass.
func (m *Manifest) FailsOnEmpty(test *Node) string { return "" }

// SideEffect says what running a test does besides giving an outcome, such as
// storing failures. It is empty if there is nothing.
func (m *Manifest) SideEffect(test *Node) string { return "" }
