// Package authority runs one step of a session: load, take in, compare, decide, append.
//
// Authority implements the API. Each method checks the credential that WithCredential put in its context, and
// fails only with an *Error.
package authority

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/authority/metrics"
	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/base/limit"
	"github.com/remit-authz/remit/internal/model"
	"github.com/remit-authz/remit/internal/smt"
	"github.com/remit-authz/remit/internal/store"
)

// Options configure an Authority. Only Store and Solver are needed.
type Options struct {
	Store  store.Store
	Solver *smt.Pool
	// Model is asked beside the rules. Nil is none.
	Model *model.Model
	// Keys are accepted beside the stored ones, by this replica alone.
	Keys []store.Key
	// CacheBytes bounds the memory of cached sessions. A miss costs one read and a fold. Default: 256 MiB.
	CacheBytes int
	// Rate is the requests a second that one key, or one session's agents, may make. Zero is no limit.
	Rate    int
	Metrics *metrics.Metrics
	Log     *slog.Logger
	Now     func() time.Time
}

// Authority is safe for concurrent use. Any number of them may share one store.
type Authority struct {
	remitv1.UnimplementedAuthzServiceServer
	options Options

	codec    *event.Codec
	inferred *limit.Cache[[sha256.Size]byte, *event.Catalog]
	linted   *lru.Cache[linted, struct{}]
	cache    *cache
	shown    *limit.Cache[string, shownApproval]
	// folding bounds the bytes of logs that are being folded.
	folding *semaphore.Weighted
	control atomic.Pointer[control]
	// loadingControl makes concurrent steps that see a new epoch load it once.
	loadingControl sync.Mutex
	keyLimiters    sync.Map
	asked          askedQuestions
	draining       chan struct{}
	drain          sync.Once
}

// New reads the controls, and starts nothing.
func New(ctx context.Context, options Options) (*Authority, error) {
	const defaultCacheBytes, shownBytes = 256 << 20, 16 << 20
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	if options.Metrics == nil {
		options.Metrics = metrics.New()
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	a := &Authority{
		options: options, codec: event.NewCodec(), inferred: event.NewCatalogCache(), draining: make(chan struct{}),
		cache: newCache(cmp.Or(options.CacheBytes, defaultCacheBytes), options.Metrics, options.Now),
		shown: limit.NewCache[string, shownApproval](shownBytes), folding: semaphore.NewWeighted(foldingBytes),
	}
	a.linted, _ = lru.New[linted, struct{}](lintedKept) // Only a size below 1 fails.
	if err := a.loadControl(ctx); err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err)
	}
	return a, nil
}

// Drain makes every wait for an approval answer now, so that a shutdown need not sit it out.
func (a *Authority) Drain() { a.drain.Do(func() { close(a.draining) }) }

// now has the precision of the log, so that a fold is the same before and after a reload.
func (a *Authority) now() time.Time { return a.options.Now().UTC().Truncate(time.Microsecond) }

// useStore measures one operation, and turns a failure into the API's error. ErrConflict passes through.
func (a *Authority) useStore(ctx context.Context, operation string, use func() error) error {
	began := time.Now()
	err := use()
	outcome := "ok"
	switch {
	case err == nil:
	case errors.Is(err, store.ErrConflict):
		outcome = "conflict"
	case errors.Is(err, store.ErrNotFound):
		err = errNotFound
	case errors.Is(ctx.Err(), context.Canceled):
		outcome, err = "cancelled", contextError(ctx)
	default:
		outcome, err = "error", storeUnavailable(err)
	}
	a.options.Metrics.StoreSeconds.WithLabelValues(operation, outcome).Observe(time.Since(began).Seconds())
	return err
}
