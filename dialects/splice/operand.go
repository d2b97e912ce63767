package splice

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dialects/syntax"
)

// Operand is one side of a comparison, somewhere in a query.
type Operand struct {
	Pos, End int
	Text     string
	// With holds the CTEs that it reads, as the opening of a statement.
	With string
	// Above is set if the comparison says that the other side exceeds this one, as `x >` or `x >=` do.
	Above *Comparison
	// Item says that it is no side of a comparison, but an item of a select list.
	Item bool
	// Extreme says of such an item that it takes a max or a min, and that Text is a subquery which does so over the same rows.
	Extreme bool
}

// Comparison is the place of a comparison, and the text that an operand may complete.
type Comparison struct {
	Pos, End int
	Opening  string // such as "(x) >= "
}

// Operands lists the sides of a query's comparisons and its select items, in the order of the text, the outer ones first.
// It leaves out those among CTEs that are recursive, or hide each other.
func (d *Dialect) Operands(sql string) []Operand {
	statement, err := syntax.Parse(sql, &d.sql.Syntax)
	if err != nil {
		return nil
	}
	defer statement.Release()
	if len(statement.Functions) > 0 {
		return nil
	}
	f := &finder{reader: reader{Dialect: d, text: sql, tokens: statement.Tokens()}}
	f.search(statement.Query, nil)
	slices.SortStableFunc(f.found, func(a, b Operand) int { return cmp.Or(a.Pos-b.Pos, b.End-a.End) })
	return f.found
}

type finder struct {
	reader
	found []Operand
}

func (f *finder) search(q *syntax.Query, ctes []syntax.CTE) {
	if q.Recursive {
		return
	}
	ctes = slices.Clip(ctes)
	for _, cte := range q.With {
		if slices.ContainsFunc(ctes, func(other syntax.CTE) bool { return strings.EqualFold(other.Name.Text, cte.Name.Text) }) {
			return
		}
		ctes = append(ctes, cte)
	}
	for i, cte := range q.With {
		f.search(cte.Query, ctes[:len(ctes)-len(q.With)+i])
	}
	descend(reflect.ValueOf(q.Body), func(node any) bool {
		switch e := node.(type) {
		case *syntax.Query:
			f.search(e, ctes)
			return false
		case *syntax.Select:
			f.items(e, ctes)
		case *syntax.Binary:
			f.binary(e, ctes)
		case *syntax.Between:
			above := f.above(e.Span, e.X, ">=")
			if words := f.text[e.X.Range().End:e.Low.Range().Pos]; strings.Contains(strings.ToLower(words), "not") {
				above = nil // the span of NOT BETWEEN holds the NOT
			}
			f.add(e.Low, ctes, above)
		case *syntax.In:
			for _, item := range e.List {
				f.add(item, ctes, nil)
			}
		}
		return true
	})
}

func (f *finder) items(s *syntax.Select, ctes []syntax.CTE) {
	from := f.ungroupedRows(s)
	for _, item := range s.Items {
		if !f.standsApart(item.Expr.Range()) {
			continue
		}
		o := f.operand(item.Expr, item.Expr, ctes)
		if from != "" && item.Alias.Text != "" && takesExtreme(item.Expr) {
			o = f.operand(item.Expr, s, ctes)
			o.Text, o.Extreme = "(select "+o.Text+" "+from+")", true
		}
		o.Item = true
		f.found = append(f.found, o)
	}
}

// ungroupedRows returns the text of a select from its FROM on, if it has no clause but that and WHERE.
func (f *finder) ungroupedRows(s *syntax.Select) string {
	if s.From == nil || len(s.Items) == 0 || s.GroupBy != nil || s.Having != nil || s.Qualify != nil || s.Unmodelled != "" {
		return ""
	}
	i, found := f.tokenAt(s.From.Range().Pos)
	if !found || i == 0 || !strings.EqualFold(f.slice(f.tokens[i-1].Span), "from") || f.tokens[i-1].Pos < s.Items[0].Expr.Range().End {
		return ""
	}
	return f.text[f.tokens[i-1].Pos:s.End]
}

// takesExtreme reports whether an expression calls max or min outside any subquery.
func takesExtreme(e syntax.Expr) (takes bool) {
	descend(reflect.ValueOf(e), func(node any) bool {
		if call, ok := node.(*syntax.Call); ok {
			takes = takes || call.Name == "max" || call.Name == "min"
		}
		_, query := node.(*syntax.Query)
		return !query
	})
	return takes
}

func (f *finder) binary(e *syntax.Binary, ctes []syntax.CTE) {
	switch e.Op {
	case ">", ">=":
		f.add(e.Left, ctes, nil)
		f.add(e.Right, ctes, f.above(e.Span, e.Left, e.Op))
	case "<", "<=":
		f.add(e.Left, ctes, f.above(e.Span, e.Right, strings.Replace(e.Op, "<", ">", 1)))
		f.add(e.Right, ctes, nil)
	case "=":
		f.add(e.Left, ctes, nil)
		f.add(e.Right, ctes, nil)
	}
}

func (f *finder) above(whole syntax.Span, other syntax.Expr, op string) *Comparison {
	return &Comparison{int(whole.Pos), int(whole.End), "(" + f.slice(other.Range()) + ") " + op + " "}
}

func (f *finder) add(e syntax.Expr, ctes []syntax.CTE, above *Comparison) {
	if f.standsApart(e.Range()) {
		o := f.operand(e, e, ctes)
		o.Above = above
		f.found = append(f.found, o)
	}
}

// operand gives an expression those of the CTEs that some tree reads.
func (f *finder) operand(e syntax.Expr, tree any, ctes []syntax.CTE) Operand {
	read := map[string]bool{}
	noteTables := func(tree any) {
		descend(reflect.ValueOf(tree), func(node any) bool {
			if t, ok := node.(*syntax.Table); ok && len(t.Name) == 1 {
				read[strings.ToLower(t.Name[0].Text)] = true
			}
			return true
		})
	}
	noteTables(tree)
	var needed []string
	for _, cte := range slices.Backward(ctes) {
		if read[strings.ToLower(cte.Name.Text)] {
			needed = slices.Insert(needed, 0, f.slice(cte.Span))
			noteTables(cte.Query)
		}
	}
	span := e.Range()
	o := Operand{Pos: int(span.Pos), End: int(span.End), Text: f.slice(span)}
	if needed != nil {
		o.With = "with " + strings.Join(needed, ",\n") + "\n"
	}
	return o
}

// standsApart reports whether a span starts where a value can, and not in the middle of one.
func (f *finder) standsApart(s syntax.Span) bool {
	i, found := f.tokenAt(s.Pos)
	openers := []string{"(", ",", "<", "<=", "=", ">=", ">", "between", "select", "where", "having", "qualify", "on", "when", "and", "or", "not"}
	return found && i > 0 && slices.Contains(openers, strings.ToLower(f.slice(f.tokens[i-1].Span)))
}

// descend visits each node of a syntax tree, and those within it if visit returns true.
func descend(v reflect.Value, visit func(node any) bool) {
	switch v.Kind() {
	case reflect.Interface:
		descend(v.Elem(), visit)
	case reflect.Pointer:
		if v.IsNil() {
			return
		}
		if _, marker := v.Interface().(*syntax.Marker); !marker && visit(v.Interface()) {
			descend(v.Elem(), visit)
		}
	case reflect.Slice:
		for i := range v.Len() {
			descend(v.Index(i), visit)
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			descend(field, visit)
		}
	}
}
