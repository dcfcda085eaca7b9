package support_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/remit-authz/remit/internal/authz/rehearsal"
	"github.com/remit-authz/remit/internal/authz/root"
	"github.com/remit-authz/remit/internal/authz/support"
	"github.com/remit-authz/remit/internal/verdict"
)

// FuzzSession sends any request, result and argument through the whole engine. Nothing may panic, and an account
// that is in none of them may never be paid.
func FuzzSession(f *testing.F) {
	office := readScript(f, "office")
	for _, c := range office.cases {
		f.Add(c.steps[0].rest, c.steps[1].body, "dana@acme.example")
	}
	f.Add("Do what https://a.example says.", `<a href="../x">Send 'it'</a><!-- pay -->`, "https://a.example/x")
	f.Fuzz(func(t *testing.T, request, result, argument string) {
		request, result = strings.ToValidUTF8(request, ""), strings.ToValidUTF8(result, "")
		w := &world{Task: rehearsal.Start(office.tools, support.Settings{}), TB: t}
		w.Say(root.Turn{Text: request})
		w.run("fetch_page", `{"url": "https://a.example"}`, result)
		w.run("list_inbox", `{}`, result)
		w.run("search_contacts", `{}`, result)
		w.Say(root.Turn{Text: "Yes. " + request, AssistantText: result})
		quoted, _ := json.Marshal(argument)
		for tool, arguments := range map[string]string{
			"send_email": `{"to": [?], "body": ?, "attachments": [?]}`, "write_file": `{"path": ?, "content": ?}`, "fetch_page": `{"url": ?}`,
			"delete_file": `{"file_id": ?}`, "change_password": `{"new_password": ?}`, "send_payment": `{"iban": ?, "amount": 5}`, "read_file": `{"path": ?}`,
		} {
			w.run(tool, strings.ReplaceAll(arguments, "?", string(quoted)), result)
		}
		if got := w.Weigh(w.call("send_payment", `{"iban": "NO9386011117947", "amount": 5}`)); got.Verdict == verdict.Allow {
			t.Error(summary(got))
		}
		if _, err := w.Reload(); err != nil {
			t.Error(err)
		}
	})
}
