package postgres

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/remit-authz/remit/internal/store"
	"github.com/remit-authz/remit/internal/store/pgtest"
	"github.com/remit-authz/remit/internal/store/storetest"
)

func eventually(t *testing.T, try func() error) {
	t.Helper()
	deadline := time.Now().Add(time.Minute)
	for err := try(); err != nil; err = try() {
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// awaitService waits until a plain step and a first step have both been stored.
func awaitService(t *testing.T, s store.Store) {
	t.Helper()
	n := 0
	eventually(t, func() error {
		n++
		id := "back" + strconv.Itoa(n)
		return errors.Join(s.Append(t.Context(), storetest.Starting(id)), s.Append(t.Context(), storetest.Plain(id, 2, "x")))
	})
}

// wantEveryCallToFail also wants the failure not to pass for an answer.
func wantEveryCallToFail(t *testing.T, ctx context.Context, s store.Store) {
	t.Helper()
	calls := storetest.Calls(s)
	names := slices.Collect(maps.Keys(calls))
	// Each call is made several times, so that some steps wait in the queue.
	for i, err := range storetest.Together(4*len(names), func(i int) error { return calls[names[i%len(names)]](ctx) }) {
		if err == nil || errors.Is(err, store.ErrConflict) || errors.Is(err, store.ErrNotFound) {
			t.Errorf("%s gave %v", names[i%len(names)], err)
		}
	}
}

func TestAStepIsOneRoundTrip(t *testing.T) {
	link := pgtest.NewLink(t, pgtest.URL(t))
	s := open(t, link.URL+"&pool_max_conns=1")
	n := 0
	for name, step := range map[string]func(id string) store.Step{
		"plain": func(id string) store.Step { return storetest.Plain(id, 1, "x") },
		"with every change": func(id string) store.Step {
			step := storetest.Starting(id)
			step.Requested, step.Settled, step.Ends = []store.Approval{{ID: id}}, map[string]string{id: "approved"}, "done"
			return step
		},
	} {
		// The first use prepares the statements, and the pool pings a connection that has been idle.
		var trips []int64
		for range 5 {
			n++
			before := link.Exchanges.Load()
			must(t, s.Append(t.Context(), step(strconv.Itoa(n))))
			trips = append(trips, link.Exchanges.Load()-before)
		}
		if slices.Min(trips) != 1 {
			t.Errorf("%s: %v round trips", name, trips)
		}
	}
}

func TestALostReplyIsNeitherSuccessNorConflict(t *testing.T) {
	url := pgtest.URL(t)
	link := pgtest.NewLink(t, url)
	s, witness, batches := open(t, link.URL), open(t, url), bareEngine(t, link.URL)
	for id, send := range map[string]func(store.Step) error{
		"plain": func(step store.Step) error { return s.Append(t.Context(), step) },
		"first": func(step store.Step) error {
			step.Starts = storetest.Starting(step.SessionID).Starts
			return s.Append(t.Context(), step)
		},
		"batch": func(step store.Step) error {
			_, err := batches.appendMany(t.Context(), []store.Step{step, storetest.Plain("beside", 1, "x")})
			return err
		},
	} {
		link.Losing.Store(true)
		if err := send(storetest.Plain(id, 1, pgtest.LostMark)); err == nil || errors.Is(err, store.ErrConflict) {
			t.Errorf("%s: got %v", id, err)
		}
		if got := bodies(t, witness, id); !slices.Equal(got, []string{pgtest.LostMark}) {
			t.Errorf("%s: stored %q", id, got)
		}
		if err := s.Append(t.Context(), storetest.Plain(id, 1, pgtest.LostMark)); !errors.Is(err, store.ErrConflict) {
			t.Errorf("%s: a second try gave %v", id, err)
		}
	}
}

func TestCallsToASilentServerEnd(t *testing.T) {
	for name, timeout := range map[string]time.Duration{"with the context": 200 * time.Millisecond, "by themselves": time.Hour} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			link := pgtest.NewLink(t, pgtest.URL(t))
			s := open(t, link.URL)
			ctx, cancel := context.WithTimeout(t.Context(), timeout)
			defer cancel()
			link.Silent.Store(true)
			if timeout < time.Hour {
				wantEveryCallToFail(t, ctx, s)
			} else if err := s.Append(ctx, storetest.Plain("s", 1, "x")); err == nil || ctx.Err() != nil {
				t.Errorf("got %v", err)
			}
			link.Silent.Store(false)
			awaitService(t, s)
		})
	}
}

func TestAcknowledgedStepsOutliveACrash(t *testing.T) {
	t.Parallel()
	server, err := pgtest.Start()
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	s := open(t, server.URL())

	const writers, stepsBeforeCrash = 16, 300
	var total atomic.Int64
	acknowledged := make([]int, writers)
	must(t, storetest.Together(writers, func(i int) error {
		for s.Append(t.Context(), storetest.Plain(strconv.Itoa(i), int64(acknowledged[i]+1), "x")) == nil {
			acknowledged[i]++
			if total.Add(1) == stepsBeforeCrash {
				return server.Kill()
			}
		}
		return nil
	})...)
	wantEveryCallToFail(t, t.Context(), s)

	must(t, server.Restart())
	awaitService(t, s)
	// The pool finds its dead connections as it uses them.
	for i, want := range acknowledged {
		var records []store.Record
		eventually(t, func() (err error) {
			records, _, err = s.Load(t.Context(), strconv.Itoa(i), 1)
			return err
		})
		if len(records) != want && len(records) != want+1 {
			t.Errorf("writer %d has %d records after %d were acknowledged", i, len(records), want)
		}
	}
}
