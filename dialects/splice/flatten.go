package splice

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dbtprove/dbtprove/dialects/syntax"
)

// reader sees through the CTEs and subqueries of one test.
type reader struct {
	*Dialect
	text         string
	tokens       []syntax.Token
	spent, depth int
}

// A refusal unwinds the reading of SQL that has no Shape.
type refusal struct{}

func require(ok bool) {
	if !ok {
		panic(refusal{})
	}
}

// attempt reports whether f ends without a refusal.
func (r *reader) attempt(f func()) (ok bool) {
	defer func(depth int) {
		if fault := recover(); fault != nil && fault != (refusal{}) {
			panic(fault)
		}
		r.depth = depth
	}(r.depth)
	f()
	return true
}

// spend keeps the work linear, though each layer of names may double the text.
func (r *reader) spend(bytes int) {
	r.spent += bytes
	require(r.spent <= 32*len(r.text))
}

func (r *reader) enter() {
	const deepest = 200
	r.depth++
	require(r.depth <= deepest)
}

// A base is one read of a table, or of a CTE that is not seen through.
type base struct {
	with, from string
	spelled    map[string]string // see Rows.Columns
}

// flat is a query as steps over one base: filters, then a left join or a grouping, then more filters.
type flat struct {
	*columns
	base    *base
	filters [][]value // the conjuncts of each WHERE, innermost first

	parent *flat
	on     []value
	anti   bool // only the rows without a match are kept

	grouped, distinct bool
	keys              []value

	late []value // the conjuncts after the join or the grouping
}

func (r *reader) query(q *syntax.Query, ctes []syntax.CTE, outer *scope) *flat {
	r.enter()
	defer func() { r.depth-- }()
	r.spend(1)
	require(!q.Recursive && q.Unmodelled == "")
	ctes = append(slices.Clip(ctes), q.With...)
	if inner, ok := q.Body.(*syntax.Query); ok {
		return r.query(inner, ctes, outer)
	}
	s, ok := q.Body.(*syntax.Select)
	require(ok && s.Unmodelled == "" && s.Qualify == nil && s.DistinctOn == nil && s.Exclude == nil && !s.AsValue)
	f, in := r.from(s.From, ctes)
	in.outer = outer
	if s.Where != nil {
		r.filter(f, r.split("and", value{expr: s.Where, scope: in}), ctes)
	}
	r.project(f, s, in)
	// A limit only drops rows, which matters as DISTINCT does: to whatever counts them.
	f.distinct = f.distinct || s.Distinct || s.Top != nil || q.Limit != nil
	return f
}

func (r *reader) filter(f *flat, conjuncts []value, ctes []syntax.CTE) {
	if i := slices.IndexFunc(conjuncts, func(v value) bool { return unmatched(v.expr) != nil }); i >= 0 {
		r.antiJoin(f, r.query(unmatched(conjuncts[i].expr), ctes, conjuncts[i].scope))
		conjuncts = slices.Delete(conjuncts, i, i+1)
	}
	if f.grouped || f.parent != nil {
		f.late = append(f.late, conjuncts...)
	} else {
		f.filters = append(f.filters, conjuncts)
	}
}

// unmatched returns the query of a NOT EXISTS.
func unmatched(e syntax.Expr) *syntax.Query {
	if not, ok := e.(*syntax.Unary); ok && not.Op == "not" {
		if sub, ok := not.X.(*syntax.Subquery); ok && sub.Kind == syntax.Exists {
			return sub.Query
		}
	}
	return nil
}

// antiJoin takes the conditions by which a subquery reads f for those of a join.
func (r *reader) antiJoin(f, parent *flat) {
	require(len(parent.filters) > 0)
	var on, own []value
	for _, v := range parent.filters[len(parent.filters)-1] {
		if slices.Contains(r.spell(v).bases, f.base) {
			on = append(on, v)
		} else {
			own = append(own, v)
		}
	}
	parent.filters[len(parent.filters)-1] = own
	f.join(parent, on)
	f.anti = true
}

func (f *flat) join(parent *flat, on []value) {
	require(!f.grouped && f.parent == nil && parent.parent == nil && parent.late == nil)
	f.parent, f.on = parent, on
}

// project reads the select list and the grouping.
func (r *reader) project(f *flat, s *syntax.Select, in *scope) {
	out, aliases := &columns{named: map[string]value{}}, map[string]value{}
	aggregates := s.GroupBy != nil || s.Having != nil
	var plain []value
	for _, item := range s.Items {
		v := value{expr: item.Expr, scope: in}
		if star, ok := item.Expr.(*syntax.Star); ok {
			r.expand(star, in, out)
			continue
		}
		if r.walk(item.Expr, func(*syntax.Name) {}) {
			aggregates = true
		} else {
			plain = append(plain, v)
		}
		if name, ok := item.Expr.(*syntax.Name); item.Alias.IsSet() {
			out.named[r.sql.Names.Fold(item.Alias)], aliases[r.sql.Names.Fold(item.Alias)] = v, v
		} else if ok {
			out.named[r.sql.Names.Fold(name.Parts[len(name.Parts)-1])] = v
		}
	}
	if f.columns = out; !aggregates {
		return
	}
	require(!f.grouped && !f.distinct && f.parent == nil)
	f.grouped, in = true, &scope{sources: in.sources, aliases: aliases}
	if s.GroupBy != nil && s.GroupBy.All {
		f.keys = plain
	} else if s.GroupBy != nil {
		for _, key := range s.GroupBy.Keys {
			f.keys = append(f.keys, groupingKey(key, s.Items, in))
		}
	}
	if s.Having != nil {
		f.late = r.split("and", value{expr: s.Having, scope: in})
	}
}

func groupingKey(key syntax.Expr, items []syntax.Item, in *scope) value {
	number, ok := key.(*syntax.Literal)
	if !ok {
		return value{expr: key, scope: in}
	}
	place, _ := strconv.Atoi(number.Text)
	require(place >= 1 && place <= len(items))
	return value{expr: items[place-1].Expr, scope: &scope{sources: in.sources}}
}

func (r *reader) expand(star *syntax.Star, in *scope, out *columns) {
	require(star.Replace == nil && star.Rename == nil && !star.Filtered && !star.Columns)
	of, qualified := star.Of.(*syntax.Name)
	for _, s := range slices.Backward(in.sources) {
		if !qualified || s.alias == r.sql.Names.Fold(of.Parts[len(of.Parts)-1]) {
			r.spend(len(s.named))
			maps.Copy(out.named, s.named)
			out.rest = s.rest
		}
	}
}

func (r *reader) from(from syntax.Source, ctes []syntax.CTE) (*flat, *scope) {
	join, ok := from.(*syntax.Join)
	if !ok {
		f, s := r.source(from, ctes)
		return f, &scope{sources: []source{s}}
	}
	require(join.Kind == syntax.LeftJoin && join.On != nil && !join.Asof && join.Match == nil)
	f, left := r.source(join.Left, ctes)
	parent, right := r.source(join.Right, ctes)
	in := &scope{sources: []source{left, right}}
	f.join(parent, r.split("and", value{expr: join.On, scope: in}))
	return f, in
}

func (r *reader) source(from syntax.Source, ctes []syntax.CTE) (f *flat, s source) {
	switch from := from.(type) {
	case *syntax.Aliased:
		require(from.Columns == nil)
		f, s = r.source(from.Source, ctes)
		s.alias = r.sql.Names.Fold(from.Name)
	case *syntax.Derived:
		require(!from.Lateral && !from.Piped)
		f = r.query(from.Query, ctes, nil)
	case *syntax.Table:
		require(from.Variant == "")
		s.alias = r.sql.Names.Fold(from.Name[len(from.Name)-1])
		f = r.table(from, s.alias, ctes)
	default:
		require(false)
	}
	s.columns = f.columns
	return f, s
}

// Inlined opens the names under which dbt inlines ephemeral models.
const Inlined = "__dbt__cte__"

func (r *reader) table(t *syntax.Table, name string, ctes []syntax.CTE) (f *flat) {
	b := &base{from: r.slice(t.Span), spelled: map[string]string{}}
	for i, cte := range slices.Backward(ctes) {
		if len(t.Name) > 1 || r.sql.Names.Fold(cte.Name) != name {
			continue
		}
		if !strings.HasPrefix(strings.ToLower(name), Inlined) && cte.Columns == nil &&
			r.attempt(func() { f = r.query(cte.Query, ctes[:i], nil) }) {
			return f
		}
		b.with = r.with(ctes[:i+1])
		break
	}
	return &flat{base: b, columns: &columns{rest: b}}
}

// with spells the WITH clause that the last of the CTEs needs.
func (r *reader) with(ctes []syntax.CTE) string {
	var texts []string
	mentioned := map[string]bool{}
	for i, cte := range slices.Backward(ctes) {
		if i < len(ctes)-1 && !mentioned[strings.ToLower(cte.Name.Text)] {
			continue
		}
		r.spend(int(cte.End - cte.Pos))
		texts = append(texts, r.slice(cte.Span))
		first, _ := slices.BinarySearchFunc(r.tokens, cte.Pos, func(t syntax.Token, pos int32) int { return int(t.Pos - pos) })
		for _, t := range r.tokens[first:] {
			if t.End > cte.End {
				break
			}
			mentioned[strings.ToLower(strings.Trim(r.slice(t.Span), "\"`"))] = true
		}
	}
	slices.Reverse(texts)
	return "with " + strings.Join(texts, ",\n") + "\n"
}
