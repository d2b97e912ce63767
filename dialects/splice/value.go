package splice

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dialects/functions"
	"github.com/dbtprove/dbtprove/dialects/syntax"
)

// A value is an expression where it stands, or else a column of a base.
type value struct {
	expr  syntax.Expr
	scope *scope

	column string // with any fields
	name   syntax.Ident
	base   *base
}

// A scope is what the names of one clause may mean.
type scope struct {
	sources []source
	aliases map[string]value // of the select list, where the clause sees them
	outer   *scope
}

type source struct {
	alias string
	*columns
}

// columns is the result of a query.
type columns struct {
	named map[string]value
	rest  *base // the one whose columns a star hands on
}

// A term is a value spelled in the columns of bases.
type term struct {
	text       string
	bases      []*base
	aggregates bool
}

func (r *reader) slice(s syntax.Span) string { return r.text[s.Pos:s.End] }

func (r *reader) tokenAt(pos int32) (i int, found bool) {
	return slices.BinarySearchFunc(r.tokens, pos, func(t syntax.Token, pos int32) int { return int(t.Pos - pos) })
}

// resolve follows a name to what defines it. Any other value is its own definition.
func (r *reader) resolve(v value) value {
	for {
		name, ok := v.expr.(*syntax.Name)
		if !ok {
			return v
		}
		r.spend(1)
		v = r.lookUp(name, v.scope)
	}
}

func (r *reader) lookUp(name *syntax.Name, in *scope) value {
	first := r.sql.Names.Fold(name.Parts[0])
	for s := in; s != nil && len(name.Parts) > 1; s = s.outer {
		if i := slices.IndexFunc(s.sources, func(s source) bool { return s.alias == first }); i >= 0 {
			return r.pick(name, 1, s.sources[i:i+1])
		}
	}
	if v, ok := in.aliases[first]; ok && len(name.Parts) == 1 {
		return v
	}
	return r.pick(name, 0, in.sources)
}

// pick finds the column that one part of a name stands for. The parts after it are fields.
func (r *reader) pick(name *syntax.Name, part int, sources []source) value {
	found := value{column: r.text[name.Parts[part].Pos:name.End], name: name.Parts[part]}
	for _, s := range sources {
		if v, ok := s.named[r.sql.Names.Fold(name.Parts[part])]; ok {
			require(part == len(name.Parts)-1)
			return v
		}
		found.base = cmp.Or(found.base, s.rest)
	}
	return found // without a base it is a word such as current_date
}

// spell replaces each name in a value with the text that defines it.
func (r *reader) spell(v value) (t term) {
	if v = r.resolve(v); v.expr == nil {
		if t.text = v.column; v.base != nil {
			i, _ := r.tokenAt(v.name.Pos)
			t.bases, v.base.spelled[r.sql.Names.Fold(v.name)] = []*base{v.base}, r.slice(r.tokens[i].Span)
		}
		return t
	}
	var names []*syntax.Name
	t.aggregates = r.walk(v.expr, func(name *syntax.Name) { names = append(names, name) })
	slices.SortFunc(names, func(a, b *syntax.Name) int { return cmp.Compare(a.Pos, b.Pos) })
	var text strings.Builder
	span := v.expr.Range()
	for _, name := range names {
		require(span.Pos <= name.Pos && name.End <= span.End)
		inner := r.operand(value{expr: name, scope: v.scope})
		text.WriteString(r.text[span.Pos:name.Pos] + inner.text)
		span.Pos, t.aggregates = name.End, t.aggregates || inner.aggregates
		for _, b := range inner.bases {
			if !slices.Contains(t.bases, b) {
				t.bases = append(t.bases, b)
			}
		}
	}
	t.text = text.String() + r.slice(span)
	r.spend(len(t.text))
	return t
}

// operand spells a value so that any operator may stand beside it.
func (r *reader) operand(v value) term {
	v = r.resolve(v)
	t := r.spell(v)
	switch v.expr.(type) {
	case nil, *syntax.Literal, *syntax.Call:
	default:
		t.text = "(" + t.text + ")"
	}
	return t
}

// walk calls f for each name in an expression, and reports whether it calls an aggregate.
func (r *reader) walk(e syntax.Expr, f func(*syntax.Name)) (aggregates bool) {
	var operands []syntax.Expr
	switch e := e.(type) {
	case nil, *syntax.Literal, *syntax.Star:
	case *syntax.Name:
		f(e)
	case *syntax.Unary:
		operands = append(operands, e.X)
	case *syntax.Binary:
		operands = append(operands, e.Left, e.Right)
	case *syntax.Chain:
		operands = e.Args
	case *syntax.Is:
		operands = append(operands, e.X)
	case *syntax.Between:
		operands = append(operands, e.X, e.Low, e.High)
	case *syntax.In:
		operands = append(append(operands, e.X), e.List...)
	case *syntax.Case:
		operands = append(operands, e.Operand, e.Else)
		for _, when := range e.Whens {
			operands = append(operands, when.If, when.Then)
		}
	case *syntax.Cast:
		operands = append(operands, e.X)
	case *syntax.Interval:
		operands = append(operands, e.Value)
	case *syntax.Collate:
		operands = append(operands, e.X)
	case *syntax.Named:
		operands = append(operands, e.Value)
	case *syntax.Row:
		operands = e.Items
	case *syntax.Construct:
		operands = e.Args
	case *syntax.Call:
		require(e.Over == nil && e.OrderBy == nil && e.Limit == nil)
		aggregates = r.sql.Functions.Class(e.Name) == functions.Aggregate
		operands = append(append(operands, e.Filter), e.Args...)
	default:
		require(false)
	}
	r.enter()
	for _, operand := range operands {
		aggregates = r.walk(operand, f) || aggregates
	}
	r.depth--
	return aggregates
}

// split lists the operands of a run of "and" or "or".
func (r *reader) split(op string, v value) (parts []value) {
	v = r.resolve(v)
	chain, ok := v.expr.(*syntax.Chain)
	if !ok || chain.Op != op {
		return []value{v}
	}
	for _, arg := range chain.Args {
		parts = append(parts, r.split(op, value{expr: arg, scope: v.scope})...)
	}
	return parts
}
