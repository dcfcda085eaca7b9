package suggest

import (
	"cmp"
	"context"
	"slices"

	"github.com/remit-authz/remit/internal/authority/view"
	"github.com/remit-authz/remit/internal/authz"
	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/authz/mask"
	"github.com/remit-authz/remit/internal/base/verdict"
	"github.com/remit-authz/remit/internal/store"
	"github.com/remit-authz/remit/internal/store/chain"
)

// session is one log, and its calls as the suggestions so far would decide them.
type session struct {
	title, user string
	trust       Trust
	events      []event.Event
	fates       map[callID]fate
	secrets     *mask.Masker
	calls       []*call
}

type callID struct{ agent, id string }

// fate is what really became of a call, which deciding it again cannot show.
type fate struct{ refused, approved, ran, underPolicy bool }

func (s *study) read(ctx context.Context, source Source, latest int) error {
	rows, err := source.ListSessions(ctx, store.SessionFilter{Application: s.Application, Page: store.Page{Size: latest}})
	if err != nil {
		return err
	}
	for _, row := range slices.Backward(rows) {
		records, _, err := source.Load(ctx, row.ID, 1)
		if err != nil {
			return err
		}
		one := &session{title: row.Title, user: row.User, trust: s.trust, fates: map[callID]fate{}}
		if one.events, err = s.decode(row.ID, records); err == nil {
			one.note()
			one.calls, err = s.rerun(one, nil)
		}
		if err != nil {
			s.Unreadable++
			continue
		}
		if !slices.ContainsFunc(one.calls, func(c *call) bool { return c.verdict != verdict.Allow }) {
			one.events = nil // No suggestion could change it.
		}
		s.sessions, s.Sessions = append(s.sessions, one), s.Sessions+1
	}
	return nil
}

func (s *study) decode(sessionID string, records []store.Record) (events []event.Event, err error) {
	head := chain.Head{SessionID: sessionID}
	for _, record := range records {
		links, err := chain.Decode(record.Body)
		if err != nil {
			return nil, err
		}
		for _, link := range links {
			decoded, err := s.codec.Decode(link.Kind, link.Version, link.Payload)
			if err := cmp.Or(head.Follow(link), link.CheckPayload(), err); err != nil {
				return nil, err
			}
			events = append(events, decoded)
		}
	}
	return events, nil
}

// note finds each call's fate, and the session's secrets.
func (s *session) note() {
	var secrets view.Secrets
	answers := map[string]event.ApprovalState{}
	for _, e := range s.events {
		secrets.Add(e)
		if settled, is := e.(*event.ApprovalSettled); is && settled.By != "" {
			answers[settled.ID] = settled.State
		}
	}
	s.secrets = secrets.Masker()
	for _, e := range s.events {
		switch e := e.(type) {
		case *event.Decided:
			if id := (callID{e.AgentID, e.CallID}); !e.Aside {
				s.fates[id] = s.fates[id].after(e.Decision, answers[e.Decision.ApprovalID])
			}
		case *event.Observed:
			f := s.fates[callID{e.AgentID, e.CallID}]
			f.ran = true
			s.fates[callID{e.AgentID, e.CallID}] = f
		}
	}
}

func (f fate) after(decision event.Decision, answer event.ApprovalState) fate {
	// An approval that nobody answered in time is no refusal.
	denies := func(r event.Reason) bool { return r.Verdict == verdict.Deny && r.Code != authz.CodeApprovalExpired }
	f.refused = f.refused || answer == event.Rejected || slices.ContainsFunc(decision.Reasons, denies)
	f.approved = f.approved || answer == event.Approved
	f.underPolicy = f.underPolicy || slices.ContainsFunc(decision.Reasons, func(r event.Reason) bool { return r.Stage == authz.StagePolicy })
	return f
}
