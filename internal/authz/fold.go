package authz

import (
	"errors"
	"fmt"
	"time"

	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/authz/mask"
	"github.com/remit-authz/remit/internal/base/undo"
	"github.com/remit-authz/remit/internal/base/verdict"
	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/provenance"
)

const shortArguments = 1 << 10

// Apply folds the next event of a log whose chain has been checked. It judges nothing anew.
func (s *Session) Apply(at time.Time, e event.Event) error {
	j := &s.Journal
	if _, starts := e.(*event.Started); starts != (len(s.History) == 0) {
		return errors.New("a log must start once, with its first event")
	}
	undo.Append(j, &s.History, Logged{at, e})
	switch e := e.(type) {
	case *event.Started:
		undo.Assign(j, &s.Start, *e)
		undo.Assign(j, &s.Ledger, provenance.New(j, e.Trusted))
	case *event.Catalog:
		undo.Assign(j, &s.Catalog, e.Catalog)
		undo.Assign(j, &s.Reader, e.Reader)
	case *event.Turn:
		s.applyTurn(e)
	case *event.AgentStarted:
		s.applyAgent(e)
	case *event.TokenIssued:
		undo.Put(j, s.tokens, e.Hash, s.Agent(e.AgentID))
	case *event.AgentRevoked:
		undo.Assign(j, &s.Agent(e.AgentID).revoked, true)
	case *event.Observed:
		s.applyObserved(e)
	case *event.Unread:
		undo.Assign(j, &s.Unread, true)
		s.Ledger.AddUnread()
	case *event.Decided:
		s.applyDecided(at, e)
	case *event.Proposed:
		s.applyProposed(at, e)
	case *event.ApprovalSettled:
		s.settle(at, e)
	case *event.Remembered:
		s.applyRemembered(e)
	case *event.Forgotten:
		s.applyForgotten(at, e)
	case *event.ModelAnswered:
		s.applyModelAnswered(e)
	case *event.Ended:
		undo.Assign(j, &s.ended, e.Reason)
	default:
		return fmt.Errorf("event %q has no fold", e.Kind())
	}
	return nil
}

func (s *Session) applyTurn(e *event.Turn) {
	undo.Append(&s.Journal, &s.Turns, e)
	if !e.System {
		undo.Assign(&s.Journal, &s.userTurns, s.userTurns+1)
	}
	if e.ID != "" {
		undo.Put(&s.Journal, s.turnsByID, e.ID, e)
	}
	s.Ledger.AddRemit(e.Remit, e.Text, e.System)
}

func (s *Session) applyAgent(e *event.AgentStarted) {
	j := &s.Journal
	agent := &Agent{
		ID: e.AgentID, Name: e.Name, Parent: s.Agent(e.ParentID), Policy: e.Policy.Policy, ledger: policy.NewLedger(j),
		calls: map[string]*callRecord{}, approvals: map[string]*Approval{}, outsideContent: map[string]bool{},
		released: map[string]int{},
	}
	undo.Append(j, &s.Agents, agent)
	undo.Put(j, s.agentsByID, agent.ID, agent)
	for _, callID := range e.AnswerCalls {
		undo.Assign(j, &agent.Parent.calls[callID].answeredByAgent, true)
	}
}

func (s *Session) applyObserved(e *event.Observed) {
	j, agent := &s.Journal, s.Agent(e.AgentID)
	undo.Put(j, s.observations, e.ID, e)
	view := e.View
	if e.View = nil; view == nil {
		view = new(e.Found.Layout.View(e.Text))
	}
	s.Ledger.AddObservation(s.Provenance(e), &e.Found, *view)
	if e.Incomplete {
		undo.Assign(j, &s.Unread, true)
		s.Ledger.AddUnread()
	}
	record := agent.calls[e.CallID]
	if record == nil {
		undo.Put(j, agent.outsideContent, observationDigest(e), true)
		return
	}
	undo.Assign(j, &record.result, e)
	// Short arguments take many times their size once parsed, and are seldom wanted after their result.
	if len(record.decided.Arguments) <= shortArguments {
		undo.Assign(j, &record.parsed, nil)
		undo.Assign(j, &record.decided.Parsed, nil)
	}
	s.Ledger.Answer(agent.qualify(e.CallID), e.IsError)
	if record.decided.Decision.Verdict == verdict.Allow && !e.IsError {
		for member := range agent.Lineage() {
			member.ledger.Succeeded(record.decided.Tool)
		}
	}
}

func (s *Session) applyDecided(at time.Time, e *event.Decided) {
	j, agent, decision := &s.Journal, s.Agent(e.AgentID), e.Decision
	undo.Assign(j, &s.Verdicts[decision.Verdict], s.Verdicts[decision.Verdict]+1)
	arguments := e.Parsed
	if arguments == nil {
		arguments = NewCall(e.CallID, e.Tool, e.Arguments).arguments
	}
	if len(e.Credentials) > 0 {
		_, secrets := mask.Arguments(arguments, e.Credentials)
		undo.Append(j, &s.Secrets, secrets...)
	}
	if e.Aside {
		return
	}
	record := &callRecord{decided: e, parsed: arguments, catalog: s.Catalog}
	if earlier := agent.calls[e.CallID]; earlier != nil {
		record.answeredByAgent = earlier.answeredByAgent
	}
	undo.Put(j, agent.calls, e.CallID, record)
	if !e.OpensUntil.IsZero() {
		s.open(&Approval{ID: decision.ApprovalID, Agent: agent, CreatedAt: at, ExpiresAt: e.OpensUntil, Call: e}, e.Digest)
	}
	if !e.WellShaped {
		return
	}
	if tool, known := s.Catalog.Lookup(e.Tool); known && decision.Verdict == verdict.Allow {
		s.Ledger.AddCall(provenance.Call{ID: agent.qualify(e.CallID), Tool: tool, Arguments: arguments, Batch: e.Batch, Leaves: e.Leaves})
		for member := range agent.Lineage() {
			member.ledger.Charge(s.policyCall(e.Tool, arguments))
		}
	}
}

func (s *Session) applyProposed(at time.Time, e *event.Proposed) {
	j, agent := &s.Journal, s.Agent(e.AgentID)
	if !e.OpensUntil.IsZero() {
		s.open(&Approval{
			ID: e.ApprovalID, Agent: agent, CreatedAt: at, ExpiresAt: e.OpensUntil, Proposal: e, Base: agent.Policy,
		}, e.Policy.Version())
	}
	if !e.Code.Applied() {
		return
	}
	if e.Code == event.ApprovedByPerson {
		undo.Assign(j, &agent.superseded, nil)
		undo.Assign(j, &agent.released, map[string]int{})
	} else {
		undo.Append(j, &agent.superseded, supersededPolicy{agent.Policy, s.Catalog, e.Disarms})
		for _, tool := range e.Widened {
			undo.Put(j, agent.released, tool, len(agent.superseded))
		}
	}
	undo.Assign(j, &agent.Policy, e.Policy.Policy)
	undo.Assign(j, &agent.PolicyChanges, agent.PolicyChanges+1)
}
