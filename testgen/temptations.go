package testgen

import (
	"strings"

	"github.com/dbtprove/dbtprove/testgen/evidence"
	"github.com/dbtprove/dbtprove/testgen/reading"
)

// decideTemptations refuses the tests that only a flag or a name speaks for.
func (s *suggester) decideTemptations(c *column) {
	if c.flagged && c.decisions[NotNull] == nil {
		c.decisions[NotNull] = refuse(NullabilityFlag, nil, "only the catalog's flag says that it is never null")
	}
	stem, ok := strings.CutSuffix(strings.ToLower(c.Name), "_id")
	if !ok || c.decisions[Relationships] != nil || c.decisions[Unique].accepted() || c.table.tests.has(Unique, c.Name) {
		return
	}
	if targets := s.tablesCalled(c.table, stem); len(targets) == 1 && evidence.Key(targets[0].Entity()) != evidence.Key(c.table.Entity()) {
		c.decisions[Relationships] = refuse(NoDeclaredTarget, c.says(reading.Reference), "its name points at %s, but nothing declares that it is a foreign key", targets[0].Name)
	}
}
