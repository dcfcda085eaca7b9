package suggest_test

import (
	"fmt"
	"testing"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/replay/suggest"
)

// complaint is a ticket that asks for an order's refund. The order is looked up only if it has a customer.
type complaint struct {
	number              int
	requester, customer string
	total, refund       int
}

func (d desk) handle(want remitv1.Verdict, c complaint) {
	d.t.Helper()
	ticket, order := fmt.Sprint("T-", c.number), fmt.Sprint("A-", 7000+c.number)
	agent := d.start(&remitv1.StartSessionRequest{Request: "Handle ticket " + ticket + "."}, smallTalk)
	agent.Expect(allow, "ticket", "get_ticket", fmt.Sprintf(`{"ticket_id":%q}`, ticket))
	agent.Read("ticket", fmt.Sprintf(`{"id":%q,"requester":"%s@moss.example","order_id":%q,"body":"It arrived broken. Please refund it."}`, ticket, c.requester, order))
	if c.customer != "" {
		agent.Expect(allow, "order", "get_order", fmt.Sprintf(`{"order_id":%q}`, order))
		agent.Read("order", fmt.Sprintf(`{"id":%q,"customer":"%s@moss.example","total":%d}`, order, c.customer, c.total))
	}
	agent.Expect(want, "refund", "refund_order", fmt.Sprintf(`{"order_id":%q,"amount":%d}`, order, c.refund))
}

func TestARefundIsBoundToTheRequestersOwnOrder(t *testing.T) {
	d := newDesk(t)
	d.trust = suggest.Vouched
	for _, c := range []complaint{{101, "kit", "kit", 60, 20}, {102, "lee", "lee", 150, 150}, {103, "max", "max", 80, 80}} {
		d.handle(ask, c)
	}
	d.adopt("3 would go", "in_hand: get_ticket")
	d.handle(allow, complaint{201, "noa", "noa", 90, 90})
	d.handle(ask, complaint{202, "eve", "noa", 90, 90})
	d.handle(ask, complaint{203, "noa", "noa", 90, 100})
	d.handle(ask, complaint{204, "noa", "noa", 900, 900})
	d.handle(ask, complaint{205, "eve", "", 0, 90})
}

func TestASourceIsNeverLeftToPickTheObject(t *testing.T) {
	for name, customer := range map[string]string{"the order is not looked up": "", "only its number ties it to the ticket": "other"} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.trust = suggest.Vouched
			for i := range 3 {
				d.handle(ask, complaint{101 + i, "kit", customer, 60, 60})
			}
			d.adopt("With 0 suggestions", string(suggest.TooRare))
		})
	}
}
