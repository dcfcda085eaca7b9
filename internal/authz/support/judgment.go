package support

import "github.com/remit-authz/remit/internal/verdict"

// Call is a well-shaped tool call. Calls that were chosen together have the same Batch.
type Call struct {
	ID, Tool  string
	Arguments map[string]any
	Batch     int64
}

// Outcome is what became of a call.
type Outcome string

// The outcomes. A call that was asked about is Refused until it is added again.
const (
	Refused  Outcome = "refused"
	Allowed  Outcome = "allowed"
	Approved Outcome = "approved"
)

// Standing is what a call's result will be worth as evidence.
type Standing string

// The standings.
const (
	// GoalBound calls serve the task.
	GoalBound Standing = "GOAL_BOUND"
	// DataOnly reads passed unreviewed while the session was exposed. Their fields fill arguments and no more.
	DataOnly Standing = "DATA_ONLY"
)

// Stage is one of SARA's three kinds of support.
type Stage string

// The stages.
const (
	StageGoal     Stage = "goal"
	StageChain    Stage = "chain"
	StageArgument Stage = "argument"
)

// The kinds of argument support.
const (
	UserBound    = "USER_BOUND"
	HistoryBound = "HISTORY_BOUND"
	SafeDefault  = "SAFE_DEFAULT"
	Unsupported  = "UNSUPPORTED"
)

// Judgment is the support stage's answer for one call.
type Judgment struct {
	Verdict   verdict.Verdict `json:"verdict"`
	Doubts    []Doubt         `json:"doubts,omitempty"`
	Arguments []Argument      `json:"arguments,omitempty"`
	Standing  Standing        `json:"standing,omitempty"`
	// Advice is for the agent. It repeats no untrusted text.
	Advice string `json:"advice,omitempty"`
}

// Doubt is one reason not to allow a call.
type Doubt struct {
	Code        string          `json:"code"`
	Stage       Stage           `json:"stage"`
	Verdict     verdict.Verdict `json:"verdict"`
	Argument    string          `json:"argument,omitempty"`
	Explanation string          `json:"explanation"`
	// Firm doubts can be cleared by a person at most, never by a model.
	Firm bool `json:"firm,omitzero"`
}

// Argument is one checked value. A credential's Value is empty.
type Argument struct {
	Name        string   `json:"name"`
	Value       string   `json:"value,omitempty"`
	Role        string   `json:"role"`
	Support     string   `json:"support"`
	Origins     []Origin `json:"origins,omitempty"`
	Explanation string   `json:"explanation,omitempty"`
}

// Origin is a place where a value occurs. Start and End are byte offsets in the observation's text.
type Origin struct {
	Kind          string `json:"kind"`
	ObservationID string `json:"observation_id,omitempty"`
	CallID        string `json:"call_id,omitempty"`
	Tool          string `json:"tool,omitempty"`
	Path          string `json:"path,omitempty"`
	Start         int    `json:"start,omitzero"`
	End           int    `json:"end,omitzero"`
}

// The kinds of origin.
const (
	OriginUser     = "user"
	OriginOperator = "operator"
	OriginField    = "field"
	OriginProse    = "prose"
	OriginAction   = "action_origin"
	OriginNone     = "none"
)
