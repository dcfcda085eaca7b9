package llm_test

import (
	"net/http"
	"testing"
)

func TestAssistantTextAtTheEndIsAnObservation(t *testing.T) {
	w := newWorld(t)
	a := w.agent("")
	turns, seen := w.log(a.step(says("Done."), user(task), message("assistant", summary)).session())
	want(t, "turns", turns, []string{task})
	want(t, "observed", observedText(seen, summary), true)
}

func TestAReplyThatTheModelIsToContinueIsNoObservation(t *testing.T) {
	w := newWorld(t)
	a := w.agent("chat")
	a.step(says("So far"), user(task))
	_, seen := w.log(a.step(says(", so good.")).session())
	want(t, "observations", len(seen), 0)
}

func TestASearchThatCitesNothingIsStillAnObservation(t *testing.T) {
	w := newWorld(t, func(w *world) { w.options.HostedTools = []string{"web_search"} })
	w.play(says("It moved."))
	_, seen := w.log(w.post(chatPath, `{"web_search_options":{},`+chatRequest(user(task))[1:], nil).session())
	want(t, "unread content", len(seen) == 1 && seen[0].GetIncomplete(), true)
}

func TestAStoredPromptsVariablesAreAnObservation(t *testing.T) {
	w := newWorld(t, func(w *world) { w.options.HostedTools = []string{"prompt"} })
	w.play(`{"id":"resp_1","output":[]}`)
	got := w.post("/v1/responses", `{`+responsesTools+`,"prompt":{"id":"p","variables":{"notes":`+quote(poisoned)+`}},"input":"Hi."}`, nil)
	want(t, "status", got.status, http.StatusOK)
	turns, seen := w.log(got.session())
	want(t, "turns", turns, []string{"Hi."})
	want(t, "observed", observedText(seen, poisoned), true)
}
