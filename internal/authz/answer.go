package authz

import (
	"slices"
	"time"

	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/base/verdict"
)

// Circumstances are what a step brings from outside the log.
type Circumstances struct {
	Now              time.Time
	Operator         Operator
	ApprovalLifetime time.Duration
	NewApprovalID    func() string
	// Consents are the approvals that are remembered for the session's user.
	Consents []*Consent
}

func (s *Session) approvalDeadline(c Circumstances) time.Time {
	return slices.MinFunc([]time.Time{c.Now.Add(c.ApprovalLifetime), s.Start.ExpiresAt}, time.Time.Compare)
}

// Batch numbers calls that were chosen together, and with this earlier one if the agent has made it.
func (s *Session) Batch(agent *Agent, chosenWith string) int64 {
	if record := agent.calls[chosenWith]; record != nil {
		return record.decided.Batch
	}
	return int64(len(s.History))
}

// Answer is Decide with retries and approvals. It returns the answer, and the events that must be stored
// before that is sent. A plain retry has none. repeated says that the batch has already used this call id.
func (s *Session) Answer(c Circumstances, agent *Agent, call Call, batch int64, repeated bool) (*event.Decided, []event.Event) {
	record := agent.calls[call.ID]
	if obstacle, found := s.obstacle(c, agent, call, record, repeated); found {
		aside := s.describe(c.Operator, agent, call, batch)
		aside.Aside, aside.Decision = true, conclude(aside.Decision, obstacle)
		return aside, []event.Event{aside}
	}
	var earlier *event.Decided
	if record != nil {
		if earlier = record.decided; earlier.Decision.Verdict != verdict.Ask || s.Start.Shadow {
			return earlier, nil
		}
		batch = earlier.Batch
	}
	decided := s.Decide(c.Operator, agent, call, batch)
	s.applyConsents(c, call, decided)
	s.applyRuling(c, agent, decided)
	if s.Start.Shadow {
		return decided, []event.Event{decided}
	}
	events := s.applyApproval(c, agent, decided, earlier)
	if earlier != nil && decided.Decision.Verdict == verdict.Ask && decided.Decision.ApprovalID == earlier.Decision.ApprovalID {
		return earlier, nil
	}
	if !decided.OpensUntil.IsZero() {
		decided.Offer = s.offer(c, call, decided)
	}
	events = append(events, decided)
	if decided.Decision.Terminate {
		events = append(events, &event.Ended{Reason: event.ByRule, By: decided.Decision.Rule})
	}
	return decided, events
}

// obstacle finds a reason to refuse this use of a call id, whatever the call's own merits.
func (s *Session) obstacle(c Circumstances, agent *Agent, call Call, record *callRecord, repeated bool) (objection, bool) {
	switch {
	case s.ended != "":
		ended := refusal(StageSession, CodeSessionTerminated, "An earlier call in this batch ended the session.")
		ended.terminate = true
		return ended, true
	case record == nil:
	case repeated, record.decided.Digest != call.digest:
		return refusal(StageSession, CodeCallIDReused, "Its id belongs to another call. Give each call an id of its own."), true
	case record.decided.Decision.Verdict == verdict.Deny:
	case record.result != nil:
		return refusal(StageSession, CodeAlreadyExecuted, "It has already run. Use the result that it gave."), true
	case record.decided.Decision.Verdict == verdict.Allow && !sameTool(record.catalog, s.Catalog, call.Tool):
		// With other defaults, the same text is another call.
		return refusal(StageSession, CodePolicyChanged, "It was allowed for a tool that has since changed."), true
	case record.decided.Decision.Verdict == verdict.Allow && record.decided.Decision.PolicyVersion != policyVersion(c.Operator, agent):
		// Limits were charged the first time.
		if _, objections := s.checkPolicies(c.Operator, agent, call, false); len(objections) > 0 {
			return refusal(StageSession, CodePolicyChanged, "It was allowed under a policy that has since changed."), true
		}
	}
	return objection{}, false
}

// applyApproval joins a fresh decision to the approval for the same call, opening one if it must.
// earlier is this call id's last decision, an ask, if it has one.
func (s *Session) applyApproval(c Circumstances, agent *Agent, decided, earlier *event.Decided) (events []event.Event) {
	decision := &decided.Decision
	const rejected = "A person has rejected it."
	refuse := func(by *Approval, code, explanation string) []event.Event {
		decision.ApprovalID = by.ID
		*decision = conclude(*decision, refusal(StageApproval, code, explanation+" "+carryOn))
		return events
	}
	approval, own := s.approvalFor(agent, decided, earlier)
	if approval != nil && (own || decision.Verdict == verdict.Ask) {
		state := approval.StateAt(c.Now, "")
		settle := func(to event.ApprovalState) []event.Event {
			return []event.Event{&event.ApprovalSettled{ID: approval.ID, State: to}}
		}
		switch {
		case state == event.Rejected && own:
			return refuse(approval, CodeApprovalRejected, rejected)
		case state == event.Expired && own:
			return refuse(approval, CodeApprovalExpired, "Its approval has expired.")
		case state == event.Approved && decision.Verdict != verdict.Deny && s.showed(approval, *decision):
			decision.Verdict, decision.Message, decision.ApprovalID = verdict.Allow, "", approval.ID
			for i := range decision.Reasons {
				decision.Reasons[i].Cleared = true
			}
			return settle(event.Used)
		case state == event.Pending && decision.Verdict == verdict.Ask && s.showed(approval, *decision):
			decision.ApprovalID = approval.ID
			return nil
		case state == event.Pending, state == event.Approved:
			events = settle(event.Cancelled)
		}
	}
	// Support that the call has gained since does not outweigh a person's no.
	if standing := s.rejection(agent, decided.Digest); standing != nil && decision.Verdict != verdict.Deny {
		return refuse(standing, CodeApprovalRejected, rejected)
	}
	if decision.Verdict == verdict.Ask {
		decision.ApprovalID, decided.OpensUntil = c.NewApprovalID(), s.approvalDeadline(c)
	}
	return events
}

// approvalFor prefers the approval that this call id was told to wait for. Failing that it takes the latest
// for the same tool and arguments, because a model that tries again does so under a new id.
func (s *Session) approvalFor(agent *Agent, decided, earlier *event.Decided) (approval *Approval, own bool) {
	if earlier != nil {
		approval = s.Approval(earlier.Decision.ApprovalID)
		if approval.state != event.Used && approval.state != event.Cancelled {
			return approval, true
		}
	}
	return agent.approvals[decided.Digest], false
}

// showed reports whether the approver saw every reason that stands now, under the same policies and schema.
func (s *Session) showed(approval *Approval, now event.Decision) bool {
	shown := approval.Call.Decision
	// Reasons are compared by what they mean, and not by their wording, which a release may change.
	unseen := func(r event.Reason) bool {
		return !r.Cleared && !slices.ContainsFunc(shown.Reasons, func(had event.Reason) bool {
			// The first release named no rule of support, and had other codes for the same doubt of a value.
			sameDoubt := had.Code == r.Code || shown.SupportRule == "" && isOfValue(had) && isOfValue(r)
			return sameDoubt && had.Argument == r.Argument && (r.Stage != StagePolicy || had.Rule == r.Rule)
		})
	}
	return shown.PolicyVersion == now.PolicyVersion && sameTool(approval.catalog, s.Catalog, approval.Call.Tool) &&
		!slices.ContainsFunc(now.Reasons, unseen)
}

func isOfValue(r event.Reason) bool { return r.Stage == StageArgument || r.Stage == StageChain }
