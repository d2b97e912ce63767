package syntax_test

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/dbtprove/dbtprove/dialects/syntax"
)

// show spells a tree as Kind(fields), leaving out positions and fields that are not set.
func show(node any) string { return showValue(reflect.ValueOf(node)) }

func showValue(v reflect.Value) string {
	switch node := v.Interface().(type) {
	case syntax.Ident:
		if node.Quoted {
			return `"` + node.Text + `"`
		}
		return node.Text
	case *syntax.Name:
		return strings.ReplaceAll(strings.Trim(show(node.Parts), "[]"), " ", ".")
	case *syntax.Literal:
		return [...]string{"", "", "", "'", "?", "bytes "}[node.Kind] + node.Text
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return showValue(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, showValue(v.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			switch {
			case !field.IsExported() || value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0:
			case field.Name == "Span" || field.Name == "At" || field.Name == "Size":
			case value.Kind() == reflect.Bool:
				parts = append(parts, field.Name)
			default:
				parts = append(parts, showValue(value))
			}
		}
		if name := v.Type().Name(); len(parts) != 1 || name != "Query" && name != "Item" && name != "Table" {
			return name + "(" + strings.Join(parts, " ") + ")"
		}
		return parts[0]
	}
	return fmt.Sprint(v.Interface())
}
