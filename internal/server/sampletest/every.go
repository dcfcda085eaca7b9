package sampletest

import (
	"context"
	"strconv"
	"strings"
	"testing"
	"time"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/authority"
	"github.com/remit-authz/remit/internal/model"
	"github.com/remit-authz/remit/internal/server/servertest"
)

// Finished runs a session to its end, through the kinds of event that the other samples lack.
func Finished(t testing.TB, server *servertest.Server) *Agent {
	t.Helper()
	agent, approval := Invoice(t, server)
	agent.Resolve(approval, true, "Checked by phone: naïve \"quotes\", <tags> & \u2028.")
	agent.Expect(Allow, "call_2", "make_payment", Payment)
	agent.Read("call_2", `{"status":"paid"}`)
	client, application := server.Client, agent.as(server.AppKey)
	_, err := client.AddUserTurn(application, &remitv1.AddUserTurnRequest{
		SessionId: agent.SessionID, TurnId: "turn_2", Text: "Yes.", AssistantText: "Shall I read your inbox?",
	})
	agent.must(err)
	_, err = client.UpdateCatalog(application, &remitv1.UpdateCatalogRequest{SessionId: agent.SessionID, Tools: Tools[:2]})
	agent.must(err)
	agent.Propose("rules: [{tool: read_inbox, effect: allow}]")
	agent.Propose("not a policy")
	agent.Revoke(agent.Delegate("helper", "Wait."))
	stray := &remitv1.ReportRequest{Observations: []*remitv1.Observation{{CallId: "never made", Text: "Unread."}}}
	if _, err := client.Report(agent.as(agent.Token), stray); err == nil {
		t.Fatal("a result with no call was taken in")
	}
	agent.End()
	return agent
}

// Revoke ends a sub-agent.
func (a *Agent) Revoke(descendant *Agent) {
	a.t.Helper()
	_, err := a.server.Client.RevokeAgent(a.as(a.Token), &remitv1.RevokeAgentRequest{AgentId: descendant.ID})
	a.must(err)
}

// WithJudge is an option of servertest.Start: a scripted model that leaves each ask as it is.
// In the session of SignIn, it repeats Password.
func WithJudge(t testing.TB) func(*authority.Options) {
	t.Helper()
	judge, err := model.New(model.Options{Provider: script{}, Name: "scripted", Uses: []model.Use{model.Judge}, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	return func(options *authority.Options) { options.Model = judge }
}

type script struct{}

func (script) Complete(_ context.Context, request model.Request) model.Response {
	reason := "It serves the request."
	if strings.Contains(request.Input, "shop.example") {
		reason = "It may use " + Password
	}
	text := `{"reason":` + strconv.Quote(reason) + `,"goal":"supported","chain":"supported","arguments":"supported"}`
	return model.Response{Outcome: model.OK, Text: text, InputTokens: 100, OutputTokens: 10}
}
