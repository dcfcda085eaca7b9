package link

import (
	"context"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/dial"
)

// longestWait keeps one WaitApproval under the idle time-outs of load balancers.
const longestWait = 25 * time.Second

// Agent acts with one agent token.
type Agent struct {
	client remitv1.AuthzServiceClient
	// token is behind a function so that printing an Agent cannot show it.
	token func() string
}

// NewAgent takes a client from NewClient.
func NewAgent(client remitv1.AuthzServiceClient, token string) Agent {
	return Agent{client, func() string { return token }}
}

// Decide returns one decision for each call, in order. It waits for approvers for at most patience in all, and
// a call that is still unanswered then keeps its ask. Run a call only if its decision says Proceed.
func (a Agent) Decide(ctx context.Context, patience time.Duration, calls ...*remitv1.Call) ([]*remitv1.Decision, error) {
	ctx, deadline := dial.As(ctx, a.token()), time.Now().Add(patience)
	for {
		// The whole batch goes again, because a policy may have changed or the session ended during the wait.
		response, err := a.client.Authorize(ctx, &remitv1.AuthorizeRequest{Calls: calls})
		if err != nil {
			return nil, err
		}
		decisions := response.GetDecisions()
		answers := func(d *remitv1.Decision, c *remitv1.Call) bool { return d.GetCallId() == c.GetId() }
		if !slices.EqualFunc(decisions, calls, answers) {
			return nil, fmt.Errorf("the server's %d decisions do not answer the %d calls", len(decisions), len(calls))
		}
		waiting := slices.IndexFunc(decisions, Pending)
		if waiting < 0 || !time.Now().Before(deadline) || slices.ContainsFunc(decisions, (*remitv1.Decision).GetTerminated) {
			return decisions, nil
		}
		_, err = a.client.WaitApproval(ctx, &remitv1.WaitApprovalRequest{
			ApprovalId: decisions[waiting].GetApprovalId(), Timeout: durationpb.New(max(0, min(time.Until(deadline), longestWait))),
		})
		if err != nil {
			return nil, err
		}
	}
}

// Pending reports whether a call is held for an approver.
func Pending(decision *remitv1.Decision) bool {
	return !decision.GetProceed() && decision.GetVerdict() == remitv1.Verdict_VERDICT_ASK
}
