package remit

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
)

// Call is a tool call that a model proposes.
type Call struct {
	// ID is the model's id for the call. To bring an approval's outcome, make the same call again.
	ID   string
	Tool string
	// Arguments is a JSON object, as the model wrote it.
	Arguments string
}

// Decision answers one call. Run the call only if GetProceed is true, and otherwise give the model GetMessage.
type Decision struct{ *remitv1.Decision }

// Waiting reports whether the call is held until a person answers.
func (d Decision) Waiting() bool {
	return !d.GetProceed() && d.GetVerdict() == remitv1.Verdict_VERDICT_ASK
}

// Unchecked reports whether the server was unavailable and FailOpen let the call proceed.
func (d Decision) Unchecked() bool {
	return d.GetProceed() && d.GetVerdict() == remitv1.Verdict_VERDICT_UNSPECIFIED
}

// Authorize decides, in order, calls that the model chose together. It is for a caller that runs its tools itself,
// which must give each call an id of its own and [Session.Report] each result.
func (s *Session) Authorize(ctx context.Context, calls ...Call) ([]Decision, error) {
	request := &remitv1.AuthorizeRequest{}
	for _, call := range calls {
		// Protobuf cannot carry invalid UTF-8. JSON cannot hold a bare NUL, so that gets the call the same denial.
		arguments := strings.ToValidUTF8(call.Arguments, "\x00")
		request.Calls = append(request.Calls, &remitv1.Call{Id: call.ID, Tool: valid(call.Tool), Arguments: arguments})
	}
	reply, err := asAgent(ctx, s, s.client.api.Authorize, request)
	if err != nil {
		if err := s.client.despiteOutage(ctx, err); err != nil {
			return nil, err
		}
		return s.unchecked(calls), nil
	}
	if !slices.EqualFunc(reply.GetDecisions(), calls, func(d *remitv1.Decision, call Call) bool { return d.GetCallId() == call.ID }) {
		return nil, errors.New("remit: the server's decisions do not match the calls")
	}
	decisions := make([]Decision, len(calls))
	for i, call := range calls {
		if decisions[i] = (Decision{reply.GetDecisions()[i]}); decisions[i].Waiting() {
			s.waiting.Store(call.ID, decisions[i])
		} else {
			s.waiting.Delete(call.ID)
		}
	}
	return decisions, nil
}

// unchecked does not release a call that is known to need a person.
func (s *Session) unchecked(calls []Call) []Decision {
	decisions := make([]Decision, len(calls))
	for i, call := range calls {
		decisions[i] = Decision{&remitv1.Decision{CallId: call.ID, Tool: call.Tool, Proceed: true}}
		if held, found := s.waiting.Load(call.ID); found {
			decisions[i] = held.(Decision)
		}
	}
	return decisions
}

// WaitApproval waits at most so long for a person's answer. No state permits a call: make the call again.
func (s *Session) WaitApproval(ctx context.Context, approvalID string, patience time.Duration) (remitv1.ApprovalState, error) {
	const longestPoll = 25 * time.Second
	for deadline := time.Now().Add(patience); ; {
		hold := max(0, min(time.Until(deadline), longestPoll))
		request := &remitv1.WaitApprovalRequest{ApprovalId: approvalID, Timeout: durationpb.New(hold)}
		reply, err := invokeHeld(ctx, s.client, s.AgentToken(), s.client.api.WaitApproval, request, hold)
		if reply.GetState() != remitv1.ApprovalState_APPROVAL_STATE_PENDING || !time.Now().Before(deadline) {
			return reply.GetState(), err
		}
	}
}
