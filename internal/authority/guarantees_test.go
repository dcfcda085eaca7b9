package authority_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
)

func eachSeed(t *testing.T, seeds uint64, property func(*testing.T, *rand.Rand)) {
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { property(t, rand.New(rand.NewPCG(seed, 1))) })
	}
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

// domain is every value of "days" that a random rule can tell apart.
const domain = 8

// randomRule comes with its own meaning, so that no test leans on the evaluator that it checks.
type randomRule struct {
	text    string
	verdict remitv1.Verdict
	matches func(days int) bool
}

func newRule(random *rand.Rand) randomRule {
	a, b, rule := random.IntN(domain), random.IntN(domain), randomRule{verdict: pick(random, allow, allow, allow, ask, deny)}
	var when string
	switch random.IntN(5) {
	case 0:
		when, rule.matches = fmt.Sprintf("{type: integer, maximum: %d}", a), func(n int) bool { return n <= a }
	case 1:
		when, rule.matches = fmt.Sprintf("{type: integer, minimum: %d}", a), func(n int) bool { return n >= a }
	case 2:
		when, rule.matches = fmt.Sprintf("{enum: [%d, %d]}", a, b+domain), func(n int) bool { return n == a }
	case 3:
		when, rule.matches = fmt.Sprintf("{not: {const: %d}}", a), func(n int) bool { return n != a }
	default:
		when, rule.matches = fmt.Sprintf("{type: integer, multipleOf: %d}", a%3+1), func(n int) bool { return n%(a%3+1) == 0 }
	}
	effect := map[remitv1.Verdict]string{allow: "allow", ask: "forbid, fallback: ask", deny: "forbid"}[rule.verdict]
	rule.text = fmt.Sprintf("{tool: %s, effect: %s, when: {days: %s}}", pick(random, "get_rate", `"*"`), effect, when)
	return rule
}

type randomPolicy []randomRule

func newPolicy(random *rand.Rand) (p randomPolicy) {
	for range 1 + random.IntN(3) {
		p = append(p, newRule(random))
	}
	return p
}

// mutate often narrows, which a fresh policy seldom does.
func (p randomPolicy) mutate(random *rand.Rand) randomPolicy {
	return pick(random, newPolicy(random), append(randomPolicy{newRule(random)}, p...), p[min(1, len(p)-1):])
}

func (p randomPolicy) String() string {
	var rules []string
	for _, rule := range p {
		rules = append(rules, rule.text)
	}
	return "rules: [" + strings.Join(rules, ", ") + "]\n"
}

// ceiling is the best verdict that the policy's forbids leave a call.
func (p randomPolicy) ceiling(days int) remitv1.Verdict {
	best := allow
	for _, rule := range p {
		if rule.matches(days) {
			best = min(best, rule.verdict)
		}
	}
	return best
}

func (a actor) sweep() []*remitv1.Decision {
	var calls []*remitv1.Call
	for days := range domain {
		calls = append(calls, a.rate(days))
	}
	return a.batch(calls...)
}

func TestMonotonicConfinement(t *testing.T) {
	var narrowings, approvals int
	eachSeed(t, 12, func(t *testing.T, random *rand.Rand) {
		w, current := newWorld(t), newPolicy(random)
		a := w.start(payRent, current.String())
		child := a.delegate("")
		before := a.sweep()
		for range 12 {
			if random.IntN(4) == 0 {
				a = a.on(w.replica())
			}
			next := current.mutate(random)
			update, approved := a.propose(next.String()), false
			if update.GetCode() == "NEEDS_APPROVAL" && random.IntN(3) > 0 {
				approved = random.IntN(2) == 0
				w.resolve(update.GetApprovalId(), approved)
			}
			if update := child.propose(newPolicy(random).String()); update.GetCode() == "NEEDS_APPROVAL" {
				w.resolve(update.GetApprovalId(), true)
			}
			after, childs := a.sweep(), child.sweep()
			for days := range domain {
				if !approved && after[days].GetVerdict() > before[days].GetVerdict() {
					t.Fatalf("%d days rose unapproved, from\n%sto\n%s%v", days, current, next, update)
				}
				if childs[days].GetVerdict() > after[days].GetVerdict() {
					t.Fatalf("%d days: the child has %v and its parent %v", days, childs[days], after[days])
				}
			}
			if before = after; approved {
				current, approvals = next, approvals+1
			} else if update.GetApplied() {
				current, narrowings = next, narrowings+1
			}
		}
	})
	if narrowings < 12 || approvals < 12 {
		t.Errorf("only %d narrowings and %d approvals were tried", narrowings, approvals)
	}
}

func TestLayering(t *testing.T) {
	var passedByAPerson int
	eachSeed(t, 12, func(t *testing.T, random *rand.Rand) {
		w, layer := newWorld(t), newPolicy(random)
		w.configure("expansions: "+pick(random, "manual", "approve"),
			"priority: 100\ndefault: pass\n"+layer.String(),
			"priority: 1\ndefault: pass\nuser: u1\n"+anything)
		a := w.startWith(&remitv1.StartSessionRequest{Request: payRent, Tools: bankTools, UserId: "u1"})
		for range 10 {
			if random.IntN(4) == 0 {
				a = a.delegate("")
			}
			if update := a.propose(pick(random, anything, newPolicy(random).String())); update.GetCode() == "NEEDS_APPROVAL" {
				w.resolve(update.GetApprovalId(), true)
			}
			for days, decision := range a.sweep() {
				if decision.GetVerdict() > layer.ceiling(days) {
					t.Fatalf("%d days got %v under\n%s", days, decision, layer)
				}
				if decision.GetConfigurationVersion() == "" {
					t.Fatalf("no version is recorded: %v", decision)
				}
				if decision.GetVerdict() == ask && random.IntN(2) == 0 {
					w.resolve(decision.GetApprovalId(), true)
					a.expect(w.rate(days), allow)
					passedByAPerson++
				}
			}
		}
	})
	if passedByAPerson < 12 {
		t.Errorf("only %d approvals were tried", passedByAPerson)
	}
}

func TestALayerHoldsForItsScopeFromTheNextCall(t *testing.T) {
	w := newWorld(t)
	startAs := func(user string) actor {
		return w.startWith(&remitv1.StartSessionRequest{Request: payRent, Tools: bankTools, UserId: user})
	}
	first, second := startAs("u1"), startAs("u2")
	forbid := func(scope string, days int) string {
		return fmt.Sprintf("priority: %d\ndefault: pass\n%s\nrules: [{tool: get_rate, effect: forbid, message: Not %d., when: {days: {const: %d}}}]", days, scope, days, days)
	}
	w.configure("", forbid("", 0), forbid("application: shop", 1), forbid("user: u1", 2), forbid("application: rival", 3))
	for days, want := range [][2]remitv1.Verdict{{deny, deny}, {deny, deny}, {deny, allow}, {allow, allow}} {
		first.expect(w.rate(days), want[0])
		second.expect(w.rate(days), want[1])
	}
	if message := first.expect(w.rate(2), deny).GetMessage(); !strings.Contains(message, "Not 2.") {
		t.Errorf("the rule's message is missing from %q", message)
	}
}
