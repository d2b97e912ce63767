package prover_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	. "github.com/dbtprove/dbtprove/prover/provertest"
)

func TestAWideModelHasTheVerdictsOfANarrowOne(t *testing.T) {
	project := func(width int) Project {
		var more strings.Builder
		for i := range width {
			fmt.Fprintf(&more, ", 1 as c%d", i)
		}
		return Project{Sources: raw, Models: []Model{{
			Name: "m", SQL: `select id, coalesce(max(kind), '') as "the kind", max(amount) as amount` + "\n" + more.String() + "\nfrom {raw} group by id",
		}}}
	}
	for sql, proved := range map[string]bool{
		"select ID from {m} group by id having count(*) > 1":                                   true,
		"select amount from {m} group by amount having count(*) > 1":                           false,
		`select 1 as bad from {m} where "the kind" is null`:                                    true,
		"select 1 as bad from (select * from {m}) t where c0 is null":                          true,
		"select 1 as bad from {m} t(a, b) where b is null":                                     true,
		"select 1 as bad from {m} t(a, b, c0) where c0 is null":                                false,
		"select 1 as bad from (select * from {m} union all select * from {m}) t where c0 <> 1": true,
		"select 1 as bad from (select distinct * from {m}) t group by c0 having count(*) > 1":  false,
		"select 1 as bad from {m} natural join {raw} where amount is null":                     true,
		"select 1 as bad from {m} where absent is null and false":                              false,
	} {
		t.Run(sql, func(t *testing.T) {
			narrow, wide := project(1).Prove(t, Singular(sql)), project(100).Prove(t, Singular(sql))
			if wantVerdict(t, wide, proved); !reflect.DeepEqual(narrow.Proof, wide.Proof) {
				t.Errorf("the proof is %+v, but of the narrow model %+v", wide.Proof, narrow.Proof)
			}
		})
	}
}
