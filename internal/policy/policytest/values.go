package policytest

import (
	"slices"
	"sync"
)

// Values returns a few hundred values that lie on and between the constants of generated schemas.
var Values = sync.OnceValue(func() []any {
	values := slices.Concat(constants, list(`-2, -1.5, -0.5, 0.1, 0.25, 0.5, 0.75, 1.1, 1.25, 2.5, 3, 3.5, 4, 4.5, 6,
		"aa", "ba", "bb", "Ab", "a\n", "\n", "a\nb", " b", "aaa", "aba", "abab", "aaaa", "cccc", "c", "a1", "😀", "/", "a@b"`))
	members := list(`null, true, 0, 1, 2.5, "a", "b", "", [], {}`)
	for i, first := range members {
		values = append(values, []any{first}, []any{first, first, first}, []any{first, first, first, first})
		for _, key := range []string{"a", "b", "ab", "c"} {
			values = append(values, map[string]any{key: first})
		}
		for j, second := range members {
			values = append(values, []any{first, second})
			switch third := members[(i+3*j)%len(members)]; (i + j) % 4 {
			case 0:
				values = append(values, []any{first, second, third})
			case 1:
				values = append(values, map[string]any{"a": first, "b": second})
			case 2:
				values = append(values, map[string]any{"a": first, "c": second})
			default:
				values = append(values, map[string]any{"a": first, "b": second, "ab": third})
			}
		}
	}
	return values
})

// Arguments returns values for x and y, either of which may be omitted.
func (g *Generator) Arguments() map[string]any {
	arguments := map[string]any{}
	for _, name := range argumentNames {
		if g.IntN(8) > 0 {
			arguments[name] = pick(g, pick(g, [][]any{constants, Values()}))
		}
	}
	return arguments
}
