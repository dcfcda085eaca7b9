package remit

import (
	"context"
	"errors"
	"sync"
)

// backlog is what the server must take before it decides another call. All agents of a session share one.
type backlog struct {
	// sending is a lock that a caller can stop waiting for.
	sending chan struct{}
	mutex   sync.Mutex
	steps   []step
}

type step struct {
	send func(context.Context) error
	// grants marks a step whose absence permits nothing, so that it can be dropped if the server refuses it.
	grants bool
}

func newBacklog() *backlog { return &backlog{sending: make(chan struct{}, 1)} }

func (b *backlog) add(s step) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.steps = append(b.steps, s)
}

func (b *backlog) first() (s step, waits bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(b.steps) == 0 {
		return s, false
	}
	return b.steps[0], true
}

func (b *backlog) dropFirst() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.steps[0], b.steps = step{}, b.steps[1:]
}

// flush sends all that waits, in order.
func (b *backlog) flush(ctx context.Context) error {
	select {
	case b.sending <- struct{}{}:
		defer func() { <-b.sending }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for next, waits := b.first(); waits; next, waits = b.first() {
		err := next.send(ctx)
		if err == nil || next.grants && isFinal(err) {
			b.dropFirst()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isFinal(err error) bool {
	return Reason(err) != "" && !errors.Is(err, ErrUnavailable) && !hasReason(err, "RATE_LIMITED")
}
