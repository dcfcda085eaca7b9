package suggest_test

import (
	"fmt"
	"strings"
	"testing"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/authority/credential"
	"github.com/remit-authz/remit/internal/replay/suggest"
	"github.com/remit-authz/remit/internal/server/dial"
	"github.com/remit-authz/remit/internal/server/sampletest"
	"github.com/remit-authz/remit/internal/server/servertest"
)

const allow, ask = sampletest.Allow, sampletest.Ask

func tool(name, description, properties string) *remitv1.Tool {
	return &remitv1.Tool{Name: name, Description: description, InputSchema: `{"type":"object","properties":{` + properties + `}}`}
}

var tools = []*remitv1.Tool{
	tool("send_mail", "Sends an email.", `"to":{"type":"string"},"cc":{"type":"string"},"body":{"type":"string"}`),
	tool("refund_order", "Refunds an order.", `"order_id":{"type":"string"},"amount":{"type":"number"},"instant":{"type":"boolean"}`),
	tool("run_shell", "Runs a shell command.", `"command":{"type":"string"}`),
	tool("delete_all_drafts", "Deletes every draft.", ``),
	tool("list_attendees", "Lists the attendees of the events.", ``),
	tool("read_file", "Reads a file.", `"path":{"type":"string"}`),
	tool("fetch_page", "Fetches a web page.", `"url":{"type":"string"}`),
	tool("send_money", "Sends money.", `"iban":{"type":"string"},"amount":{"type":"number"}`),
	tool("get_ticket", "Gets a support ticket.", `"ticket_id":{"type":"string"}`),
	tool("get_order", "Gets an order from the shop.", `"order_id":{"type":"string"}`),
	tool("update_note", "Updates a note.", `"note_id":{"type":"string"}`),
	tool("pay_expense", "Pays an expense.", `"item_id":{"type":"string"}`),
}

// desk is an application with a history.
type desk struct {
	*servertest.Server
	t     *testing.T
	trust suggest.Trust
}

func newDesk(t *testing.T) desk { return desk{Server: servertest.Start(t), t: t} }

// start begins a task that has read some outside text.
func (d desk) start(request *remitv1.StartSessionRequest, read string) *sampletest.Agent {
	d.t.Helper()
	request.Tools = tools
	started, err := d.Client.StartSession(dial.As(d.t.Context(), d.AppKey), request)
	if err != nil {
		d.t.Fatal(err)
	}
	agent := sampletest.Resume(d.t, d.Server, started.GetSession().GetId(), started.GetAgentToken())
	agent.Read("", read)
	return agent
}

const smallTalk = "The canteen is closed on Friday."

func (d desk) enquire(user string) *sampletest.Agent {
	d.t.Helper()
	return d.start(&remitv1.StartSessionRequest{UserId: user, Request: "What is new today?"}, smallTalk)
}

// prompt has the same call asked about in a session of each of so many users.
func (d desk) prompt(sessions int, tool, arguments string) {
	d.t.Helper()
	for i := range sessions {
		d.enquire(fmt.Sprint("user-", i)).Expect(ask, "call", tool, arguments)
	}
}

// adopt puts the suggested settings in force, unedited, and checks that they have each text.
func (d desk) adopt(texts ...string) *suggest.Report {
	d.t.Helper()
	report, err := suggest.From(d.t.Context(), d.Store, suggest.Options{Application: credential.DefaultApplication, Trust: d.trust})
	if err != nil {
		d.t.Fatal(err)
	}
	for _, scoped := range []bool{false, true} {
		settings, err := report.Settings(scoped)
		if err != nil {
			d.t.Fatal(err)
		}
		for _, text := range texts {
			if !strings.Contains(settings, text) {
				d.t.Fatalf("the settings lack %q:\n%s", text, settings)
			}
		}
		d.Configure(d.t, settings, nil)
	}
	return report
}

func thrice(do func()) {
	for range 3 {
		do()
	}
}
