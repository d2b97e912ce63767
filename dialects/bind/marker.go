package bind

import (
	"slices"

	"github.com/dbtprove/dbtprove/dialects/syntax"
	"github.com/dbtprove/dbtprove/plan"
)

// The codes of a marker's faults that binding reveals.
const (
	faultUnknownColumn    = "unknown-asserted-column"
	faultUnresolvedColumn = "unresolved-asserted-column"
	faultUnknownReference = "unknown-referenced-column"
	faultFilteringJoin    = "cardinality-on-filtering-join"
	faultUnanalyzed       = "unanalyzed-assertion"
)

// Markers lists the markers of SQL that may not parse, with no more than their text tells.
func Markers(sql string, d *Dialect) []*plan.Marker {
	var markers []*plan.Marker
	for _, m := range syntax.Markers(sql, &d.Syntax) {
		markers = append(markers, newMarker(sql, m))
	}
	return markers
}

func newMarker(sql string, m *syntax.Marker) *plan.Marker {
	return &plan.Marker{Pos: at(m), Kind: m.Kind, Declare: m.Declare, Text: sql[m.Pos:m.End], Fault: m.Fault, FaultDetail: m.FaultDetail}
}

func (b *binder) marker(m *syntax.Marker) *plan.Marker {
	bound := newMarker(b.sql, m)
	put(&b.bound, m, bound)
	return bound
}

func fault(m *plan.Marker, code, detail string) {
	*m = plan.Marker{Pos: m.Pos, Kind: m.Kind, Declare: m.Declare, Text: m.Text, Fault: code, FaultDetail: detail}
}

// markersIn returns the markers within a span.
func (b *binder) markersIn(span syntax.Span) []*syntax.Marker {
	first, _ := slices.BinarySearchFunc(b.markers, span.Pos, func(m *syntax.Marker, pos int32) int { return int(m.Pos - pos) })
	end := first
	for end < len(b.markers) && b.markers[end].Pos < span.End {
		end++
	}
	return b.markers[first:end]
}

func (b *binder) leaveOutMarkers(c *syntax.CTE) {
	for _, m := range b.markersIn(c.Span) {
		put(&b.bound, m, nil)
	}
}

// unanalyzed faults the assertions within a span, or only those on a CASE.
func (b *binder) unanalyzed(span syntax.Span, onlyCases bool, why string) {
	for _, m := range b.markersIn(span) {
		if bound := b.bound[m]; bound != nil && bound.Fault == "" && !m.Declare && (!onlyCases || m.Kind == plan.MarkExhaustive) {
			fault(bound, faultUnanalyzed, why)
		}
	}
}

func (b *binder) finishMarkers() {
	if b.unmodelled != "" {
		b.unanalyzed(syntax.Span{End: int32(len(b.sql))}, false, "it stands in a query with "+b.unmodelled)
	}
	for _, m := range b.markers {
		bound, visited := b.bound[m]
		if !visited {
			bound = newMarker(b.sql, m)
		}
		if bound == nil {
			continue
		}
		if bound.Fault == "" && bound.Subject == nil && bound.Join == nil && bound.Rows == nil {
			fault(bound, faultUnanalyzed, "it stands in a construct that the analysis does not model")
		}
		b.plan.Markers = append(b.plan.Markers, bound)
	}
}

// markProperties makes a marked query a CTE, of whose rows the markers can speak.
func (b *binder) markProperties(r result, markers []*syntax.Marker) result {
	if len(markers) == 0 {
		return r
	}
	pos := at(markers[0])
	subject := &plan.CTE{Pos: r.node.At(), Body: r.branch()}
	output := &table{columns: r.columns}
	for _, m := range markers {
		b.markProperty(m, subject, output)
	}
	return b.ref(subject, r.columns, pos)
}

func (b *binder) markProperty(m *syntax.Marker, subject *plan.CTE, output *table) {
	bound := b.marker(m)
	bound.Subject = subject
	columns := func(t *table, names []syntax.Ident, missing string) (values []*plan.Expr) {
		for _, ident := range names {
			name := b.names.Fold(ident)
			switch found := b.find(t, name, false); {
			case found.single():
				values = append(values, b.value(found, name, plan.Pos(ident.Pos)))
			case found.none():
				fault(bound, missing, "there is no column "+ident.Text)
				return nil
			default:
				fault(bound, faultUnresolvedColumn, "the column "+ident.Text+" cannot be traced to one source")
				return nil
			}
		}
		return values
	}
	values := columns(output, m.Columns, faultUnknownColumn)
	var others []*plan.Expr
	var target result
	switch {
	case bound.Fault != "":
	case m.Kind == plan.MarkDetermines:
		others = columns(output, m.Others, faultUnknownColumn)
	case m.Kind == plan.MarkForeignKey:
		if target = b.relation(m.Target, bound.Pos); isOpaque(target.node) {
			fault(bound, faultUnanalyzed, "the referenced relation is neither a CTE nor in the project")
			return
		}
		others = columns(&table{columns: target.columns}, m.Others, faultUnknownReference)
	case m.Kind == plan.MarkEnum:
		bound.Listed = b.among(values[0], m.Values)
	}
	if bound.Fault != "" {
		return
	}
	bound.Columns, bound.Others, bound.Target = values, others, target.node
	for i := 0; m.Kind == plan.MarkForeignKey && i < len(values); i++ {
		comparison := b.types.Compare(plan.Equal, bound.Pos, values[i], others[i])
		if comparison.Op != plan.Equal {
			fault(bound, faultUnanalyzed, "the comparison of "+m.Columns[i].Text+" with "+m.Others[i].Text+" is not modelled")
			return
		}
		values[i], others[i] = comparison.Args[0], comparison.Args[1]
	}
}

func isOpaque(node plan.Node) bool {
	_, ok := node.(*plan.Opaque)
	return ok
}

// among is the condition that a value is one of some literals.
func (b *binder) among(value *plan.Expr, literals []syntax.Expr) *plan.Expr {
	return b.types.Compare(plan.In, value.Pos, append([]*plan.Expr{value}, (&scope{binder: b}).exprs(literals)...)...)
}

func (b *binder) markJoin(j *syntax.Join, node *plan.Join) {
	if j.Marker == nil {
		return
	}
	bound := b.marker(j.Marker)
	if j.Kind == syntax.AntiJoin || j.Mirrored || j.Kind == syntax.SemiJoin && bound.Kind != plan.MarkExactlyOne {
		fault(bound, faultFilteringJoin, "a semi or anti join never repeats a row")
		return
	}
	bound.Join = &plan.Join{Pos: node.Pos, Left: node.Left, Right: node.Right, On: node.On, Lateral: node.Lateral, Nearest: node.Nearest}
}

func (s *scope) markCase(c *syntax.Case, operand *plan.Expr) {
	if c.Marker == nil {
		return
	}
	values := make([]syntax.Expr, len(c.Whens))
	for i, when := range c.Whens {
		values[i] = when.If
	}
	bound := s.marker(c.Marker)
	bound.Listed = s.among(operand.Again(), values)
	s.cases = append(s.cases, bound)
}

// placeCases tells the markers of CASE expressions which rows those are computed for.
func placeCases(markers []*plan.Marker, rows plan.Node) {
	for _, m := range markers {
		if m.Fault == "" {
			m.Rows = rows
		}
	}
}
