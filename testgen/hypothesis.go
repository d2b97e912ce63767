package testgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/prover"
	"github.com/dbtprove/dbtprove/testgen/evidence"
	"github.com/dbtprove/dbtprove/testgen/internal/sqltext"
)

// Name is the suggestion's name in proofs, after dbt's way of naming tests.
func (s *Suggestion) Name() string {
	return string(s.Kind) + "_" + s.Table.Name + "_" + strings.Join(s.columnNames(), "__")
}

// hypothesis writes the query that dbt would run for a test.
func (s *suggester) hypothesis(test *Suggestion) prover.Hypothesis {
	name := test.Name()
	h := prover.Hypothesis{ID: "suggested." + test.Table.ID + "." + name, Name: name, Parents: []*dbt.Node{test.Table.Node}}
	from, column := s.RelationName(test.Table.Node), strings.Join(lists.Map(test.Columns, s.identifier), ", ")
	switch test.Kind {
	case NotNull:
		h.SQL = fmt.Sprintf("select %s from %s where %[1]s is null", column, from)
	case Unique:
		h.SQL = fmt.Sprintf("select %s from %s where %[1]s is not null group by %[1]s having count(*) > 1", column, from)
	case UniqueCombination:
		h.SQL = fmt.Sprintf("select %s from %s group by %[1]s having count(*) > 1", column, from)
	case Relationships:
		h.Parents = appendNew(h.Parents, test.To.Node)
		h.SQL = fmt.Sprintf("select child.from_field from (select %s as from_field from %s where %[1]s is not null) child "+
			"left join (select %[3]s as to_field from %[4]s) parent on child.from_field = parent.to_field where parent.to_field is null",
			column, from, s.identifier(test.Field), s.RelationName(test.To.Node))
	case AcceptedValues:
		values := slices.Clone(test.Values)
		for i := range values {
			if !test.Unquoted {
				values[i] = "'" + sqltext.Escape(values[i], s.Dialect()) + "'"
			}
		}
		h.SQL = fmt.Sprintf("select %s from %s where %[1]s not in (%[3]s)", column, from, strings.Join(values, ", "))
	case AcceptedRange:
		var outside []string
		orEqual := "="
		if test.Bounds.Exclusive {
			orEqual = ""
		}
		if test.Bounds.Min != "" {
			outside = append(outside, fmt.Sprintf("not %s >%s %s", column, orEqual, test.Bounds.Min))
		}
		if test.Bounds.Max != "" {
			outside = append(outside, fmt.Sprintf("not %s <%s %s", column, orEqual, test.Bounds.Max))
		}
		h.SQL = fmt.Sprintf("select %s from %s where %s", column, from, strings.Join(outside, " or "))
	}
	return h
}

func (s *suggester) identifier(c *evidence.Column) string {
	if c.Quote {
		return sqltext.Quote(c.Name, s.Dialect())
	}
	return c.Name
}
