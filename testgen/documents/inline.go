package documents

import (
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	extast "github.com/yuin/goldmark/v2/extension/ast"
)

// shortLine is a length under which a line was not wrapped, but ended on purpose.
const shortLine = 40

// inline returns a block's text as package reading takes it: code spans in backticks, and no
// other markup.
func (p *page) inline(block ast.Node) string {
	var text strings.Builder
	lineStart, wrapped := 0, false
	write := func(s string) {
		if wrapped && s != "" {
			if text.Len()-lineStart < shortLine && unicode.IsUpper([]rune(s)[0]) && !strings.HasSuffix(text.String(), ",") {
				text.WriteByte('\n')
			} else {
				text.WriteByte(' ')
			}
			lineStart, wrapped = text.Len(), false
		}
		text.WriteString(s)
	}
	_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Text:
			write(node.Value.Value(p.source))
			wrapped = wrapped || node.SoftLineBreak() || node.HardLineBreak()
		case *ast.CodeSpan:
			write("`" + node.Value.Value(p.source) + "`")
		case *ast.RawHTML:
			switch tag := strings.ToLower(node.Value.Value(p.source)); {
			case strings.HasPrefix(tag, "<br"):
				write("\n")
			case tag == "<code>" || tag == "</code>":
				write("`")
			}
		case *extast.Strikethrough, *ast.Image:
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(strings.ReplaceAll(text.String(), "\u00a0", " "))
}
