// Package store defines what Remit keeps: each session's log, the indexes over the logs, and the controls
// that operators set. Its subpackages implement it on Postgres and SQLite.
package store

import (
	"context"
	"errors"
	"time"
)

var (
	// ErrConflict means that nothing was stored, because the sequence number was taken, the epoch had moved,
	// or a budget had no room.
	ErrConflict = errors.New("the log or the epoch has moved on")
	// ErrNotFound means that no row has this id.
	ErrNotFound = errors.New("not found")
	// ErrDisk and ErrReadOnly are why a database that answers could not write.
	ErrDisk     = errors.New("the database's disk is full or failing")
	ErrReadOnly = errors.New("the database is read-only, as a standby is")
)

// Store is safe for concurrent use, and by several processes. It keeps times to the microsecond, and returns
// them in UTC. Text comes back byte for byte. It refuses an id, application or user longer than limit.NameSize.
// A call ends with its context, or else after a time-out of the store's own.
type Store interface {
	Log
	Approvals
	Memory
	Budgets
	Search
	Controls
	Close() error
}

// Log keeps sessions.
type Log interface {
	// Append stores all of a step durably, or none of it. After an error other than ErrConflict, either may be so,
	// and the store may still be reading the step's body. Otherwise the caller may reuse it.
	Append(ctx context.Context, step Step) error
	// CheckWrites fails while the database is read-only, and from a write that its disk failed until one succeeds.
	CheckWrites(ctx context.Context) error
	// Load returns a session's records from a sequence number on, in order, and the epoch, from one snapshot.
	// An unknown session has no records.
	Load(ctx context.Context, sessionID string, from int64) (records []Record, epoch int64, err error)
	// ListSessions returns the newest first.
	ListSessions(ctx context.Context, filter SessionFilter) ([]SessionSummary, error)
	// Count counts the sessions that are live, and the approvals that are waiting, at a time.
	Count(ctx context.Context, now time.Time) (Counts, error)
	// DeleteSessions removes at most batch sessions, with their logs and approvals, that were over by one time
	// and had expired by another. Only expiry stops a replica with a cached fold from appending to a deleted log.
	DeleteSessions(ctx context.Context, overBy, expiredBy time.Time, batch int) (int, error)
}

// Record is the events of one step. It is one row, so a step is atomic without a transaction.
type Record struct {
	// Sequence numbers the first event. A session's first is 1.
	Sequence int64
	Time     time.Time
	// Body is written by package chain.
	Body  []byte
	Tally Tally
}

// Tally counts decisions by verdict.
type Tally struct{ Allowed, Asked, Denied int }

// Step is one append, with the changes to the indexes that its events imply.
type Step struct {
	SessionID string
	// Epoch is that of the controls under which the step was decided.
	Epoch  int64
	Record Record
	// Starts is set on a session's first step.
	Starts *Session
	// Retitles, where set, becomes the session's Title.
	Retitles string
	// Ends, where set, becomes the session's EndReason at the record's time, and cancels its pending approvals.
	Ends string
	// Requested are new approvals, and Settled gives the new state of the session's earlier ones by id.
	Requested []Approval
	Settled   map[string]string
	// Remembers is an approval that reaches beyond its call. A lasting one advances the epoch.
	Remembers *Remembered
	// Revokes ends one that was given in this session, and advances the epoch if that is a lasting one.
	Revokes *Revocation
	// Charges name each account once.
	Charges []Charge
	// Calls enter the search index. Forgets are the digests of values that no longer find the session's earlier calls.
	Calls   []Call
	Forgets []int64
}

// Session is the index entry of a log.
type Session struct {
	ID, Application, User string
	// Title is the start of the user's request.
	Title                         string
	Shadow                        bool
	StartedAt, ExpiresAt, EndedAt time.Time
	// EndReason is empty, and EndedAt zero, until the session is ended. Expiry sets neither.
	EndReason string
}

// EndStopped is the EndReason of a session that an admin stopped.
const EndStopped = "stopped"

// SessionSummary is a session with the sum of its records' tallies.
type SessionSummary struct {
	Session
	Tally Tally
}

// SessionFilter selects sessions. A zero field selects all.
type SessionFilter struct {
	Application, User string
	// StartedFrom is inclusive and StartedBefore is not.
	StartedFrom, StartedBefore time.Time
	// LiveAt keeps sessions that have not been ended and expire after this time, and OverAt keeps the others.
	LiveAt, OverAt time.Time
	// Refused keeps sessions with an ask or a deny.
	Refused bool
	Page    Page
}

// Page selects at most Size rows that sort after the row with this time and id. A zero time starts at the top,
// and a zero Size takes all.
type Page struct {
	Size      int
	AfterTime time.Time
	AfterID   string
}

// Counts are the gauges of a whole fleet.
type Counts struct{ LiveSessions, PendingApprovals int }
