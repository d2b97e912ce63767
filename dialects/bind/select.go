package bind

import (
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/dialects/functions"
	"github.com/dbtprove/dbtprove/dialects/syntax"
	"github.com/dbtprove/dbtprove/plan"
)

// A block is one SELECT while it is bound. All its expressions are first bound over the rows of its
// FROM, with a new column in place of each aggregate, window and set-returning call. If it turns
// out to group, they are then rewritten over the groups.
type block struct {
	pos plan.Pos
	// The FROM's columns are those from first to before end, and the late ones.
	first, end plan.ColumnID
	late       map[plan.ColumnID]bool
	inputs     projection // defines some of those
	vague      map[string]plan.ColumnID

	items  []item
	out    table // the items' names; the id of each is its position among them
	placed int   // how many have certain positions, once a number has named one

	keys         []*plan.Expr
	keySpans     []syntax.Span // under grouping sets, where each key first stands
	having       bool          // there is a HAVING or QUALIFY, which keyNames is for
	groupsByAll  bool
	keyNames     map[string]bool // the names by which GROUP BY lists columns
	keyParts     *exprSet        // the keys, numbered 1, and the columns in them
	vagueKeys    bool
	unsettled    []unsettledKey
	calls        []plan.Reduction
	callSet      exprSet // the first indexedCalls of them
	indexedCalls int
	rowCases     []*plan.Marker // those within aggregates
	groupings    []grouping
	windows      []plan.WindowCall
	named        []syntax.NamedWindow
	expansions   []expansion

	bare         bool                // it surely reads a column outside any aggregate
	mayAggregate string              // what may be an aggregate
	mayExpand    map[*plan.Expr]bool // calls that may return rows, and have not been expanded yet
	correlated   map[plan.Node]bool  // subqueries that read the FROM's columns
	unmodelled   string
	spreads      int // the things seen that make several columns of one item
}

func (k *block) isInput(id plan.ColumnID) bool { return k.first <= id && id < k.end || k.late[id] }

// An item is one column of a select list, or a gap in it.
type item struct {
	value   *plan.Expr    // or else
	id      plan.ColumnID // the column that it passes on
	stage   stage
	local   bool // it reads the FROM's columns
	suspect bool // it holds what may be an aggregate
	plain   bool // it is a column under its own name
}

func (k *block) add(c column, it item) {
	c.id = plan.ColumnID(len(k.items))
	k.items, k.out.columns = append(k.items, it), append(k.out.columns, c)
}

// reserve makes room for more items.
func (s *scope) reserve(more int) {
	k := s.block
	if size := len(k.items) + more; size > cap(k.items) {
		size = max(size, 2*len(k.items))
		k.items = append(s.itemSlab.Take(size)[:0], k.items...)
		k.out.columns = append(s.columnSlab.Take(size)[:0], k.out.columns...)
	}
}

// clauses are the bound clauses of a block.
type clauses struct {
	where, having, qualify *plan.Expr
	sets                   [][]int // positions among the keys; nil for a plain GROUP BY
	distinctOn             []*plan.Expr
	order                  []*plan.Expr // for DISTINCT ON; under GROUP BY ALL, those that are no items
	whereCases             []*plan.Marker
}

func (b *binder) selectBlock(sel *syntax.Select, order []syntax.Order, outer *scope) result {
	k := b.blockSlab.New(block{pos: at(sel), first: b.nextColumn(), named: sel.Windows, unmodelled: sel.Unmodelled, having: sel.Having != nil || sel.Qualify != nil})
	k.inputs.binder = b
	s := b.scopeSlab.New(scope{binder: b, parent: outer, pending: sel.Items})
	var f from
	if sel.From == nil {
		f.node = oneRow(k.pos)
	} else {
		f = b.source(sel.From, s)
	}
	k.end, s.tables, s.block = b.nextColumn(), f.tables, k

	s.selectList(sel)
	c := s.clauses(sel, order)
	node := k.inputs.over(f.node, k.pos)
	placeCases(c.whereCases, node)
	if c.where != nil {
		node = filter(node, c.where, at(sel.Where))
	}
	node, grouped := s.group(sel, node, &c)
	if c.having != nil {
		node = filter(node, c.having, at(sel.Having))
	}
	node = s.expandWindowKeys(node)
	if len(k.windows) > 0 {
		node = &plan.Window{Pos: k.windows[0].Pos, Input: node, Calls: k.windows}
	}
	if c.qualify != nil {
		node = filter(node, c.qualify, at(sel.Qualify))
	}
	node = s.expandItems(node)
	placeCases(s.cases, node)

	r := s.project(node, c.distinctOn, c.order)
	if !grouped {
		r.tables = f.tables
	}
	if k.unmodelled != "" {
		r = b.opaque(r.columns, k.unmodelled, k.pos)
		b.unanalyzed(sel.Span, true, "it stands in a query with "+k.unmodelled)
	}
	if sel.Distinct {
		r = b.distinct(r, k.pos)
	}
	if sel.AsValue {
		p := projection{binder: b}
		columns := []column{p.unknownGap("a row selected as one value", k.pos)}
		r = result{node: p.over(r.node, k.pos), columns: columns}
	}
	if len(sel.Items) > 1 || len(f.tables) > 1 || !isBareStar(sel.Items) {
		r = b.distinguish(r, k.pos)
	}
	return limit(r, sel.Top)
}

func isBareStar(items []syntax.Item) bool {
	if len(items) != 1 {
		return false
	}
	star, ok := items[0].Expr.(*syntax.Star)
	return ok && star.Of == nil && star.Rename == nil && star.Replace == nil
}

func (s *scope) selectList(sel *syntax.Select) {
	s.reserve(len(sel.Items))
	for i := range sel.Items {
		s.clause(s.Select, expansionStage)
		first := len(s.block.items)
		if star, ok := sel.Items[i].Expr.(*syntax.Star); ok && !sel.Items[i].Alias.IsSet() {
			s.star(star)
		} else {
			s.selectItem(&sel.Items[i])
		}
		for j := first; j < len(s.block.items); j++ {
			s.block.out.columns[j].pos = at(sel.Items[i].Expr)
		}
	}
	if sel.Exclude != nil {
		s.exclude(sel.Exclude)
	}
}

func (s *scope) selectItem(source *syntax.Item) {
	k, pos := s.block, at(source.Expr)
	local, spreads, expansions := s.local, k.spreads, len(k.expansions)
	s.whole, s.spelled = source.Expr, nil
	it := item{value: s.expr(source.Expr)}
	it.stage, it.local, it.suspect = s.reached, s.local > local, s.suspect
	name := s.itemName(source.Expr)
	_, it.plain = source.Expr.(*syntax.Name)
	if _, isStar := source.Expr.(*syntax.Star); isStar {
		k.spreads++ // PostgreSQL ignores the alias of a star
	} else if source.Alias.IsSet() {
		alias := s.names.Fold(source.Alias)
		name, it.plain = alias, it.plain && alias == name
	} else if it.stage == expansionStage && len(k.expansions) > expansions && s.Expansion == ExpandsAsItem {
		k.spreads++
	}
	switch {
	case source.Aliases != nil:
		for _, alias := range source.Aliases {
			it.value = unknown("one of several columns of a function", pos, it.value)
			k.add(column{name: s.names.Fold(alias)}, it)
		}
	case k.spreads > spreads:
		it.value = &plan.Expr{Pos: pos, Type: s.restType(), Text: "an item that may give several columns", Args: []*plan.Expr{it.value}}
		k.add(column{gap: newGap()}, it)
	default:
		k.add(column{name: name, spelling: s.spelling(source)}, it)
	}
}

// spelling is how the engine stores the name of the item just bound, if that is known.
func (s *scope) spelling(source *syntax.Item) *string {
	if source.Alias.IsSet() {
		return &source.Alias.Text
	}
	if n, ok := source.Expr.(*syntax.Name); ok && s.spelled != nil && *s.spelled == n.Parts[len(n.Parts)-1].Text {
		return s.spelled
	}
	return nil
}

// itemName is the name of an item without an alias, or "" if that is up to the engine.
func (b *binder) itemName(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.Name:
		return b.names.Fold(e.Parts[len(e.Parts)-1])
	case *syntax.Cast:
		if b.FunctionNames {
			return b.itemName(e.X)
		}
	case *syntax.Call:
		if b.FunctionNames && !strings.HasSuffix(e.Name, "trim") && !e.Irregular {
			return e.Name
		}
	}
	return ""
}

// clauses binds all that follows the select list.
func (s *scope) clauses(sel *syntax.Select, order []syntax.Order) (c clauses) {
	if sel.Where != nil {
		s.clause(s.Where, rowStage)
		cases := len(s.cases)
		c.where = s.condition(sel.Where)
		c.whereCases, s.cases = s.cases[cases:], s.cases[:cases:cases]
	}
	if sel.GroupBy != nil {
		c.sets = s.groupBy(sel.GroupBy)
	}
	s.grouped = sel.GroupBy != nil || len(s.block.calls) > 0
	if sel.Having != nil {
		if s.clause(s.Having, aggregateStage); s.PlainHaving && !s.grouped {
			s.precedence = AliasFirst
		}
		local := s.local
		if c.having = s.condition(sel.Having); s.PlainHaving && s.local > local && s.parent.hasTables() {
			// A column that is neither selected nor grouped would be an enclosing query's.
			c.having = unknownOf(c.having.Type, "a HAVING that may read the enclosing query", c.having.Pos)
			s.parent.touchAll()
		}
	}
	if sel.Qualify != nil {
		s.clause(s.Qualify, windowStage)
		s.qualifying = true
		c.qualify = s.condition(sel.Qualify)
		s.qualifying = false
	}
	for _, key := range sel.DistinctOn {
		c.distinctOn = append(c.distinctOn, s.outputKey(key))
	}
	for _, key := range order {
		if key.Expr != nil {
			// An order is no part of the plan, but what it holds may group or expand the rows.
			if value := s.outputKey(key.Expr); sel.DistinctOn != nil || s.block.groupsByAll && !s.isItem(value) {
				c.order = append(c.order, value)
			}
		}
	}
	return c
}

// outputKey binds a key of ORDER BY or DISTINCT ON, where a number or a bare name is an item.
func (s *scope) outputKey(e syntax.Expr) *plan.Expr {
	s.clause(Undecided, expansionStage)
	if value, ok := s.ordinal(e); ok {
		return value
	}
	n, ok := e.(*syntax.Name)
	if !ok || len(n.Parts) > 1 {
		return s.expr(e)
	}
	name := s.names.Fold(n.Parts[0])
	if alias := s.alias(name); alias > 0 {
		return s.itemValue(alias - 1)
	}
	value := s.expr(e)
	s.block.out.candidates(name, func(c *column) {
		if c.gap != nil && c.gap.mayHold(name) && !s.equal(value, s.field(s.itemValue(int(c.id)), name)) {
			value = unknown("the name "+name+", which a star may select too", at(e))
		}
	})
	return value
}

func (s *scope) isItem(value *plan.Expr) bool {
	return slices.ContainsFunc(s.block.items, func(it item) bool { return it.value == value })
}

// ordinal returns the item that a number stands for.
func (s *scope) ordinal(e syntax.Expr) (*plan.Expr, bool) {
	n, ok := wholeNumber(e)
	if !ok {
		return nil, false
	}
	if s.block.placed == 0 {
		s.block.placed = placed(s.block.out.columns)
	}
	if n < 1 || n > s.block.placed || s.block.items[n-1].stage > s.allowed {
		return unknown("an item at a position that is not certain", at(e)), true
	}
	return s.itemValue(n - 1), true
}

// project computes the items, and keeps one row for each value of DISTINCT ON.
func (s *scope) project(node plan.Node, distinctOn, order []*plan.Expr) result {
	k, p := s.block, projection{binder: s.binder}
	r := result{columns: k.out.columns}
	for i, it := range k.items {
		c := &r.columns[i]
		switch {
		case it.value == nil:
			c.id = it.id
			continue
		case it.value.Op == plan.ColumnRef && it.value.Column >= k.first:
			c.id = p.define(c.name, it.value)
		default:
			if p.definitions == nil {
				p.definitions = make([]plan.Definition, 0, min(len(k.items)-i, 16))
			}
			c.id = p.defineNew(c.name, it.value)
		}
		if it.value.Op == plan.Literal || it.value.Op == plan.Null {
			if r.values == nil {
				r.values = make([]*plan.Expr, len(k.items))
			}
			r.values[i] = it.value
		}
		for j, key := range distinctOn {
			if key == it.value || key.Op != plan.ColumnRef && s.equal(key, it.value) {
				distinctOn[j] = s.read(c.id, key.Pos)
			}
		}
	}
	if r.node = p.over(node, k.pos); distinctOn != nil {
		r.node = s.firstOfEach(r.node, distinctOn, order, k.pos)
	}
	return r
}

func (b *binder) firstOfEach(node plan.Node, keys, order []*plan.Expr, pos plan.Pos) plan.Node {
	for i, key := range order {
		order[i] = key.Again()
	}
	call := plan.WindowCall{Reduction: b.reduction("row_number", nil, functions.Modifiers{}, pos), Partition: keys, Order: order}
	first := b.types.Compare(plan.Equal, pos, b.read(call.Column, pos), b.types.Number("1", pos))
	return filter(&plan.Window{Pos: pos, Input: node, Calls: []plan.WindowCall{call}}, first, pos)
}
