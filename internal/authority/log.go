package authority

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/remit-authz/remit/internal/authority/view"
	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/base/limit"
	"github.com/remit-authz/remit/internal/base/verdict"
	"github.com/remit-authz/remit/internal/store"
	"github.com/remit-authz/remit/internal/store/chain"
)

// catchUp folds the records that the entry lacks, and brings the controls up to the same moment.
func (a *Authority) catchUp(ctx context.Context, e *entry) error {
	const stepsToStayWary = 8
	// An expired log may have been deleted, which reading its last record again shows.
	from, mayBeGone := e.head.Sequence+1, e.head.Sequence > 0 && !a.now().Before(e.session.Start.ExpiresAt)
	if mayBeGone {
		from = e.lastRecord
	}
	var records []store.Record
	var epoch int64
	err := a.useStore(ctx, "load", func() (err error) {
		records, epoch, err = a.options.Store.Load(ctx, e.head.SessionID, from)
		return err
	})
	if err != nil {
		return err
	}
	if mayBeGone && len(records) == 0 {
		e.reset()
	} else if mayBeGone {
		records = records[1:]
	}
	if e.shared = max(e.shared-1, 0); len(records) > 0 && e.head.Sequence > 0 {
		e.shared = stepsToStayWary
	}
	done, err := a.roomToFold(ctx, records)
	if err != nil {
		return err
	}
	defer done()
	for _, record := range records {
		if err := a.foldRecord(e, record); err != nil {
			e.reset()
			return Internal(fmt.Errorf("the log of %s cannot be read: %w", e.head.SessionID, err))
		}
	}
	return a.reachEpoch(ctx, epoch)
}

func (a *Authority) foldRecord(e *entry, record store.Record) error {
	links, err := chain.Decode(record.Body)
	if err != nil {
		return err
	}
	for _, link := range links {
		if err := cmp.Or(e.head.Follow(link), link.CheckPayload()); err != nil {
			return err
		}
		decoded, err := a.codec.Decode(link.Kind, link.Version, link.Payload)
		if err != nil {
			return err
		}
		if err := e.session.Apply(link.Time(), decoded); err != nil {
			return err
		}
	}
	e.count(record, links)
	return nil
}

// draft is the memory in which a record is written. It serves another step once the store is done with it.
type draft struct {
	payloads bytes.Buffer
	body     []byte
}

var drafts = sync.Pool{New: func() any { return new(draft) }}

// appendStep stores a step's events as one record.
func (a *Authority) appendStep(ctx context.Context, e *entry, s *step) error {
	const largestKept = 64 << 10
	d, _ := drafts.Get().(*draft)
	d.payloads.Reset()
	head, links := e.head, make([]chain.Event, len(s.events))
	for i, emitted := range s.events {
		payload, err := a.codec.EncodeIn(&d.payloads, emitted)
		if err != nil {
			return Internal(err)
		}
		links[i] = head.Seal(emitted.Kind(), event.Version(emitted.Kind()), s.now, payload)
	}
	body, err := chain.Append(d.body[:0], links)
	if err != nil {
		return Internal(err)
	}
	if err := cmp.Or(limit.Events.Check(int(head.Sequence)), limit.SessionSize.Check(e.logBytes+len(body))); err != nil && !s.restricts {
		return Invalid("session", err)
	}
	change := store.Step{
		SessionID: head.SessionID, Epoch: s.control.epoch, Charges: s.charges(),
		Record: store.Record{Sequence: e.head.Sequence + 1, Time: s.now, Body: body},
	}
	s.index(&change)
	s.indexCalls(&change)
	if err := a.useStore(ctx, "append", func() error { return a.options.Store.Append(ctx, change) }); err != nil {
		s.final = !errors.Is(err, store.ErrConflict)
		return err
	}
	e.head, e.ending = head, change.Ends != ""
	e.count(change.Record, links)
	if d.body = body; cap(body) <= largestKept {
		drafts.Put(d)
	}
	return nil
}

// index adds what the step's events mean for the store's indexes.
func (s *step) index(change *store.Step) {
	requested := func(id string) {
		approval := s.session.Approval(id)
		change.Requested = append(change.Requested, store.Approval{
			ID: id, SessionID: s.session.ID, Application: s.session.Start.Application, State: store.ApprovalPending,
			CreatedAt: approval.CreatedAt, ExpiresAt: approval.ExpiresAt,
		})
	}
	if change.Record.Sequence > 1 && view.InTitle(s.session, s.events) {
		change.Retitles = s.view().Title()
	}
	for _, e := range s.events {
		switch e := e.(type) {
		case *event.Started:
			change.Starts = &store.Session{
				ID: s.session.ID, Application: e.Application, User: e.User, Title: s.view().Title(),
				Shadow: e.Shadow, StartedAt: s.now, ExpiresAt: e.ExpiresAt,
			}
		case *event.Ended:
			change.Ends = string(e.Reason)
		case *event.Decided:
			tally(&change.Record.Tally, e.Decision.Verdict)
			if !e.OpensUntil.IsZero() {
				requested(e.Decision.ApprovalID)
			}
		case *event.Proposed:
			if !e.OpensUntil.IsZero() {
				requested(e.ApprovalID)
			}
		case *event.Remembered:
			change.Remembers = s.rememberedRow(s.session.Approval(e.ID))
		case *event.Forgotten:
			change.Revokes = &store.Revocation{ID: e.ID, By: e.By, At: s.now}
		case *event.ApprovalSettled:
			if change.Settled == nil {
				change.Settled = map[string]string{}
			}
			change.Settled[e.ID] = string(e.State)
		}
	}
}

func tally(t *store.Tally, v verdict.Verdict) {
	switch v {
	case verdict.Allow:
		t.Allowed++
	case verdict.Ask:
		t.Asked++
	case verdict.Deny:
		t.Denied++
	}
}
