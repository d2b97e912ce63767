package evidence

import (
	"slices"
	"strings"
	"unicode"
)

// Words splits a name or a phrase into lower-case words.
func Words(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// Key is equal for names that differ only in case, separators and number:
// "Product Category", "ProductCategories" and "product_categories".
func Key(name string) string {
	key := strings.Join(Words(name), "")
	if stem := strings.TrimRight(key, "es"); len(stem) > 2 {
		key = stem
	}
	if stem, ok := strings.CutSuffix(key, "y"); ok {
		return stem + "i"
	}
	return key
}

// layers are the prefixes by which dbt projects tell staging from marts.
var layers = []string{"stg", "staging", "base", "raw", "src", "int", "dim", "fct", "fact", "mart"}

// splitLayer splits "stg_shop__orders" into "stg_shop__" and "orders".
func splitLayer(name string) (layer, entity string) {
	name = strings.ToLower(name)
	if i := strings.LastIndex(name, "__"); i > 0 {
		return name[:i+2], name[i+2:]
	}
	if first, rest, ok := strings.Cut(name, "_"); ok && slices.Contains(layers, first) {
		return first + "_", rest
	}
	return "", name
}
