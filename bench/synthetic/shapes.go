package main

import (
	"strconv"
	"strings"

	pt "github.com/dbtprove/dbtprove/prover/provertest"
)

// shape is a project that is far beyond real use in one direction. Its last model is tested,
// or each one if its name says so.
type shape struct {
	name   string
	size   int
	models func(n int) []string // the SQL of m1, m2 and so on, each with an id and a status
}

var shapes = []shape{
	{"models in a chain", 2000, func(n int) []string {
		return append([]string{"select id, status from {orders}"}, each(n-1, "select id, status from {m#} where id <> #")...)
	}},
	{"tested models in a chain", 2000, func(n int) []string {
		return append([]string{"select id, max(status) as status from {orders} group by id"}, each(n-1, "select id, status from {m#} where id <> #")...)
	}},
	{"columns", 2000, func(n int) []string {
		return []string{"select id, status, " + join(n, "id + # as c#", ", ") + " from {orders}", "select * from {m1}"}
	}},
	{"unions", 500, func(n int) []string {
		return []string{join(n, "select id, status, # as tag from {orders} where quantity = #", "\nunion all ")}
	}},
	{"joins", 60, func(n int) []string {
		return []string{"select o.id, o.status, " + join(n, "j#.quantity as q#", ", ") + " from {orders} o\n" +
			join(n, "left join {orders} j# on j#.id = o.quantity + #", "\n")}
	}},
	{"CTE diamonds", 40, func(n int) []string {
		return []string{"with d0 as (select id, status from {orders}),\n" +
			join(n, "d# as (select a.id, b.status from d@ a join d@ b on a.id = b.id)", ",\n") + " select * from d" + strconv.Itoa(n)}
	}},
	{"branches of a CASE", 10_000, func(n int) []string {
		return []string{"select id, case " + join(n, "when quantity = # then 'v#'", "\n") + " else 'other' end as status from {orders}"}
	}},
	{"values in a list", 100_000, func(n int) []string {
		return []string{"select id, status from {orders} where id in (" + join(n, "#", ", ") + ")"}
	}},
}

func (s shape) project(n int) pt.Project {
	p := pt.Project{Sources: map[string]string{"orders": "id BIGINT, status VARCHAR, quantity INTEGER"}}
	p.Given = []pt.Test{pt.Unique("orders", "id"), pt.NotNull("orders", "id")}
	models := s.models(n)
	for i, sql := range models {
		name := "m" + strconv.Itoa(i+1)
		p.Models = append(p.Models, pt.Model{Name: name, SQL: sql})
		if i == len(models)-1 || strings.HasPrefix(s.name, "tested") {
			p.Given = append(p.Given, pt.Unique(name, "id"), pt.NotNull(name, "id"), pt.Unique(name, "status"), pt.NotNull(name, "status"))
		}
	}
	return p
}

// each writes a text for 1 to n, with that number for # and the one before for @.
func each(n int, text string) (texts []string) {
	for i := range n {
		texts = append(texts, strings.NewReplacer("#", strconv.Itoa(i+1), "@", strconv.Itoa(i)).Replace(text))
	}
	return texts
}

func join(n int, text, separator string) string { return strings.Join(each(n, text), separator) }
