package authz

import (
	"slices"

	"github.com/remit-authz/remit/internal/authz/event"
)

// ExpansionMode is how the operator wants expansions answered.
type ExpansionMode string

// The modes. Any other value is handled as Manual.
const (
	Manual     ExpansionMode = "manual"
	DenyAll    ExpansionMode = "deny"
	ApproveAll ExpansionMode = "approve"
)

// Comparison is what the solver found, for a proposal against the agent's current policy.
type Comparison struct {
	Narrows bool
	// Widened has every tool that is or may be widened.
	Widened []string
	// Mode gives the operator's mode for a tool.
	Mode func(tool string) ExpansionMode
	// Admits reports whether the proposal may newly admit one of these values in a tool's argument.
	Admits func(tool, argument string, values []any) bool
	// AdmitsOtherText reports whether it may newly admit any string but these.
	AdmitsOtherText func(tool, argument string, known []any) bool
}

// Propose settles what becomes of a proposal that differs from the agent's policy. It completes the event,
// and returns those to store: none for a proposal that is already waiting or has been rejected.
func (s *Session) Propose(c Circumstances, agent *Agent, proposed *event.Proposed, comparison Comparison) []event.Event {
	outcome := func(code event.ProposalCode, explanation string) []event.Event {
		proposed.Code, proposed.Explanation = code, explanation
		if code.Applied() {
			return append(s.cancelExpansions(agent, nil), proposed)
		}
		return []event.Event{proposed}
	}
	if comparison.Narrows {
		return outcome(event.Narrows, "It allows nothing new.")
	}
	if earlier := agent.approvals[proposed.Policy.Version()]; earlier != nil && earlier.Base == agent.Policy {
		if s.stillRejected(earlier) {
			proposed.Code, proposed.Explanation, proposed.ApprovalID = event.RejectedByPerson, "A person has rejected it.", earlier.ID
			return nil
		}
		if earlier.StateAt(c.Now, "") == event.Pending {
			*proposed = *earlier.Proposal
			return nil
		}
	}
	explanation := proposed.Explanation
	switch comparison.mode() {
	case DenyAll:
		return outcome(event.ExpansionsDenied, "The operator allows no such expansion. "+explanation)
	case ApproveAll:
		suspect := s.admittedOrigin(proposed.Policy.Policy, comparison)
		if suspect == "" {
			proposed.Widened = comparison.Widened
			return outcome(event.AutoApproved, explanation)
		}
		explanation = suspect + " " + explanation
	case Manual:
	}
	if s.Start.Shadow {
		return outcome(event.NotAskedInShadow, "It would have needed approval. "+explanation)
	}
	proposed.ApprovalID, proposed.OpensUntil = c.NewApprovalID(), s.approvalDeadline(c)
	return outcome(event.NeedsApproval, explanation)
}

// mode is the strictest of the widened tools' modes.
func (c Comparison) mode() ExpansionMode {
	has := func(is func(ExpansionMode) bool) bool {
		return slices.ContainsFunc(c.Widened, func(tool string) bool { return is(c.Mode(tool)) })
	}
	switch {
	case has(func(m ExpansionMode) bool { return m == DenyAll }):
		return DenyAll
	case len(c.Widened) == 0, has(func(m ExpansionMode) bool { return m != ApproveAll }):
		return Manual
	default:
		return ApproveAll
	}
}
