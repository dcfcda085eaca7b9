package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/credential"
	"github.com/remit-authz/remit/internal/server/sampletest"
)

func TestTheFirstAnswerStands(t *testing.T) {
	s := newSite(t)
	agent, approval := sampletest.Invoice(t, s.Server)
	link, v := "/console/approvals/"+approval, s.signedIn(s.ApproverKey)
	token := v.get(link).formToken()
	answer := func(choice, note string) page {
		return v.post(link, url.Values{"token": {token}, "answer": {choice}, "note": {note}})
	}
	answer("maybe", "").is(http.StatusBadRequest)
	answer("approve", strings.Repeat("n", 5000)).is(http.StatusRequestEntityTooLarge).has("note size")
	answer("approve", strings.Repeat("n", 50_000)).is(http.StatusRequestEntityTooLarge).has("form size")
	answer("reject", "Wrong account \xff").is(http.StatusOK).has("Rejected", "Wrong account")
	answer("approve", "").is(http.StatusConflict).has("was not recorded", "already rejected")
	agent.Expect(sampletest.Deny, "call_2", "make_payment", sampletest.Payment)
	v.get("/console/approvals").has("Nothing is waiting")
	v.get("/console/approvals?show=all").has(approval)
}

func TestEachKeyKeepsToItsRoleAndApplication(t *testing.T) {
	s := newSite(t)
	agent, approval := sampletest.Invoice(t, s.Server)
	link, session := "/console/approvals/"+approval, "/console/sessions/"+agent.SessionID

	approver := s.signedIn(s.ApproverKey)
	approver.get("/console/sessions").is(http.StatusForbidden)
	approver.get(session).is(http.StatusForbidden)
	approver.post(session+"/stop", url.Values{"token": {approver.get(link).formToken()}}).is(http.StatusForbidden)

	for _, kind := range []credential.Kind{credential.Approver, credential.Admin} {
		key, _ := s.newKey(kind, "another", "")
		outsider := s.signedIn(key)
		outsider.get(link).is(http.StatusNotFound)
		for _, path := range []string{"/console/approvals", "/console/approvals?application=default", "/console/sessions", session} {
			outsider.get(path).lacks("invoice")
		}
	}

	admin := s.signedIn(s.AdminKey)
	admin.get(link).has("Waiting for someone with an approver key").lacks("<textarea")
	form := url.Values{"token": {admin.get(session).formToken()}, "answer": {"approve"}}
	admin.post(link, form).is(http.StatusForbidden)
	admin.post(session+"/stop", form).is(http.StatusOK).has(">stopped<").lacks("Stop this session")
	approver.get(link).has("Cancelled").lacks("<textarea")
}

func TestTheQueueIsPaged(t *testing.T) {
	s := newSite(t)
	_, oldest := sampletest.Invoice(t, s.Server)
	for range 25 {
		sampletest.Invoice(t, s.Server)
	}
	v := s.signedIn(s.ApproverKey)
	first := v.get("/console/approvals").has("<title>(25&#43;) Approvals").lacks(oldest)
	v.get(first.find(`id="older" href='([^']*)'`)).has(oldest).lacks(`id="older"`)
	v.get("/console/approvals?page=nonsense").is(http.StatusBadRequest)
}

func TestSessionsAreFilteredAndPaged(t *testing.T) {
	s := newSite(t)
	refused, _ := sampletest.Invoice(t, s.Server)
	var ended *sampletest.Agent
	for range 51 {
		ended = sampletest.Start(t, s.Server, &remitv1.StartSessionRequest{UserId: "a&b"})
	}
	ended.End()
	v := s.signedIn(s.AdminKey)
	day := func(later int) string { return time.Now().UTC().AddDate(0, 0, later).Format(time.DateOnly) }
	count := func(p page) int { return strings.Count(p.is(http.StatusOK).body, `href="/console/sessions/ses_`) }
	for query, want := range map[string]int{
		"": 50, "refused=on": 1, "state=over": 1, "state=live&user=user-17": 1, "application=another": 0,
		"refused=on&from=" + day(-1) + "&until=" + day(0): 1, "from=" + day(1): 0, "until=" + day(-2): 0,
	} {
		if got := count(v.get("/console/sessions?" + query)); got != want {
			t.Errorf("%q lists %d sessions, want %d", query, got, want)
		}
	}
	older := v.get(v.get("/console/sessions?user=a%26b").find(`id="older" href='([^']*)'`)).lacks(refused.SessionID)
	if got := count(older); got != 1 {
		t.Errorf("the second page lists %d sessions", got)
	}
	v.get("/console/sessions?from=1/2/2030").is(http.StatusBadRequest).has("YYYY-MM-DD")
	v.get("/console/sessions?user=%00%ff").is(http.StatusBadRequest)
	v.get("/console/sessions/ses_none").is(http.StatusNotFound)
}

func TestARefusalLinksToItsObservationOnAnEarlierPage(t *testing.T) {
	s := newSite(t)
	agent, _ := sampletest.Injection(t, s.Server)
	for i := range 500 {
		agent.Read("", fmt.Sprint("Filler ", i))
	}
	agent.Expect(sampletest.Deny, "again", "send_mail", sampletest.Exfiltration)
	v := s.signedIn(s.AdminKey)
	first := v.get("/console/sessions/"+agent.SessionID).has(`<a href="#observation_1">From #`, "wire lane-0 from", "wire lane-0 last")
	later := v.get(first.find(`id="later" href='([^']*)'`))
	found := v.get(later.find(`href="([^"]*)">From an earlier page`)).has(`id="observation_1"`)
	if found.at.Fragment != "observation_1" {
		t.Errorf("the link led to %s", found.at)
	}
}
