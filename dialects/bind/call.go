package bind

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dialects/functions"
	"github.com/dbtprove/dbtprove/dialects/syntax"
	"github.com/dbtprove/dbtprove/plan"
)

var noModifiers functions.Modifiers

func (b *binder) functionName(c *syntax.Call) string {
	name := c.Name
	for _, part := range slices.Backward(c.Path) {
		name = strings.ToLower(part.Text) + "." + name
	}
	return name
}

// isPlain reports whether a call is no more than a name and values by position.
func isPlain(c *syntax.Call) bool { return !isReduction(c) && hasPlainArguments(c) }

func hasPlainArguments(c *syntax.Call) bool {
	return !c.Irregular && !slices.ContainsFunc(c.Args, func(arg syntax.Expr) bool {
		switch arg := arg.(type) {
		case *syntax.Named:
			return true
		case *syntax.Star:
			return !arg.Columns
		}
		return false
	})
}

// isReduction reports whether a call has a clause that only aggregate and window functions take.
func isReduction(c *syntax.Call) bool {
	return c.Distinct || c.OrderBy != nil || c.Filter != nil || c.Limit != nil || c.IgnoreNulls || c.Over != nil
}

func (s *scope) call(c *syntax.Call, pos plan.Pos) *plan.Expr {
	name := s.functionName(c)
	class := s.functions.Class(name)
	switch {
	case c.Over != nil:
		return s.window(c, name, pos)
	case name == "grouping" || name == "grouping_id":
		return s.grouping(c, pos)
	case class == functions.Aggregate, class != functions.SetReturning && isReduction(c):
		return s.aggregate(c, name, pos)
	case class == functions.SetReturning:
		return s.expansion(c, name, pos)
	case class == functions.Unknown:
		return s.unknownCall(c, name, pos)
	}
	if name == "coalesce" {
		s.conditional++
		defer func() { s.conditional-- }()
	}
	args := s.arguments(c, name)
	if !hasPlainArguments(c) {
		return unknown("the function "+name+" with such arguments", pos, args...)
	}
	return s.functions.Call(name, pos, args...)
}

// arguments binds the arguments of a call, of which some may be words such as date parts.
func (s *scope) arguments(c *syntax.Call, name string) []*plan.Expr {
	args := make([]*plan.Expr, len(c.Args))
	for i, arg := range c.Args {
		if word, head := keyword(arg); word != "" && s.functions.Keyword(name, i, len(args), head) {
			args[i] = s.types.String(word, at(arg))
		} else {
			args[i] = s.expr(arg)
		}
	}
	return args
}

// keyword returns the text of an argument shaped like DAY or WEEK(MONDAY), and its first word.
func keyword(arg syntax.Expr) (text, head string) {
	switch arg := arg.(type) {
	case *syntax.Name:
		const longest = len("timezone_minute_offset")
		if part := arg.Parts[0]; len(arg.Parts) == 1 && !part.Quoted && len(part.Text) <= longest {
			text = shiftASCII(part.Text, 'A', 'a')
		}
		return text, text
	case *syntax.Call:
		if arg.Name == "week" && len(arg.Args) == 1 {
			if day, ok := arg.Args[0].(*syntax.Name); ok && strings.HasSuffix(strings.ToLower(day.Parts[0].Text), "day") {
				return "week(" + strings.ToLower(day.Parts[0].Text) + ")", "week"
			}
		}
	}
	return "", ""
}

// unknownCall binds a function that may be of any class that its place allows.
func (s *scope) unknownCall(c *syntax.Call, name string, pos plan.Pos) *plan.Expr {
	s.unknowns++
	value := unknown("the function "+name, pos, s.exprs(c.Args)...)
	s.unknowns--
	k := s.block
	if k == nil {
		return value
	}
	// x.f() is f(x) in some engines.
	if len(c.Path) > 0 {
		s.touched++
	}
	if s.allowed >= aggregateStage {
		k.mayAggregate = "the function " + name + ", which may be an aggregate"
		s.suspect = true
	}
	if s.mayExpandHere(c) {
		put(&k.mayExpand, value, true)
	}
	return value
}

// reduction applies an aggregate or window function, and gives its result a column.
func (b *binder) reduction(name string, args []*plan.Expr, modifiers functions.Modifiers, pos plan.Pos) plan.Reduction {
	r := b.functions.Reduce(name, pos, args, modifiers)
	return plan.Reduction{Pos: pos, Column: b.newColumn(name, r.Type), Function: r.Function, Args: r.Args}
}

// pick is the value of some row of a group.
func (b *binder) pick(value *plan.Expr) plan.Reduction {
	return plan.Reduction{
		Pos: value.Pos, Column: b.newColumn("", value.Type), Args: []*plan.Expr{value},
		Function: &plan.Function{Name: "a value of some row", Meaning: plan.Pick, Promises: plan.NeverRaises},
	}
}

// firstOfArray recognises ARRAY_AGG(x ..)[OFFSET(0)], BigQuery's way to pick a row.
func firstOfArray(e *syntax.Construct) *syntax.Call {
	if e.Op != "index" || len(e.Args) != 2 {
		return nil
	}
	call, ok := e.Args[0].(*syntax.Call)
	if !ok || call.Name != "array_agg" || len(call.Path) > 0 || len(call.Args) != 1 || !hasPlainArguments(call) ||
		call.Over != nil || call.Filter != nil || call.IgnoreNulls {
		return nil
	}
	if limit, _ := wholeNumber(call.Limit); call.Limit != nil && limit < 1 {
		return nil
	}
	index, ok := wholeNumber(e.Args[1])
	if mode := strings.TrimPrefix(e.Detail, "safe_"); ok && (mode == "offset" && index == 0 || mode == "ordinal" && index == 1) {
		return call
	}
	return nil
}

// reduce binds the parts of an aggregate or window call. With no name, it picks the first argument.
func (s *scope) reduce(c *syntax.Call, name string, pos plan.Pos) (r plan.Reduction) {
	var args []*plan.Expr
	regular := hasPlainArguments(c)
	if star, ok := onlyArgument(c).(*syntax.Star); ok && star.Of == nil && star.Except == nil && !star.Filtered && !star.Columns && name == "count" && !c.Distinct {
		regular = !c.Irregular
	} else {
		args = s.arguments(c, name)
	}
	modifiers := functions.Modifiers{IgnoreNulls: c.IgnoreNulls, Other: c.Limit != nil, Order: s.orderKeys(c.OrderBy)}
	switch {
	case name == "":
		r = s.pick(args[0])
	case !regular && !c.Irregular && name == "count":
		r = s.reduction(name, []*plan.Expr{unknown("a star within an expression", pos)}, modifiers, pos)
	case !regular:
		r = plan.Reduction{Pos: pos, Column: s.newColumn(name, plan.Type{}), Args: args, Function: &plan.Function{Name: name + " with such arguments"}}
	default:
		r = s.reduction(name, args, modifiers, pos)
	}
	if r.Distinct = c.Distinct && name != ""; c.Filter != nil {
		r.Filter = s.condition(c.Filter)
	}
	return r
}

func onlyArgument(c *syntax.Call) syntax.Expr {
	if len(c.Args) != 1 {
		return nil
	}
	return c.Args[0]
}

func (s *scope) orderKeys(order []syntax.Order) (keys []*plan.Expr) {
	for _, key := range order {
		if key.Expr == nil {
			keys = append(keys, unknown("ORDER BY ALL", 0))
		} else {
			keys = append(keys, s.expr(key.Expr))
		}
	}
	return keys
}

func (s *scope) aggregate(c *syntax.Call, name string, pos plan.Pos) *plan.Expr {
	var r plan.Reduction
	local, cases := s.local, len(s.cases)
	watch := s.watchOuter()
	s.aggregates++
	s.within(rowStage, func() { r = s.reduce(c, name, pos) })
	s.aggregates--
	sure := s.local > local
	s.local = local
	if k := s.block; k != nil {
		k.rowCases, s.cases = append(k.rowCases, s.cases[cases:]...), s.cases[:cases]
	}
	if !sure && watch.suspect() || s.block == nil || s.allowed < aggregateStage {
		if s.block != nil {
			s.block.unmodelled = "an aggregate that may belong to an enclosing query"
		}
		return unknownOf(s.typeOf(r.Column), "an aggregate of an enclosing query", pos)
	}
	s.reached = max(s.reached, aggregateStage)
	if s.grouped {
		if i := slices.IndexFunc(s.block.calls, func(other plan.Reduction) bool { return s.sameReduction(r, other) }); i >= 0 {
			return s.read(s.block.calls[i].Column, pos)
		}
	}
	s.block.calls = append(s.block.calls, r)
	return s.read(r.Column, pos)
}

// An outerWatch tells which enclosing blocks an aggregate's arguments read. One that reads only
// theirs aggregates their rows, not those of the block that it stands in.
type outerWatch []struct {
	scope   *scope
	touched int
}

// watchOuter watches the enclosing blocks that are in a clause that allows aggregates.
func (s *scope) watchOuter() (watch outerWatch) {
	for at := s.parent; at != nil; at = at.parent {
		if at.block != nil && at.allowed >= aggregateStage {
			watch = append(watch, outerWatch{{at, at.touched}}...)
		}
	}
	return watch
}

// suspect gives up on each watched block that was read, and reports whether there is one.
func (w outerWatch) suspect() (found bool) {
	for _, outer := range w {
		if outer.scope.touched > outer.touched {
			found = true
			outer.scope.block.mayAggregate = "a subquery whose aggregate may belong to the enclosing query"
			outer.scope.suspect = true
		}
	}
	return found
}

func (b *binder) sameReduction(x, y plan.Reduction) bool {
	repeatable := x.Function.Promises.Has(plan.Deterministic) || x.Function.Meaning == plan.Sum || x.Function.Meaning == plan.Average
	return repeatable && x.Function.Name == y.Function.Name && x.Function.Promises == y.Function.Promises && x.Distinct == y.Distinct &&
		x.Filter == nil && y.Filter == nil &&
		slices.EqualFunc(x.Args, y.Args, func(x, y *plan.Expr) bool { return b.equal(x, y) && x.Steady() })
}
