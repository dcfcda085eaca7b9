package groupcommit

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

var errRefused, errDown = errors.New("refused"), errors.New("down")

// rig has one lane, whose writes take a second each. It runs on synctest's clock.
type rig struct {
	*Queue[string]
	recording sync.Mutex
	batches   [][]string
	outcomes  map[string]*error
}

func newRig() *rig {
	r := &rig{outcomes: map[string]*error{}}
	r.Queue = New(Config[string]{
		Lanes: 1, MaxItems: 3, MaxBytes: 10, Timeout: time.Minute, Size: func(s string) int { return len(s) }, Write: r.write,
	})
	return r
}

func (r *rig) write(ctx context.Context, items []string) ([]error, error) {
	r.recording.Lock()
	r.batches = append(r.batches, items)
	r.recording.Unlock()
	outcomes, duration := make([]error, len(items)), time.Second
	for i, item := range items {
		switch item {
		case "bad":
			outcomes[i] = errRefused
		case "down":
			return nil, errDown
		case "hang":
			duration = time.Hour
		}
	}
	select {
	case <-time.After(duration):
		return outcomes, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (r *rig) submit(ctx context.Context, items ...string) {
	for _, item := range items {
		outcome := new(error)
		r.outcomes[item] = outcome
		go func() { *outcome = r.Submit(ctx, item) }()
		synctest.Wait()
	}
}

func (r *rig) want(t *testing.T, failures map[string]error, batches ...[]string) {
	t.Helper()
	time.Sleep(2 * time.Minute)
	synctest.Wait()
	if !reflect.DeepEqual(r.batches, batches) {
		t.Errorf("got batches %v, want %v", r.batches, batches)
	}
	for item, outcome := range r.outcomes {
		if !errors.Is(*outcome, failures[item]) {
			t.Errorf("%s: got %v, want %v", item, *outcome, failures[item])
		}
	}
	if r.busy != 0 || len(r.waiting) != 0 {
		t.Errorf("left %d lanes busy and %d callers waiting", r.busy, len(r.waiting))
	}
}

func TestALoneCallerDoesNotWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, start := newRig(), time.Now()
		if err := errors.Join(r.Submit(t.Context(), "a"), r.Submit(t.Context(), "b")); err != nil || time.Since(start) != 2*time.Second {
			t.Errorf("two writes took %v: %v", time.Since(start), err)
		}
		r.want(t, nil, []string{"a"}, []string{"b"})
	})
}

func TestBatchesAreBoundedAndInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig()
		r.submit(t.Context(), "first", "a", "bad", "c", "12345", "67890", "d", "larger than a batch", "e")
		r.want(t, map[string]error{"bad": errRefused}, []string{"first"}, []string{"a", "bad", "c"},
			[]string{"12345", "67890"}, []string{"d"}, []string{"larger than a batch"}, []string{"e"})
	})
}

func TestASecondLaneOpensForACrowd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, start := newRig(), time.Now()
		r.config.Lanes, r.config.Crowd, r.config.Patience = 2, 3, time.Minute
		r.submit(t.Context(), "first", "a", "b")
		if err := r.Submit(t.Context(), "c"); err != nil || time.Since(start) != time.Second {
			t.Errorf("the crowd took %v: %v", time.Since(start), err)
		}
		r.want(t, nil, []string{"first"}, []string{"a", "b", "c"})
	})
}

func TestAHungWriteHoldsOthersUpOnlyBriefly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, start := newRig(), time.Now()
		r.config.Lanes, r.config.Crowd, r.config.Patience = 2, 3, 100*time.Millisecond
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		r.submit(ctx, "hang")
		r.submit(t.Context(), "a")
		time.Sleep(2 * time.Second)
		if err := r.Submit(t.Context(), "b"); err != nil || time.Since(start) != 3100*time.Millisecond {
			t.Errorf("two writes beside the hung one took %v: %v", time.Since(start), err)
		}
		r.want(t, map[string]error{"hang": context.DeadlineExceeded}, []string{"hang"}, []string{"a"}, []string{"b"})
	})
}

func TestACallerWhoGivesUpFailsNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig()
		early, cancelEarly := context.WithTimeout(t.Context(), 500*time.Millisecond)
		defer cancelEarly()
		late, cancelLate := context.WithTimeout(t.Context(), 900*time.Millisecond)
		defer cancelLate()
		sooner, cancelSooner := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancelSooner()
		r.submit(early, "alone")
		r.submit(sooner, "unsent")
		r.submit(late, "sent")
		r.submit(t.Context(), "a")
		ended := context.DeadlineExceeded
		r.want(t, map[string]error{"alone": ended, "unsent": ended, "sent": ended}, []string{"alone"}, []string{"sent", "a"})
	})
}

func TestTheLaneOutlivesAFailedOrHungBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig()
		r.submit(t.Context(), "first", "a", "down", "b", "hang", "c", "d", "last")
		ended := context.DeadlineExceeded
		r.want(t, map[string]error{"a": errDown, "down": errDown, "b": errDown, "hang": ended, "c": ended, "d": ended},
			[]string{"first"}, []string{"a", "down", "b"}, []string{"hang", "c", "d"}, []string{"last"})
	})
}
