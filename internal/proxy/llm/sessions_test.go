package llm_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/remit-authz/remit/internal/proxy/llm/conversation"
)

func TestConversationsThatBeginAlikeShareNoEvidence(t *testing.T) {
	w := newWorld(t)
	a, b := w.agent(""), w.agent("")
	// The provider gives both the same call id, too.
	first, second := a.step(proposes(read()), user(task)).session(), b.step(proposes(read()), user(task)).session()
	want(t, "a's session", a.step(says("Done."), a.result("for a")).session(), first)
	want(t, "b's session", b.step(says("Done."), b.result("for b")).session(), second)
	for session, text := range map[string]string{first: "for a", second: "for b"} {
		if _, seen := w.log(session); len(seen) != 1 || seen[0].GetText() != text || seen[0].GetCallId() == "" {
			t.Errorf("the session that read %q has %v", text, seen)
		}
	}
}

func TestAnApprovalIsForOneCallOfOneConversation(t *testing.T) {
	w := newWorld(t, withPolicy(askFirst))
	a, twin := w.agent(""), w.agent("")
	want(t, "calls before approval", a.step(proposes(mail("dana@example.com")), user(task)).calls(), 0)
	w.resolve(true)
	a.step(says("Say when."), user("Wait."))
	want(t, "the twin's calls", twin.step(proposes(mail("dana@example.com")), user(task)).calls(), 0)
	want(t, "the twin's calls, later", twin.step(proposes(mail("dana@example.com")), user("Wait.")).calls(), 0)
	want(t, "calls with other arguments", a.step(proposes(mail("sam@example.com")), user("Now.")).calls(), 0)
}

func TestAnApprovalOutlivesTheRequestAndIsUsedOnce(t *testing.T) {
	w := newWorld(t, withPolicy(askFirst))
	a := w.agent("")
	a.step(proposes(mail("dana@example.com")), user(task))
	w.resolve(true)
	want(t, "calls once approved", a.step(proposes(mail("dana@example.com")), user("Try again.")).calls(), 1)
	want(t, "calls the second time", a.step(proposes(mail("dana@example.com")), a.result("sent")).calls(), 0)
}

func TestCallersAreKeptApart(t *testing.T) {
	for header, rotating := range map[string]bool{"Authorization": false, "X-Api-Key": false, "Remit-User": true, "Remit-Session": true} {
		w := newWorld(t, func(w *world) { w.options.RotatingKeys = rotating })
		a := w.exposed("chat", "Done.")
		own := a.last.session()
		if rotating {
			a.header.Set("Authorization", "Bearer two")
			want(t, "the session under another key", a.step(says("Yes."), user("Sure?")).session(), own)
		}
		if a.header.Set(header, "other"); a.step(says("Hello."), user("Hi.")).session() == own {
			t.Errorf("another %s shares the session", header)
		}
	}
}

func TestAPathNamesASessionLikeTheHeader(t *testing.T) {
	w := newWorld(t)
	a := w.exposed("a/b", "Done.")
	w.handle(func(out http.ResponseWriter, r *http.Request) {
		want(t, "the provider's path", r.URL.String(), chatPath+"?beta=true")
		want(t, "the proxy's header upstream", r.Header.Get("Remit-Session"), "")
		_, _ = out.Write([]byte(says("Hello.")))
	})
	want(t, "session", w.post("/sessions/a%2Fb"+chatPath+"?beta=true", chatRequest(user("Hi.")), a.header).session(), a.last.session())
	want(t, "with two names", w.post("/sessions/c"+chatPath, chatRequest(user("Hi.")), a.header).status, http.StatusBadRequest)
}

func TestAConversationOutlivesARestart(t *testing.T) {
	w := newWorld(t)
	a := w.agent("")
	session := a.step(proposes(read()), user(task)).session()
	if _, err := conversation.OpenStore(t.Context(), w.state); err == nil || !strings.Contains(err.Error(), "of its own") {
		t.Errorf("a second proxy opened the state file: %v", err)
	}
	w.stop()
	w.start()
	want(t, "injected calls", a.step(proposes(mail("eve@example.net")), a.result(poisoned)).calls(), 0)
	want(t, "the user's calls", a.step(proposes(mail("dana@example.com")), user("Go on.")).calls(), 1)
	want(t, "session", a.last.session(), session)
}

func TestOnlyIdleConversationsAreForgotten(t *testing.T) {
	w := newWorld(t)
	a := w.exposed("", "Done.")
	session := a.last.session()
	want(t, "error", w.keeping.Store.Forget(t.Context(), time.Now().Add(-time.Hour)), nil)
	want(t, "session", a.step(says("Yes."), user("Sure?")).session(), session)
	want(t, "error", w.keeping.Store.Forget(t.Context(), time.Now().Add(time.Hour)), nil)
	turns, _ := w.log(a.step(says("Bye."), user("Thanks.")).session())
	want(t, "the new session's turns", turns, []string{"Thanks."})
}

func TestChatWithNoToolsStartsNoSessionAndLosesNoTurn(t *testing.T) {
	w := newWorld(t)
	for range 2 {
		w.play(says("Shall I start?"))
		want(t, "session", w.post(chatPath, `{"messages":[`+user(task)+`]}`, w.agent("").header).session(), "")
	}
	turns, seen := w.log(w.agent("").step(says("Starting."), user(task), message("assistant", "Shall I start?"), user("Yes.")).session())
	want(t, "turns", turns, []string{task, "Yes."})
	want(t, "observations", len(seen), 0)
}

func TestConcurrentRequestsShareOneSessionAndItsLimit(t *testing.T) {
	w := newWorld(t, withPolicy(limitedToTwo))
	answers := make([]answer, 8)
	var requests sync.WaitGroup
	for i := range answers {
		w.play(proposes(read(), read()))
		requests.Go(func() { answers[i] = w.post(chatPath, chatRequest(user(task)), w.agent("chat").header) })
	}
	requests.Wait()
	calls := 0
	for _, a := range answers {
		calls += a.calls()
	}
	want(t, "calls", calls, 2)
	want(t, "sessions", len(slices.CompactFunc(answers, func(a, b answer) bool { return a.session() == b.session() })), 1)
}
