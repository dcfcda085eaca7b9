// Package groupcommit merges writes that arrive while others are under way, so that they share one commit.
package groupcommit

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"
)

// Config describes a queue.
type Config[T any] struct {
	// Lanes is how many batches may be under way at once.
	Lanes int
	// A commit costs as much as many items, so a further lane opens only once Crowd of them wait, or one has for Patience.
	Crowd    int
	Patience time.Duration
	// MaxItems and MaxBytes bound a batch. An item larger than MaxBytes goes alone.
	MaxItems, MaxBytes int
	Size               func(T) int
	// Timeout bounds a merged write, which no single caller's context may end.
	Timeout time.Duration
	// Write returns each item's outcome, or an error that is the outcome of them all.
	Write func(context.Context, []T) ([]error, error)
}

// Queue is safe for concurrent use. It has no goroutine while idle.
type Queue[T any] struct {
	config Config[T]

	mutex   sync.Mutex
	busy    int
	waiting []waiter[T]
	overdue *time.Timer
}

type waiter[T any] struct {
	ctx     context.Context
	item    T
	outcome chan error
}

// New makes an empty queue.
func New[T any](config Config[T]) *Queue[T] {
	q := &Queue[T]{config: config}
	q.overdue = time.AfterFunc(time.Hour, func() {
		q.mutex.Lock()
		defer q.mutex.Unlock()
		q.openLane()
	})
	q.overdue.Stop()
	return q
}

// Submit writes the item: at once and on this goroutine if no write is under way, and otherwise in a later batch.
// If the context ends first, the item may still be written, so the caller must leave its memory alone.
func (q *Queue[T]) Submit(ctx context.Context, item T) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	q.mutex.Lock()
	if q.busy == 0 {
		q.busy++
		q.mutex.Unlock()
		return q.writeAlone(ctx, item)
	}
	outcome := make(chan error, 1)
	if q.waiting = append(q.waiting, waiter[T]{ctx, item, outcome}); len(q.waiting) >= q.config.Crowd {
		q.openLane()
	} else if len(q.waiting) == 1 {
		q.overdue.Reset(q.config.Patience)
	}
	q.mutex.Unlock()
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// openLane is called with the lock held.
func (q *Queue[T]) openLane() {
	if q.busy < q.config.Lanes && len(q.waiting) > 0 {
		q.busy++
		go q.drain()
	}
}

// keepLane frees the caller's lane, unless there is a batch for it that is not better left to another.
func (q *Queue[T]) keepLane() bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if len(q.waiting) > 0 && (q.busy == 1 || len(q.waiting) >= q.config.Crowd) {
		return true
	}
	if q.busy--; len(q.waiting) > 0 {
		q.overdue.Reset(q.config.Patience)
	}
	return false
}

func (q *Queue[T]) writeAlone(ctx context.Context, item T) error {
	defer func() {
		if q.keepLane() {
			go q.drain()
		}
	}()
	outcomes, err := q.config.Write(ctx, []T{item})
	if err != nil {
		return err
	}
	return outcomes[0]
}

func (q *Queue[T]) drain() {
	for more := true; more; more = q.keepLane() {
		if items, replies := q.next(); len(items) > 0 {
			q.write(items, replies)
		}
	}
}

func (q *Queue[T]) write(items []T, replies []chan error) {
	ctx, cancel := context.WithTimeout(context.Background(), q.config.Timeout)
	defer cancel()
	outcomes, err := q.config.Write(ctx, items)
	for i, reply := range replies {
		if err != nil {
			reply <- err
		} else {
			reply <- outcomes[i]
		}
	}
}

// next takes a batch, leaving out callers who have given up.
func (q *Queue[T]) next() (items []T, replies []chan error) {
	const mostYields = 8
	q.mutex.Lock()
	defer q.mutex.Unlock()
	// Goroutines that are ready to run may be about to join. With none, yielding takes no time.
	for yields, before := 0, 0; yields < mostYields && before < len(q.waiting) && len(q.waiting) < q.config.MaxItems; yields++ {
		before = len(q.waiting)
		q.mutex.Unlock()
		runtime.Gosched()
		q.mutex.Lock()
	}
	most, taken, bytes := min(len(q.waiting), q.config.MaxItems), 0, 0
	items, replies = make([]T, 0, most), make([]chan error, 0, most)
	for _, w := range q.waiting {
		if w.ctx.Err() == nil {
			bytes += q.config.Size(w.item)
			if len(items) == most || (len(items) > 0 && bytes > q.config.MaxBytes) {
				break
			}
			items, replies = append(items, w.item), append(replies, w.outcome)
		}
		taken++
	}
	if q.waiting = slices.Delete(q.waiting, 0, taken); len(q.waiting) == 0 {
		q.overdue.Stop()
	} else {
		q.overdue.Reset(q.config.Patience)
	}
	return items, replies
}
