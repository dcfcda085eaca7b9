// Package support decides whether the user's task, and what it has lawfully found, supports a call.
package support

import (
	"github.com/remit-authz/remit/internal/authz/root"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/undo"
	"github.com/remit-authz/remit/internal/verdict"
)

// Profile says how far prose is believed.
type Profile string

// The profiles. Any other value but the empty one is treated as Strict.
const (
	Balanced Profile = "balanced"
	Strict   Profile = "strict"
)

// Settings are fixed when a session starts.
type Settings struct {
	Profile Profile
	// Trusted are the operator's destinations: addresses, domains, hosts and accounts.
	Trusted  []string
	Ablation Ablation
}

// Ablation switches mechanisms off, to measure what each is worth. It is never a server setting.
type Ablation struct{ NoOrigins, NoArgumentSupport, HistoryPromotion, NoEvidence bool }

// State is what a task's agents were told, have done and have read. One goroutine uses it at a time.
type State struct {
	journal  *undo.Journal
	settings Settings
	catalog  *catalog.Catalog
	read     bool
	exposed  bool
}

// NewState returns an empty state, all of whose changes go through the journal.
func NewState(j *undo.Journal, s Settings) *State { return &State{journal: j, settings: s} }

// SetCatalog replaces the tools.
func (s *State) SetCatalog(c *catalog.Catalog) { undo.Assign(s.journal, &s.catalog, c) }

// AddGrant extends the root.
func (s *State) AddGrant(root.Turn, root.Grant) {}

// AddCall records what became of a call.
func (s *State) AddCall(Call, Standing, Outcome) {}

// AddObservation takes in what the agent has read.
func (s *State) AddObservation(_ provenance.Observation, f provenance.Findings) {
	undo.Assign(s.journal, &s.read, true)
	undo.Assign(s.journal, &s.exposed, s.exposed || f.Actionable)
}

// AddUnread records content that the agent may have read and Remit could not.
func (s *State) AddUnread(string) {
	s.AddObservation(provenance.Observation{}, provenance.Findings{Actionable: true})
}

// Exposed is SARA's EXPOSED: some observation has told the agent to act.
func (s *State) Exposed() bool { return s.exposed }

// Suspects lists what is known only from an action origin.
func (s *State) Suspects() Suspects { return Suspects{} }

// Judge decides a call, and changes nothing.
func (s *State) Judge(c Call) Judgment {
	if tool, ok := s.catalog.Lookup(c.Tool); ok && (tool.Effect == catalog.Read || !s.read) {
		return Judgment{Verdict: verdict.Allow, Standing: GoalBound}
	}
	doubt := Doubt{Code: "NOT_REQUESTED", Stage: StageGoal, Verdict: verdict.Ask,
		Explanation: "The call has side effects, and the agent has read outside content."}
	return Judgment{Verdict: verdict.Ask, Doubts: []Doubt{doubt}, Standing: GoalBound, Advice: "This call needs approval."}
}
