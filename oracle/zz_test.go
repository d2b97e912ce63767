package oracle_test

import (
	"fmt"
	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/oracle"
	"github.com/dbtprove/dbtprove/oracle/engine"
	"github.com/dbtprove/dbtprove/oracle/generate"
	"github.com/dbtprove/dbtprove/prover"
	"sort"
	"strings"
	"syscall"
	"testing"
	"time"
)

func cpu() time.Duration {
	var r syscall.Rusage
	syscall.Getrusage(0, &r)
	return time.Duration(r.Utime.Nano() + r.Stime.Nano())
}
func TestSlow(t *testing.T) {
	o := oracle.New(t, engine.ForTest(t, *engines))
	for seed := *firstSeed; seed < *firstSeed+uint64(*projects); seed++ {
		g, _ := generate.New(o, seed)
		p := g.Project
		pr := p.Fixture(nil).Load(t)
		d := pr.Prover(prover.Options{TrustTests: true})
		nodes := map[string]*dbt.Node{}
		for _, n := range pr.Manifest.Nodes {
			nodes[n.Name] = n
		}
		type r struct {
			d time.Duration
			s string
		}
		var rs []r
		var tot time.Duration
		codes := map[string]int{}
		for _, goal := range p.Goals {
			h := prover.Hypothesis{ID: goal.Name, SQL: goal.SQL}
			for _, n := range oracle.Reads(goal.SQL) {
				h.Parents = append(h.Parents, nodes[n])
				h.SQL = strings.ReplaceAll(h.SQL, "{"+n+"}", pr.RelationName(nodes[n]))
			}
			c := cpu()
			res := d.Suppose(h)
			c = cpu() - c
			tot += c
			code := "proved"
			if res.Reason != nil {
				code = res.Reason.Code
			}
			codes[code]++
			if (code == "incremental-branch" || code == "opaque" || code == "unknown-construct") && codes[code] == 1 {
				fmt.Println("  ", code, res.Reason.Message)
			}
			rs = append(rs, r{c, code + " " + goal.SQL})
		}
		sort.Slice(rs, func(i, j int) bool { return rs[i].d > rs[j].d })
		fmt.Println(seed, tot, len(rs), "median", rs[len(rs)/2].d, codes)
		if tot > time.Second {
			for _, x := range rs[:3] {
				fmt.Println("   ", x.d, x.s)
			}
			if seed == 1 {
				for _, m := range p.Models {
					fmt.Println("   ", m)
				}
			}
		}
	}
}
