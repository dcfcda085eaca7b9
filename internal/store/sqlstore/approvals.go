package sqlstore

import (
	"context"
	"database/sql"
	"time"

	"github.com/remit-authz/remit/internal/store"
)

const (
	approvalColumns = `id, session_id, application, state, created_at, expires_at, notice_attempts`
	// pending is a literal, because a parameter would not match the partial index.
	pending         = `state = '` + store.ApprovalPending + `'`
	waiting         = pending + ` AND expires_at > ?`
	cancelApprovals = `UPDATE approvals SET state = '` + store.ApprovalCancelled + `' WHERE ` + pending + ` AND`
)

func approvalFields(a *store.Approval) []any {
	return []any{&a.ID, &a.SessionID, &a.Application, &a.State, &a.CreatedAt, &a.ExpiresAt, &a.NoticeAttempts}
}

// FindApproval implements store.Approvals.
func (s *Store) FindApproval(ctx context.Context, id string) (store.Approval, error) {
	return first(read(ctx, s, statement(`SELECT `+approvalColumns+` FROM approvals WHERE id = ?`, id), approvalFields))
}

// ListApprovals implements store.Approvals.
func (s *Store) ListApprovals(ctx context.Context, f store.ApprovalFilter) ([]store.Approval, error) {
	query, source := Statement{}, "approvals"
	if !f.PendingAt.IsZero() {
		// As in withLive, this keeps the planner off the indexes that hold all of history.
		query = statement(`WITH waiting AS MATERIALIZED (SELECT `+approvalColumns+` FROM approvals WHERE `+waiting, f.PendingAt).
			andIf(f.SessionID != "", `session_id = ?`, f.SessionID).add(`)`)
		source = "waiting"
	}
	return read(ctx, s, query.add(`SELECT `+approvalColumns+` FROM `+source+` WHERE true`).
		andIf(f.Application != "", `application = ?`, f.Application).
		andIf(f.SessionID != "", `session_id = ?`, f.SessionID).
		page("created_at", f.Page), approvalFields)
}

// ClaimNotices implements store.Approvals.
func (s *Store) ClaimNotices(ctx context.Context, now, until time.Time, batch int) ([]store.Approval, error) {
	claim := statement(`WITH due AS MATERIALIZED (SELECT id FROM approvals WHERE `+waiting+` AND notice_due_at <= ?
		ORDER BY notice_due_at LIMIT ?`, now, now, max(batch, 0)).add(s.engine.SkipLocked()).
		add(`) UPDATE approvals SET notice_attempts = notice_attempts + 1, notice_due_at = ?
		WHERE id IN (SELECT id FROM due) RETURNING `+approvalColumns, until)
	var claimed []store.Approval
	err := s.write(ctx, Timeout, func(ctx context.Context, tx *sql.Tx) (err error) {
		claimed, err = collect(ctx, tx, claim, approvalFields)
		return err
	})
	if err != nil {
		return nil, err
	}
	return claimed, nil
}

// RescheduleNotice implements store.Approvals.
func (s *Store) RescheduleNotice(ctx context.Context, id string, due time.Time) error {
	return s.write(ctx, Timeout, func(ctx context.Context, tx *sql.Tx) error {
		changed, err := statement(`UPDATE approvals SET notice_due_at = ? WHERE id = ?`, nullable(due), id).run(ctx, tx)
		if err == nil && changed == 0 {
			return store.ErrNotFound
		}
		return err
	})
}
