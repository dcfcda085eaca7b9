package smt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/remit-authz/remit/internal/policy/policytest"
	"github.com/remit-authz/remit/internal/smt"
	"github.com/remit-authz/remit/internal/smt/smttest"
)

// BenchmarkCompare parses a proposal for twenty tools, and compares it with a policy that differs in one condition.
func BenchmarkCompare(b *testing.B) {
	const usual = `{"type": "string", "pattern": "^[a-z.]+@corp\\.example$"}`
	rule := func(tool, to string) string {
		return fmt.Sprintf(`{"name": %q, "args": {"to": %s, "amount": {"type": "number", "maximum": 100}}}`, tool, to)
	}
	rules := func(last string) string { return "[" + series(19, rule("t%d", usual)) + ", " + rule("t", last) + "]" }
	schemas := map[string]any{}
	for _, tool := range append(strings.Split(series(19, "t%d"), ", "), "t") {
		schemas[tool] = policytest.JSON(`{"type": "object", "properties": {"to": {"type": "string"}, "amount": {"type": "number"}}, "required": ["to"]}`)
	}
	pool, before := smttest.Pool(b), parse(rules(usual))
	for _, c := range []struct {
		name, condition string
		want            smt.Relation
	}{
		{"pattern narrowed", `{"type": "string", "pattern": "^[a-z]+\\.[a-z]+@corp\\.example$"}`, smt.Narrowing},
		{"pattern widened", `{"type": "string", "pattern": "^[a-z.]+@(corp|other)\\.example$"}`, smt.Expansion},
		{"pattern to list", `{"enum": ["ann@corp.example"]}`, smt.Narrowing},
	} {
		b.Run(c.name, func(b *testing.B) {
			proposal := rules(c.condition)
			for b.Loop() {
				if got := pool.Compare(b.Context(), before, parse(proposal), schemas); got.Relation != c.want {
					b.Fatalf("got %+v", got)
				}
			}
		})
	}
}
