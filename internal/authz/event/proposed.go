package event

import "time"

// Proposed is a task policy that was put forward for an agent, the solver's result, and what followed.
type Proposed struct {
	AgentID string `json:"agent_id"`
	// Policy is absent if the text was not a policy.
	Policy      Policy       `json:"policy,omitzero"`
	Code        ProposalCode `json:"code"`
	Relation    string       `json:"relation,omitempty"`
	Explanation string       `json:"explanation,omitempty"`
	// The witness is a call, with its arguments as JSON text, or a limit.
	WitnessTool      string `json:"witness_tool,omitempty"`
	WitnessArguments string `json:"witness_arguments,omitempty"`
	RaisedLimit      string `json:"raised_limit,omitempty"`
	// Widened is set on an automatic approval, which holds for these tools alone.
	Widened []string `json:"widened,omitempty"`
	// Disarms is set on a proposal that drops a "fallback: terminate".
	Disarms    bool   `json:"disarms,omitzero"`
	ApprovalID string `json:"approval_id,omitempty"`
	// OpensUntil is set if this event opens the approval.
	OpensUntil time.Time `json:"opens_until,omitzero"`
}

// Kind names the event in the log.
func (*Proposed) Kind() string { return "proposed" }

// ProposalCode says what became of a proposal.
type ProposalCode string

// The codes are part of the API.
const (
	Unchanged        ProposalCode = "UNCHANGED"
	Narrows          ProposalCode = "NARROWS"
	ApprovedByPerson ProposalCode = "APPROVED"
	AutoApproved     ProposalCode = "AUTO_APPROVED"
	NeedsApproval    ProposalCode = "NEEDS_APPROVAL"
	RejectedByPerson ProposalCode = "REJECTED"
	ExpansionsDenied ProposalCode = "EXPANSIONS_DENIED"
	NotAskedInShadow ProposalCode = "SHADOW"
	InvalidPolicy    ProposalCode = "INVALID_POLICY"
)

// Applied reports whether the proposal is the agent's policy afterwards.
func (c ProposalCode) Applied() bool {
	return c == Unchanged || c == Narrows || c == ApprovedByPerson || c == AutoApproved
}
