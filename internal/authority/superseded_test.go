package authority_test

import (
	"fmt"
	"strings"
	"testing"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
)

func TestAnAutomaticApprovalWidensOnlyItsOwnTools(t *testing.T) {
	const inbox, payees, rates = `{tool: read_inbox, effect: allow}`, `{tool: list_payees, effect: allow}`, `{tool: get_rate, effect: allow}`
	rules := func(each ...string) string { return "rules: [" + strings.Join(each, ", ") + "]" }
	w := newWorld(t)
	w.configure("{expansions: deny, expansions_by_tool: {list_payees: approve}}")
	for name, steps := range map[string][]string{
		"a later tool, named in a narrowing": {rules(inbox, rates), rules(inbox, rates, payees)},
		"a later tool, named in passing":     {rules(inbox, rates, payees)},
	} {
		t.Run(name, func(t *testing.T) {
			a := w.startWith(&remitv1.StartSessionRequest{Request: payRent, Tools: bankTools[:2], Policy: rules(inbox)})
			for _, step := range steps {
				wantEqual(t, "applied", a.propose(step).GetApplied(), true)
			}
			a.setTools(bankTools...)
			decisions := a.on(w.replica()).batch(w.rate(1), w.newCall("list_payees", ""))
			wantDecision(t, decisions[0], deny, "NO_RULE_ALLOWS")
			wantDecision(t, decisions[1], allow)
		})
	}
	t.Run("a terminating rule", func(t *testing.T) {
		a := w.start(payRent, rules(inbox, `{tool: close_account, effect: forbid, fallback: terminate}`))
		wantUpdate(t, a.propose(rules(inbox, payees)), "AUTO_APPROVED", true)
		decisions := a.batch(w.newCall("list_payees", ""), w.newCall("close_account", ""))
		wantDecision(t, decisions[0], allow)
		wantEqual(t, "terminated", decisions[1].GetTerminated(), true)
	})
	t.Run("a later tool that it does widen", func(t *testing.T) {
		a := w.startWith(&remitv1.StartSessionRequest{Request: payRent, Tools: bankTools[:1], Policy: rules(inbox)})
		wantUpdate(t, a.propose(rules(inbox, `{tool: close_account, effect: forbid}`)), "NARROWS", true)
		a.setTools(bankTools...)
		wantUpdate(t, a.propose(rules(inbox, payees)), "AUTO_APPROVED", true)
		wantDecision(t, a.batch(w.newCall("list_payees", ""))[0], allow)
	})
}

func TestAValueIsNotSmuggledInBeforeItsToolExists(t *testing.T) {
	w := newWorld(t)
	w.configure("expansions: approve")
	a := w.startWith(&remitv1.StartSessionRequest{Request: payRent, Tools: bankTools[:1], Policy: payingLandlord})
	wantUpdate(t, a.propose(paying(`{const: `+thief+`}`)), "NARROWS", true)
	a.setTools(bankTools...)
	a.run(w.newCall("read_inbox", ""), strings.Replace(poisonedMail, " of 70", "", 1))
	wantUpdate(t, a.propose(paying(`{enum: [`+thief+`, `+landlord+`]}`)), "NEEDS_APPROVAL", false)
}

func TestEarlierPoliciesDoNotMultiplyReasons(t *testing.T) {
	a := newWorld(t).start(payRent, ratesUpTo(5))
	for days := range 20 {
		a.propose(fmt.Sprintf(`rules: [{tool: get_rate, effect: forbid, fallback: terminate, when: {days: {const: %d}}}]`, days))
	}
	wantEqual(t, "reasons", len(a.expect(a.newCall("read_inbox", ""), deny).GetReasons()), 1)
	a.setTools(rateTool(900))
	wantEqual(t, "reasons for a changed tool", len(a.expect(a.rate(900), deny).GetReasons()), 2)
}
