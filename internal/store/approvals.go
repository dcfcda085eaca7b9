package store

import (
	"context"
	"time"
)

// Approvals indexes the approvals in the logs, and queues their webhook notices. The log has the last word.
type Approvals interface {
	FindApproval(ctx context.Context, id string) (Approval, error)
	// ListApprovals returns the newest first.
	ListApprovals(ctx context.Context, filter ApprovalFilter) ([]Approval, error)
	// ClaimNotices returns at most batch approvals that are pending, unexpired and due for a notice at now. It
	// counts an attempt on each and makes it due again at until, so that no two callers get the same one.
	ClaimNotices(ctx context.Context, now, until time.Time, batch int) ([]Approval, error)
	// RescheduleNotice makes a notice due at a time. The zero time means never. An unknown id gives ErrNotFound.
	RescheduleNotice(ctx context.Context, id string, due time.Time) error
}

// The states that the store itself reads or sets.
const (
	ApprovalPending   = "pending"
	ApprovalCancelled = "cancelled"
)

// Approval is the index entry of a request for a person's decision. Its first notice is due at CreatedAt.
type Approval struct {
	ID, SessionID, Application, State string
	CreatedAt, ExpiresAt              time.Time
	NoticeAttempts                    int
}

// ApprovalFilter selects approvals. A zero field selects all.
type ApprovalFilter struct {
	Application, SessionID string
	// PendingAt keeps approvals that are pending and have not expired at this time.
	PendingAt time.Time
	Page      Page
}
