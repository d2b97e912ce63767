package syntax

import "strings"

// collection reads what starts with ARRAY, STRUCT, MAP or RANGE, or returns nil for a
// column or a plain function of that name.
func (p *parser) collection() Expr {
	pos, word, next := p.tok.pos, p.word, p.peek(1)
	switch {
	case word == "array" && next == "[":
		p.next()
		return p.array(pos, "")
	case word == "array" && next == "(" && p.atQuery(2):
		p.next()
		q := p.parenQuery()
		return &Subquery{p.since(pos), Collected, q}
	case word == "map" && next == "{":
		p.next()
		return p.braces(pos, "map")
	case word == "struct" && next == "(":
		p.next()
		return p.structFields(pos, "")
	case word == "range":
		if next == "<" && p.peek(3) == ">" && p.AngleTypes {
			return p.typedString()
		}
	case word != "map" && next == "<" && p.AngleTypes:
		p.next()
		p.skipAngles()
		typ := p.src[pos:p.lastEnd()]
		if word == "array" {
			return p.array(pos, typ)
		}
		return p.structFields(pos, typ)
	}
	return nil
}

func (p *parser) array(pos int32, typ string) Expr {
	p.expect("[")
	var items []Expr
	if p.word != "]" {
		items = p.exprList()
	}
	if len(items) == 1 && p.accept("for") {
		return p.comprehension(pos, items[0])
	}
	p.expect("]")
	return &Construct{p.since(pos), "array", typ, items}
}

// comprehension reads the rest of [body FOR x IN list IF condition].
func (p *parser) comprehension(pos int32, body Expr) Expr {
	params := p.parameters()
	p.expect("in")
	args := []Expr{p.expr(), &Lambda{body.Range(), params, body}}
	if p.accept("if") {
		condition := p.expr()
		args = append(args, &Lambda{condition.Range(), params, condition})
	}
	p.expect("]")
	return &Construct{p.since(pos), "comprehension", "", args}
}

func (p *parser) parameters() (params []Ident) {
	for ok := true; ok; ok = p.accept(",") {
		params = append(params, p.ident())
	}
	return params
}

func (p *parser) structFields(pos int32, typ string) Expr {
	p.expect("(")
	names := []string{typ}
	var fields []Expr
	for ok := p.word != ")"; ok; ok = p.more() {
		item := p.item()
		if name, ok := item.Expr.(*Name); ok && !item.Alias.IsSet() {
			item.Alias = name.Parts[len(name.Parts)-1]
		}
		fields, names = append(fields, item.Expr), append(names, item.Alias.Text)
	}
	p.expect(")")
	return &Construct{p.since(pos), "struct", strings.Join(names, ","), fields}
}

// braces reads {key: value, ..}, or Snowflake's {*}.
func (p *parser) braces(pos int32, op string) Expr {
	p.expect("{")
	if p.peek(1) != ":" && p.peek(1) != "." && p.acceptAny("fn", "d", "t", "ts") {
		value := p.expr()
		p.expect("}")
		return &Unknown{p.since(pos), "an ODBC escape", []Expr{value}}
	}
	var args []Expr
	for ok := p.word != "}"; ok; ok = p.more() {
		if p.peek(1) == ":" && (p.tok.kind == tokString || op == "struct") {
			key := p.aliasName()
			args = append(args, &Literal{p.since(key.Pos), String, key.Text})
		} else {
			args = append(args, p.expr())
		}
		if _, star := args[len(args)-1].(*Star); !star {
			p.expect(":")
			args = append(args, p.expr())
		}
	}
	p.expect("}")
	return &Construct{p.since(pos), op, "", args}
}
