package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// inquisitive asks a question in the newer way. The SDK asks an older client in the older way.
func inquisitive(t *testing.T, revision string) *fake {
	server := newFake(t, "", revision)
	server.serve(&sdk.Tool{Name: "get_note"}, func(_ context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		if answer, ok := request.Params.InputResponses["which"].(*sdk.ElicitResult); ok {
			return says(fmt.Sprint(answer.Content["colour"], " ", request.Params.RequestState)), nil
		}
		schema := json.RawMessage(`{"type":"object","properties":{"colour":{"type":"string"}}}`)
		question := &sdk.ElicitParams{Message: "Which colour?", RequestedSchema: schema}
		return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{"which": question}, RequestState: "the server's state"}, nil
	})
	return server
}

var blue = &sdk.ElicitResult{Action: "accept", Content: map[string]any{"colour": "blue"}}

func answersBlue(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) { return blue, nil }

func TestAQuestionCrossesGenerationsAndTheCallCountsOnce(t *testing.T) {
	eachRevision(t, func(t *testing.T, behind string) {
		eachRevision(t, func(t *testing.T, front string) {
			r := start(t, inquisitive(t, behind))
			r.operator("default: pass\nlimits: [{tool: get_note, calls: 1}]")
			c := r.connect(visit{revision: front, options: &sdk.ClientOptions{ElicitationHandler: answersBlue}})
			equal(t, c.call("get_note", `{}`), "blue the server's state")
			equal(t, r.onlySession().GetSession().GetAllowed(), 1)
			equal(t, r.mustHaveObserved("Which colour?").GetCallId(), "")
			contains(t, c.call("get_note", `{}`), wasRefused)
		})
	})
}

func TestAClientThatCannotBeAskedIsToldSo(t *testing.T) {
	eachRevision(t, func(t *testing.T, behind string) {
		contains(t, start(t, inquisitive(t, behind)).connect(visit{}).call("get_note", `{}`), "does not support elicitation")
	})
}

func TestARequestStateServesOnceAndOnlyItsOwnCall(t *testing.T) {
	r := start(t, inquisitive(t, newer))
	byHand := func() (string, client) {
		id, token := r.startSession()
		v := withToken(token)
		v.options = &sdk.ClientOptions{ElicitationHandler: answersBlue, MultiRoundTrip: &sdk.MultiRoundTripOptions{Disabled: true}}
		return id, r.connect(v)
	}
	id, c := byHand()
	_, other := byHand()
	pause := func() string {
		return must(c.CallTool(t.Context(), &sdk.CallToolParams{Name: "get_note", Arguments: json.RawMessage(`{"id":1}`)}))(t).RequestState
	}
	resume := func(c client, tool, arguments, state string) string {
		return c.send(t.Context(), &sdk.CallToolParams{
			Name: tool, Arguments: json.RawMessage(arguments), RequestState: state, InputResponses: sdk.InputResponseMap{questionKey: blue},
		})
	}
	const unknown = "No such call"
	state := pause()
	contains(t, resume(c, "get_note", `{"id":1}`, "the server's state"), unknown)
	contains(t, resume(c, "get_note", `{"id":2}`, state), unknown)
	contains(t, resume(c, "get_secret", `{"id":1}`, state), unknown)
	contains(t, resume(other, "get_note", `{"id":1}`, state), unknown)
	contains(t, resume(c, "get_note", `{"id":1}`, state), "blue")
	contains(t, resume(c, "get_note", `{"id":1}`, state), unknown)

	state = pause()
	r.endSession(id)
	contains(t, resume(c, "get_note", `{"id":1}`, state), "the task has been ended")
}
