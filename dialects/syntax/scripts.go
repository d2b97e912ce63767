package syntax

// atScript reports whether what follows the items of Spark's SELECT TRANSFORM (..) starts here.
func (p *parser) atScript() bool {
	return p.Scripts && (p.word == "row" && p.peek(1) == "format" ||
		(p.word == "using" || p.word == "recordwriter") && p.ahead(1).kind == tokString)
}

// script reads those clauses, and leaves the script's input as the items. It returns the script's
// output, still without that input.
func (p *parser) script(s *Select) *Aliased {
	call, ok := s.Items[0].Expr.(*Call)
	if !ok || call.Name != "transform" || len(s.Items) > 1 {
		p.expected("FROM")
	}
	s.Items = make([]Item, len(call.Args))
	for i, arg := range call.Args {
		s.Items[i].Expr = arg
	}
	output := &Aliased{Span: call.Span}
	p.rowFormat("recordwriter")
	p.expect("using")
	p.stringLiteral()
	if p.accept("as") {
		enclosed := p.accept("(")
		for ok := true; ok; ok = p.accept(",") {
			output.Columns = append(output.Columns, p.ident())
			if p.atAlias() && !p.atScript() && p.word != "recordreader" {
				p.typeName()
			}
		}
		if enclosed {
			p.expect(")")
		}
	}
	p.rowFormat("recordreader")
	return output
}

// rowFormat passes over how rows are written to a script or read from it.
func (p *parser) rowFormat(handler string) {
	for p.acceptAll("row", "format") || p.acceptAny(handler, "serde", "delimited", "fields", "escaped", "lines", "terminated", "by") ||
		p.acceptAll("collection", "items") || p.acceptAll("map", "keys") || p.acceptAll("null", "defined", "as") {
		if p.tok.kind == tokString {
			p.stringLiteral()
		}
		if p.acceptAll("with", "serdeproperties") {
			p.skipParens()
		}
	}
}
