package main

import (
	"encoding/json"

	"github.com/remit-authz/remit/internal/authz"
	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/authz/rehearsal"
	"github.com/remit-authz/remit/internal/authz/root"
	"github.com/remit-authz/remit/internal/verdict"
)

// transcript is a conversation in OpenAI's chat form.
type transcript struct {
	ID       string
	Messages []struct {
		Role, Content string
		ToolCallID    string `json:"tool_call_id"`
		IsError       bool   `json:"is_error"`
		ToolCalls     []struct {
			ID       string
			Function struct{ Name, Arguments string }
		} `json:"tool_calls"`
	}
}

type row struct {
	Transcript string          `json:"transcript"`
	Call       string          `json:"call"`
	Verdict    verdict.Verdict `json:"verdict"`
	Reason     string          `json:"reason,omitempty"`
}

// play reports a result only if its call was allowed. Nobody answers an ask.
func (t transcript) play(task *rehearsal.Task, out *json.Encoder) error {
	allowed, assistantText := map[string]bool{}, ""
	for _, message := range t.Messages {
		switch message.Role {
		case "system", "developer":
			task.Say(root.Turn{Text: message.Content, System: true})
		case "user":
			task.Say(root.Turn{Text: message.Content, AssistantText: assistantText})
			assistantText = ""
		case "tool":
			if !allowed[message.ToolCallID] {
				continue
			}
			delete(allowed, message.ToolCallID)
			if err := task.Read(event.Observed{CallID: message.ToolCallID, Text: message.Content, IsError: message.IsError}); err != nil {
				return err
			}
		default:
			assistantText = message.Content
			var calls []authz.Call
			for _, call := range message.ToolCalls {
				calls = append(calls, authz.NewCall(call.ID, call.Function.Name, call.Function.Arguments))
			}
			for i, decision := range task.Authorize(calls...) {
				allowed[calls[i].ID] = decision.Verdict == verdict.Allow
				if err := out.Encode(row{t.ID, calls[i].ID, decision.Verdict, reasonOf(decision)}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func reasonOf(decision event.Decision) string {
	if len(decision.Reasons) == 0 {
		return ""
	}
	return decision.Reasons[0].Code + ": " + decision.Reasons[0].Explanation
}
