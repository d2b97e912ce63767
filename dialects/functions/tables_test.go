package functions_test

import (
	"testing"

	"github.com/dbtprove/dbtprove/dialects"
	"github.com/dbtprove/dbtprove/dialects/functions"
	"github.com/dbtprove/dbtprove/plan"
)

var tables = func() map[string]*functions.Table {
	byName := map[string]*functions.Table{}
	for _, dialect := range dialects.All() {
		byName[dialect.Name] = dialect.Functions
	}
	return byName
}()

func TestEntriesOfOneNameAgreeOnItsClass(t *testing.T) {
	for dialect, table := range tables {
		for name, entries := range table.Entries() {
			for _, e := range entries {
				if e.Class != entries[0].Class {
					t.Errorf("%s: %s has two classes", dialect, name)
				}
			}
		}
	}
}

// Users' SQL may be wrong, so every function must take any number of any arguments.
func TestAnyCallGivesAWellFormedExpression(t *testing.T) {
	for dialect, table := range tables {
		s := table.Types
		values := []*plan.Expr{s.Null(0), s.String("day", 0), s.Number("2", 0), s.Interval(s.String("1 day", 0), "", 0)}
		for _, typ := range []plan.Type{s.Unknown(""), s.Counter(), s.Double, s.Text, s.Date} {
			values = append(values, &plan.Expr{Op: plan.ColumnRef, Column: 1, Type: typ})
		}
		lists := [][]*plan.Expr{nil}
		for i := 0; len(lists[i]) < 3; i++ {
			for _, v := range values {
				lists = append(lists, append([]*plan.Expr{v}, lists[i]...))
			}
		}
		for name, entries := range table.Entries() {
			if len(entries) == 1 && entries[0].Open() && name != "array" {
				continue // names alone, all alike
			}
			for _, args := range lists {
				table.Series(name, 0, args...)
				if table.Reduce(name, 0, args, functions.Modifiers{}).Function == nil {
					t.Fatalf("%s: %s has no function", dialect, name)
				}
				table.Call(name, 0, args...).Visit(func(e *plan.Expr) {
					if (e.Op == plan.Call) != (e.Function != nil) {
						t.Fatalf("%s: %s gives %+v", dialect, name, e)
					}
				})
			}
		}
	}
}
