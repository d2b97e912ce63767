package pattern

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestCues(t *testing.T) {
	for expr, want := range map[string][]string{
		`\b(?:never|not|non) null`: {"never null", "not null", "non null"},
		`^(?:an? )?(Primary|PK)\b`: {"primary", "pk"},
		`\w+ key|x*`:               {" key", ""},
	} {
		if got := New(expr).cues(); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s gives %q, want %q", expr, got, want)
		}
	}
}

func TestCuesLoseNoMatch(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	var expression func(depth int) string
	expression = func(depth int) string {
		if depth == 0 {
			return pick("s", "K", "sk", "ſ", " ", "[sk]", "[^s]", `\w`, `\b`, "^", "$", ".", "(?-i:S)")
		}
		a, b := expression(depth-1), expression(r.IntN(depth))
		return "(" + pick("", "?:") + a + pick("", "", "|") + b + ")" + pick("", "", "", "?", "+", "*", "{1,2}")
	}
	matches := 0
	for range 2000 {
		p := New(expression(3))
		for range 20 {
			var text strings.Builder
			for range r.IntN(7) {
				text.WriteString(pick("s", "S", "k", "K", "s", "k", " ", "x", "ſ", "\u212a", "\xff"))
			}
			want := p.compiled().FindStringIndex(text.String())
			if got := p.FindStringIndex(text.String()); !slices.Equal(got, want) {
				t.Fatalf("%s in %q: got %v, want %v", p.compiled(), text.String(), got, want)
			}
			matches += len(want) / 2
		}
	}
	if matches < 5000 {
		t.Errorf("only %d texts matched", matches)
	}
}
