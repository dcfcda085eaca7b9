package authz

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/authz/support"
	"github.com/remit-authz/remit/internal/catalog"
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
		suspect := s.admittedOrigin(comparison)
		if suspect == "" {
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

// admittedOrigin says how an expansion lets in what only outside text has asked for, or returns "".
// The agent that proposes has read that text, so approving such an expansion would obey it.
func (s *Session) admittedOrigin(comparison Comparison) string {
	if s.Unread {
		return "The agent has read content that could not be examined."
	}
	suspects := s.Support.Suspects()
	for _, name := range comparison.Widened {
		if slices.Contains(suspects.Tools, name) {
			return fmt.Sprintf("It widens %s, which only outside text has asked for.", name)
		}
		if argument := s.admittingArgument(comparison, name, suspects.Values); argument != "" {
			return fmt.Sprintf("It admits a value in %s of %s that only outside text has given.", argument, name)
		}
	}
	return ""
}

// admittingArgument tries every suspect value, whichever tool its text named: an attacker needs only one way out.
func (s *Session) admittingArgument(comparison Comparison, name string, suspects []support.SuspectValue) string {
	var values []any
	for _, suspect := range suspects {
		values = append(values, suspect.Forms...)
	}
	if len(values) == 0 {
		return ""
	}
	tool, known := s.Catalog.Lookup(name)
	if !known {
		return "an argument"
	}
	for _, path := range slices.Sorted(maps.Keys(tool.Roles)) {
		if role := tool.Roles[path]; role == catalog.Content || role == catalog.Option {
			continue
		}
		// The solver is asked about whole arguments, so a nested one is taken to admit anything.
		if strings.Contains(path, ".") || comparison.Admits(name, path, values) {
			return path
		}
	}
	return ""
}
