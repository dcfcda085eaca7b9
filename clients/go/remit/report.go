package remit

import (
	"context"
	"strings"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/limit"
)

// Content is what a model reads.
type Content struct {
	// Text is best given as JSON where it holds records, so that the server can tell their fields from their prose.
	Text    string
	IsError bool
	// Incomplete says that the model reads more than the text, such as an image.
	Incomplete bool
}

// Report gives the server a call's outcome. If that fails, the outcome is kept and sent before the next decision.
func (s *Session) Report(ctx context.Context, decision Decision, outcome Content) error {
	if decision.Unchecked() {
		// Not sent now, which would cost another time-out.
		s.queue("", decision.GetTool(), outcome)
		return nil
	}
	s.queue(decision.GetCallId(), decision.GetTool(), outcome)
	return s.Sync(ctx)
}

// Observe reports outside content that no call returned, such as a retrieved passage or another agent's message.
func (s *Session) Observe(ctx context.Context, source string, content Content) error {
	s.queue("", source, content)
	return s.Sync(ctx)
}

func (s *Session) queue(callID, source string, content Content) {
	text, tooLong := cut(content.Text, limit.ObservationSize)
	source, _ = cut(source, limit.NameSize)
	send := func(ctx context.Context, from *Session, callID, source string) error {
		_, err := invoke(ctx, s.client, from.AgentToken(), s.client.api.Report, &remitv1.ReportRequest{Observations: []*remitv1.Observation{{
			CallId: callID, Source: source, Text: text, IsError: content.IsError, Incomplete: content.Incomplete || tooLong,
		}}})
		return err
	}
	s.backlog.add(step{send: func(ctx context.Context) (err error) {
		if callID != "" {
			err = send(ctx, s, callID, "")
		}
		// A model reads it all the same, so it must still yield origins.
		if callID == "" || hasReason(err, "UNKNOWN_CALL", "RESULT_ALREADY_REPORTED", "AGENT_REVOKED") {
			err = send(ctx, s.firstAgent(), "", source)
		}
		if hasReason(err, "SESSION_OVER", "AGENT_REVOKED") {
			return nil
		}
		return err
	}})
}

func (s *Session) firstAgent() *Session {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

func cut(text string, bound limit.Bound) (kept string, tooLong bool) {
	if text = valid(text); len(text) <= bound.Max {
		return text, false
	}
	return strings.ToValidUTF8(text[:bound.Max], ""), true
}
