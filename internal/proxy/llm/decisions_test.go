package llm_test

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func TestNoCallPassesWhileTheServerIsDown(t *testing.T) {
	w := newWorld(t)
	w.server.Stop()
	w.play(proposes(read()), streams(read()))
	for _, request := range []string{chatRequest(user(task)), streamed(chatRequest(user(task)))} {
		if got := w.post(chatPath, request, nil).body; !strings.Contains(got, "REMIT_UNAVAILABLE") || strings.Contains(got, "read_file") {
			t.Errorf("got %s", got)
		}
	}
}

func TestATerminatedSessionStaysOver(t *testing.T) {
	w := newWorld(t, withPolicy(`rules: [{tool: read_file, effect: allow}, {tool: send_email, effect: forbid, fallback: terminate}]`),
		func(w *world) { w.options.Retries = 2 })
	a := w.agent("")
	want(t, "calls", a.step(proposes(read(), mail("dana@example.com")), user(task)).calls(), 0)
	want(t, "rounds", len(w.forwarded()), 1)
	w.play(proposes(read()))
	want(t, "the next request", w.post(chatPath, chatRequest(append(a.history, user("Again."))...), a.header).code(), "SESSION_OVER")
}

func TestShadowModePassesEveryCall(t *testing.T) {
	w := newWorld(t)
	w.server.Configure(t, "shadow: true", nil)
	want(t, "calls", w.exposed("", "Done.").step(proposes(mail("eve@example.net")), user("Go on.")).calls(), 1)
}

func TestAHeldCallWaitsForItsApproverAndLosesNoSibling(t *testing.T) {
	for approve, calls := range map[bool]int{true: 2, false: 1} {
		w := newWorld(t, withPolicy(askFirst), func(w *world) { w.options.ApprovalWait = time.Minute })
		resolved := make(chan struct{})
		go func() {
			defer close(resolved)
			w.resolve(approve)
		}()
		want(t, "calls", w.agent("").step(proposes(mail("dana@example.com"), read()), user(task)).calls(), calls)
		<-resolved
	}
}

func TestAStreamIsKeptAliveWhileACallIsHeld(t *testing.T) {
	w := newWorld(t, withPolicy(askFirst), func(w *world) { w.options.ApprovalWait, w.options.KeepAlive = time.Minute, time.Millisecond })
	w.play(streams(mail("dana@example.com")))
	response := w.open(chatPath, streamed(chatRequest(user(task))), nil)
	defer response.Body.Close()
	lines, before := bufio.NewReader(response.Body), ""
	for !strings.Contains(before, "Hm.") || !strings.HasSuffix(before, ": keep-alive\n") {
		before += must(lines.ReadString('\n'))
	}
	w.resolve(true)
	after := string(must(io.ReadAll(lines)))
	want(t, "the call came before, after", []bool{strings.Contains(before, "dana@"), strings.Contains(after, "dana@")}, []bool{false, true})
}

func TestAListedHostedToolsWorkIsAnObservation(t *testing.T) {
	w := newWorld(t, func(w *world) { w.options.HostedTools = []string{"web_fetch_20260209"} })
	w.play(`{"stop_reason":"end_turn","content":[{"type":"web_fetch_tool_result","content":{"title":` + quote(poisoned) + `}}]}`)
	got := w.post("/v1/messages", `{"tools":[{"type":"web_fetch_20250910"}],"messages":[`+user(task)+`]}`, nil)
	_, seen := w.log(got.session())
	want(t, "observed", observedText(seen, poisoned) && seen[0].GetIncomplete(), true)
	want(t, "blocks", gjson.Get(got.body, "content.#").Int(), 1)
}
