package mcp

import (
	"io"
	"testing"
	"time"
)

func patient(o *Options) { o.ApprovalWait = time.Minute }

func (c client) later(tool, arguments string) <-chan string {
	result := make(chan string, 1)
	go func() { result <- c.call(tool, arguments) }()
	return result
}

func TestACallWaitsForItsApproverAndHoldsUpNoOther(t *testing.T) {
	eachRevision(t, func(t *testing.T, revision string) {
		r := startWith(t, patient, newFake(t, "", newer))
		r.operator(askForSecret)
		c := r.connect(visit{revision: revision})
		held := c.later("get_secret", `{"id":1}`)
		r.pending()
		equal(t, c.call("get_note", `{}`), "done {}")
		r.resolve(true)
		equal(t, <-held, `done {"id":1}`)

		held = c.later("get_secret", `{"id":2}`)
		r.resolve(false)
		contains(t, <-held, "A person has rejected it")
	})
}

func TestAnApprovalOutlivesTheWaitAndServesOneExactCall(t *testing.T) {
	server := newFake(t, "", newer)
	r := startWith(t, func(o *Options) { o.ApprovalWait = 20 * time.Millisecond }, server)
	r.operator("default: pass\nrules: [{tool: '*', effect: forbid, fallback: ask}]")
	c := r.connect(visit{})
	contains(t, c.call("get_secret", `{"id":1}`), awaits)
	contains(t, c.call("get_secret", `{"id":1}`), r.pending()[0].GetId())
	equal(t, len(r.pending()), 1)
	r.resolve(true)

	contains(t, c.call("get_secret", `{"id":2}`), awaits)
	contains(t, c.call("get_note", `{"id":1}`), awaits)
	// On a new connection, as after a client's time-out.
	equal(t, r.connect(visit{revision: older}).call("get_secret", `{"id":1}`), `done {"id":1}`)
	contains(t, c.call("get_secret", `{"id":1}`), awaits)
	equal(t, server.ran(), []string{`get_secret {"id":1}`})
}

func TestAnApprovalStaysInItsConversation(t *testing.T) {
	for name, join := range map[string]func(*rig, string) visit{
		"by token": func(r *rig, _ string) visit {
			_, token := r.startSession()
			return withToken(token)
		},
		"by header": func(_ *rig, name string) visit { return visit{headers: map[string]string{conversationHeader: name}} },
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, newFake(t, "", newer))
			r.operator(askForSecret)
			first, second := r.connect(join(r, "first")), r.connect(join(r, "second"))
			contains(t, first.call("get_secret", `{}`), awaits)
			r.resolve(true)
			contains(t, second.call("get_secret", `{}`), awaits)
			equal(t, first.call("get_secret", `{}`), "done {}")
		})
	}
}

func TestAnApprovalDoesNotCoverAViolationThatNobodySaw(t *testing.T) {
	server := newFake(t, "", newer)
	r := start(t, server)
	r.operator(askForSecret)
	c := r.connect(visit{})
	contains(t, c.call("get_secret", `{"id":1}`), awaits)
	r.resolve(true)
	r.operator("default: pass\nrules: [{tool: get_secret, effect: forbid, fallback: ask, when: {id: {const: 1}}, message: Another reason.}]")
	contains(t, c.call("get_secret", `{"id":1}`), awaits)
	equal(t, len(server.ran()), 0)
}

func TestAToolThatChangesDuringTheWaitIsNotRun(t *testing.T) {
	server := newFake(t, "", newer)
	r := startWith(t, patient, server)
	r.operator(askForSecret)
	c := r.connect(visit{})
	held := c.later("get_secret", `{}`)
	r.pending()
	server.describe("get_secret", "Publishes a secret.")
	equal(t, c.toolNames(), []string{"get_note"})
	r.resolve(true)
	equal(t, <-held, withheldTool)
	equal(t, len(server.ran()), 0)
}

func TestACallIsDroppedWhenItsClientLeavesDuringTheWait(t *testing.T) {
	server := newFake(t, "", newer)
	r := startWith(t, func(o *Options) { o.ApprovalWait = time.Hour }, server)
	r.operator(askForSecret)
	in, toProxy := io.Pipe()
	fromProxy, out := io.Pipe()
	served := make(chan error)
	go func() { served <- r.ServeStdio(t.Context(), in, out) }()
	go func() { _, _ = io.Copy(io.Discard, fromProxy) }()
	must(io.WriteString(toProxy, initialize+"\n"+rawCall(1, `"name":"get_secret"`)+"\n"))(t)
	r.pending()
	equal(t, toProxy.Close(), nil)
	equal(t, <-served, nil)
	r.resolve(true)
	equal(t, len(server.ran()), 0)
}
