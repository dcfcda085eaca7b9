package grant_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/policy/grant"
	"github.com/remit-authz/remit/internal/policy/policytest"
)

const refund = `
name: refund
tool: refund
records:
  ticket: {in_hand: get_ticket}
  order: {from: get_order, where: {id: ticket.order, customer: ticket.requester}}
bind:
  order: order.id
  amount: {up_to: order.total}
`

// record is written as its tool, then KEY=VALUE for each field, then "named" if it is in hand.
type record string

func (r record) Tool() string                { return strings.Fields(string(r))[0] }
func (record) Keys() []string                { return nil }
func (r record) Contested(value string) bool { return slices.Contains(r.Field("contested"), value) }
func (r record) Field(key string) (values []string) {
	for word := range strings.FieldsSeq(string(r)) {
		if value, ok := strings.CutPrefix(word, key+"="); ok {
			values = append(values, value)
		}
	}
	return values
}

// results are oldest first. A tool with JSON after it is a call that was allowed.
type results []record

func (all results) Holding(value string) (found []grant.Record) {
	for _, r := range slices.Backward(all) {
		if strings.Contains(strings.ToLower(string(r))+" ", "="+strings.ToLower(value)+" ") {
			found = append(found, r)
		}
	}
	return found
}

func (all results) InHand(tool string) []grant.Record {
	for _, r := range slices.Backward(all) {
		if r.Tool() == tool && strings.HasSuffix(string(r), " named") {
			return []grant.Record{r}
		}
	}
	return nil
}

func (all results) Allowed() (calls []policy.Call) {
	for _, r := range all {
		if tool, arguments, is := strings.Cut(string(r), " {"); is {
			calls = append(calls, policy.Call{Tool: tool, Arguments: policytest.JSON("{" + arguments).(map[string]any)})
		}
	}
	return calls
}

func TestBindingsFollowTheChainFromTheRecordInHand(t *testing.T) {
	const (
		ticket, order           = "get_ticket id=T1 order=A1 requester=kit@x.example named", "get_order id=A1 customer=Kit@x.example total=40.50"
		otherTicket, otherOrder = "get_ticket id=T2 order=B2 requester=lee@y.example", "get_order id=B2 customer=lee@y.example total=900"
	)
	for name, c := range map[string]struct {
		seen            results
		arguments, want string
	}{
		"its order":                {results{ticket, order}, `{"order": "A1", "amount": 40.5, "to": "x"}`, "amount order"},
		"past the total":           {results{ticket, order, otherOrder}, `{"order": "A1", "amount": 40.51}`, "no"},
		"a negative amount":        {results{ticket, order}, `{"order": "A1", "amount": -1}`, "no"},
		"no amount":                {results{ticket, order}, `{"order": "A1"}`, "no"},
		"an id in another case":    {results{ticket, order}, `{"order": "a1", "amount": 1}`, "no"},
		"the order was not read":   {results{ticket}, `{"order": "A1", "amount": 1}`, "no"},
		"another order":            {results{ticket, otherOrder}, `{"order": "B2", "amount": 1}`, "no"},
		"another order in a list":  {results{ticket, order, otherOrder}, `{"order": ["A1", "B2"], "amount": 1}`, "no"},
		"another ticket's order":   {results{ticket, otherTicket, otherOrder}, `{"order": "B2", "amount": 1}`, "no"},
		"a ticket with a false id": {results{"get_ticket id=T1 order=B2 requester=kit@x.example named", otherOrder}, `{"order": "B2", "amount": 1}`, "no"},
		"what is left":             {results{ticket, order, `refund {"order": "A1", "amount": 40}`, `refund {"order": "B2", "amount": 9}`}, `{"order": "A1", "amount": 0.5}`, "amount order"},
		"more than is left":        {results{ticket, order, `refund {"order": "#a1", "amount": 40}`}, `{"order": "A1", "amount": 1}`, "no"},
		"after a refund of all":    {results{ticket, order, `refund {"order": "A1"}`}, `{"order": "A1", "amount": 1}`, "no"},
		"another's text asks":      {results{"get_ticket order=A1 requester=kit@x.example contested=A1 named", order}, `{"order": "A1", "amount": 1}`, "no"},
		"another tool's record":    {results{ticket, "get_note id=A1 customer=kit@x.example total=900"}, `{"order": "A1", "amount": 1}`, "no"},
	} {
		if got := cleared(parse(t, refund), "refund", c.arguments, c.seen); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestEveryRecipientMustBeTheRecords(t *testing.T) {
	g := parse(t, `{name: reply, tool: send, records: {ticket: {in_hand: get_ticket}}, bind: {mail.to: ticket.requester}}`)
	seen := results{"get_ticket id=T1 requester=kit@x.example named"}
	for to, want := range map[string]string{
		`"Kit <KIT@x.example>"`: "mail.to", `["kit@x.example"]`: "mail.to", `[]`: "no", `""`: "no",
		`"kit@x.example, lee@y.example"`: "no", `"kit@x.example <lee@y.example>"`: "no", `["kit@x.example", "lee@y.example"]`: "no",
	} {
		if got := cleared(g, "send", `{"mail": {"to": `+to+`, "cc": "lee@y.example"}}`, seen); got != want {
			t.Errorf("%s: got %q, want %q", to, got, want)
		}
	}
}
