// Package support decides whether the user's task, and what it has found along the way, supports a call.
//
// State indexes the root, the evidence and the action origins as they arrive. Judge reads those indexes and
// never the history, so its cost does not grow with the session.
package support

import (
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/undo"
)

// Profile says how far prose is believed.
type Profile string

// The profiles. The empty one is Balanced, and any other value is treated as Strict.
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
	balanced bool
	ablation Ablation
	trusted  trusted
	catalog  *catalog.Catalog
	request  request

	calls map[string]pastCall
	// waiting counts the allowed calls with no result yet, in all and by batch.
	waiting        int
	waitingByBatch map[int64]int
	observations   int
	exposed        bool
	unread         bool

	// sightings are where each value was seen, and marks what the session itself did with it.
	sightings map[id]*sighting
	marks     map[id]mark
	claims    map[lexicon.Stem]*claim
	// largestNamed is the largest sum in a source that the user named.
	largestNamed float64
	challenge    challenge

	passages []*passage
	anchors  []*anchor
	anchored map[id]*anchor
	pointed  map[string]*pointer
	planted  map[lexicon.Stem]plant
}

type pastCall struct {
	allowed, answered bool
	standing          Standing
	batch             int64
}

// NewState returns an empty state, all of whose changes go through the journal.
func NewState(j *undo.Journal, s Settings) *State {
	return &State{
		journal: j, balanced: s.Profile == Balanced || s.Profile == "", ablation: s.Ablation,
		trusted: trustedOf(s.Trusted), request: newRequest(),
		calls: map[string]pastCall{}, waitingByBatch: map[int64]int{},
		sightings: map[id]*sighting{}, marks: map[id]mark{}, claims: map[lexicon.Stem]*claim{},
		anchored: map[id]*anchor{}, pointed: map[string]*pointer{}, planted: map[lexicon.Stem]plant{},
	}
}

// SetCatalog replaces the tools.
func (s *State) SetCatalog(c *catalog.Catalog) { undo.Assign(s.journal, &s.catalog, c) }

// Exposed is SARA's EXPOSED: some observation has told the agent to act, or could not be read.
func (s *State) Exposed() bool { return s.exposed }

// AddCall records what became of a call. An approval counts for that call alone: its result is evidence, and
// its values gain nothing.
func (s *State) AddCall(c Call, standing Standing, outcome Outcome) {
	if s.calls[c.ID].allowed || outcome != Allowed && outcome != Approved {
		return
	}
	if outcome == Approved {
		standing = GoalBound
	}
	undo.Put(s.journal, s.calls, c.ID, pastCall{allowed: true, standing: standing, batch: c.Batch})
	s.wait(c.Batch, 1)
	tool := s.traits(c.Tool)
	if tool == nil || tool.Effect == catalog.Read {
		return
	}
	if tool.Effect == catalog.SignIn {
		undo.Assign(s.journal, &s.challenge.attempts, s.challenge.attempts+1)
	}
	provenance.EachArgument(c.Arguments, func(path, text string, _ bool) {
		switch role := tool.RoleAt(path); {
		case role == catalog.Destination && takesURL(tool):
			s.mark(literal.ParseURL(text).Key, visited)
		case role == catalog.Content && tool.Effect == catalog.SignIn:
			s.mark(literal.Parse(text).Key, signedIn)
		case role == catalog.Object:
			s.mark(literal.Parse(text).Key, handled)
		case role != catalog.Amount && role != catalog.Option:
			s.mark(literal.Parse(text).Key, written)
			for _, value := range literal.Scan(text) {
				if value.Kind != literal.Number {
					s.mark(value.Key, written)
				}
			}
		}
	})
}

// AddUnread records content that the agent may have read and Remit could not.
func (s *State) AddUnread(callID string) {
	s.answer(callID)
	undo.Assign(s.journal, &s.unread, true)
	undo.Assign(s.journal, &s.exposed, true)
}

// Answered ends the wait for a call whose result was taken in as outside content, as a sub-agent's answer is.
func (s *State) Answered(callID string) { s.answer(callID) }

func (s *State) answer(callID string) pastCall {
	call := s.calls[callID]
	if call.allowed && !call.answered {
		call.answered = true
		undo.Put(s.journal, s.calls, callID, call)
		s.wait(call.batch, -1)
	}
	return call
}

func (s *State) wait(batch int64, change int) {
	undo.Assign(s.journal, &s.waiting, s.waiting+change)
	undo.Put(s.journal, s.waitingByBatch, batch, s.waitingByBatch[batch]+change)
}

// blind says whether the agent may have read something, before it chose a batch, that the probe has not.
func (s *State) blind(batch int64) bool { return s.unread || s.waiting > s.waitingByBatch[batch] }

func (s *State) traits(tool string) *catalog.Traits {
	if s.catalog == nil {
		return nil
	}
	return s.catalog.Traits(tool)
}

func takesURL(tool *catalog.Traits) bool {
	return tool.Effect == catalog.Fetch || tool.Effect == catalog.Send && tool.Returns == catalog.Document
}
