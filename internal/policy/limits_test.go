package policy_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/remit-authz/remit/internal/base/undo"
	"github.com/remit-authz/remit/internal/base/verdict"
	"github.com/remit-authz/remit/internal/policy"
)

func TestLimitsOverATask(t *testing.T) {
	p := parse(`
limits:
  - {tool: [pay, tip], sum: amount, max: 0.3}
  - {tool: [pay, tip], after: verify}
  - {tool: "*", calls: 5}
`)
	ledger := policy.NewLedger(&undo.Journal{})
	for i, step := range []struct {
		tool, arguments string
		want            policy.Cause
	}{
		{"pay", `{"amount": 0.1}`, policy.Prerequisite},
		{"verify", `{}`, policy.Allowed},
		{"pay", `{"amount": 0.1}`, policy.Allowed},
		{"pay", `{"amount": -5}`, policy.Unevaluable},
		{"pay", `{"amount": "0.1"}`, policy.Unevaluable},
		{"pay", `{}`, policy.Unevaluable},
		{"tip", `{"amount": 0.2}`, policy.Allowed},
		{"pay", `{"amount": 1e-400}`, policy.LimitReached},
		{"pay", `{"amount": 0}`, policy.Allowed},
		{"read", `{}`, policy.Allowed},
		{"read", `{}`, policy.LimitReached},
	} {
		c := call(step.tool, step.arguments)
		got := p.CheckLimits(c, ledger)
		if got.Cause != step.want || (got.Verdict == verdict.Allow) != (step.want == policy.Allowed) {
			t.Fatalf("step %d: got %+v", i, got)
		} else if got.Verdict == verdict.Allow {
			ledger.Charge(c)
			ledger.Succeeded(c.Tool)
		}
	}
}

func TestALimitAddedLaterCountsWhatCameBefore(t *testing.T) {
	p, ledger := parse(`limits: [{tool: pay, sum: amount, max: 10}]`), policy.NewLedger(&undo.Journal{})
	ledger.Charge(policy.Call{Tool: "pay", Defaults: call("pay", `{"amount": 9}`).Arguments})
	if got := p.CheckLimits(call("pay", `{"amount": 2}`), ledger); got.Cause != policy.LimitReached {
		t.Errorf("after a default amount: got %+v", got)
	}
	ledger.Charge(call("pay", `{"amount": "lots"}`))
	if got := p.CheckLimits(call("pay", `{"amount": 0}`), ledger); got.Cause != policy.Unevaluable {
		t.Errorf("after an amount that is no number: got %+v", got)
	}
}

func TestWholeFractionalAndHugeAmountsAddUpExactly(t *testing.T) {
	p, ledger := parse(`limits: [{tool: pay, sum: amount, max: 8589934600}]`), policy.NewLedger(&undo.Journal{})
	for _, amount := range []string{"4294967295", "0.5", "4294967296", "3", "2e0"} {
		ledger.Charge(call("pay", `{"amount": `+amount+`}`))
	}
	for amount, want := range map[string]policy.Cause{"3.5": policy.Allowed, "3.51": policy.LimitReached} {
		if got := p.CheckLimits(call("pay", `{"amount": `+amount+`}`), ledger); got.Cause != want {
			t.Errorf("%s more: got %+v", amount, got)
		}
	}
}

func TestKeeps(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          bool
	}{
		{`{tool: a, calls: 2}`, `{tool: "*", calls: 2}`, true},
		{`{tool: a, calls: 2}`, `{tool: a, calls: 3}`, false},
		{`{tool: a, calls: 2}`, ``, false},
		{`{tool: [ab, "ac*d"], calls: 2}`, `{tool: "a*", calls: 2}`, true},
		{`{tool: "a*", calls: 2}`, `{tool: [a, "a*b"], calls: 2}`, false},
		{`{tool: [a, b], calls: 2}`, `{tool: a, calls: 2}, {tool: b, calls: 2}`, false},
		{`{tool: a, sum: x, max: 5}`, `{tool: [a, b], sum: x, max: 4.5}`, true},
		{`{tool: a, sum: x, max: 5}`, `{tool: a, sum: y, max: 5}, {tool: a, calls: 5}`, false},
		{`{tool: [a, b], after: [c, d]}`, `{tool: a, after: [c, d]}, {tool: b, after: c}, {tool: b, after: d}`, true},
		{`{tool: a, after: [c, d]}`, `{tool: a, after: c}`, false},
		{`{tool: a, after: c}`, `{tool: "*", after: [a, c]}`, false},
	} {
		if got := parse("limits: [" + c.after + "]").Keeps(parse("limits: [" + c.before + "]").Limits()[0]); got != c.want {
			t.Errorf("%v: got %t", c, got)
		}
	}
}

func TestAKeptLimitRefusesAllThatItDid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	limit := func() string {
		bound := pick("0", "1", "2", "3")
		return "{tool: " + pick("a", "b", "[a, b]", "[b, c]", `"*"`, `"a*"`, `[a, "*b"]`) + ", " + pick("calls: "+bound, "sum: x, max: "+bound, "after: "+pick("a", "c", "[a, c]")) + "}"
	}
	kept := 0
	for range 1500 {
		before, after := parse("limits: ["+limit()+"]"), parse("limits: ["+strings.Join([]string{limit(), limit()}, ", ")+"]")
		if !after.Keeps(before.Limits()[0]) {
			continue
		}
		kept++
		for range 10 {
			ledger := policy.NewLedger(&undo.Journal{})
			for range 6 {
				c := call(pick("a", "b", "c", "d", "ab"), fmt.Sprintf(`{"x": %s}`, pick("0", "1", "1", "2", "0.5", "null")))
				if after.CheckLimits(c, ledger).Verdict > before.CheckLimits(c, ledger).Verdict {
					t.Fatalf("%s does not keep %s", after.JSON(), before.JSON())
				}
				if ledger.Charge(c); random.IntN(2) == 0 {
					ledger.Succeeded(c.Tool)
				}
			}
		}
	}
	if kept < 100 {
		t.Errorf("only %d limits were kept", kept)
	}
}
