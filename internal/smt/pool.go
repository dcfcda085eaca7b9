package smt

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/remit-authz/remit/internal/smt/z3"
)

// Options configure a Pool. Zero values give the defaults.
type Options struct {
	// Path is the Z3 program, as Locate finds it. With none, whatever needs a solver is unknown.
	Path string
	// Size bounds the Z3 processes. Each takes about 30 MB, and at most 512. The default is 4.
	Size int
	// Timeout bounds one whole comparison, waiting included. The default is 5 seconds.
	Timeout time.Duration
	// Observe is told of each Compare, whose outcome is the Relation's name.
	Observe func(outcome string, elapsed time.Duration)
}

const (
	defaultSize    = 4
	defaultTimeout = 5 * time.Second
	// A comparison counts as slow once it has held a process for this fraction of the time-out.
	slowFraction = 10
	// Z3 keeps some memory from every query, so a process is replaced after this many requests.
	requestsPerProcess = 10_000
)

var (
	errNoSolver = errors.New("this needs the Z3 solver, which was not found: run make, or set REMIT_Z3")
	errTimeout  = errors.New("the comparison ran out of time")
	errBusy     = errors.New("the comparison is slow, and other slow ones are running")
	errClosed   = errors.New("the solver pool is closed")
)

// Pool compares policies with a bounded number of Z3 processes, which it starts when first needed.
type Pool struct {
	options Options
	slots   chan struct{}
	slow    chan struct{} // Half the slots, so that the others turn over quickly whatever is sent.
	closed  context.Context
	close   context.CancelFunc

	mutex   sync.Mutex
	idle    []*z3.Process
	callers map[string]chan struct{} // Each is closed when its caller's comparison ends.
}

// NewPool starts no process.
func NewPool(options Options) *Pool {
	options.Size = cmp.Or(max(options.Size, 0), defaultSize)
	options.Timeout = cmp.Or(max(options.Timeout, 0), defaultTimeout)
	p := &Pool{
		options: options,
		slots:   make(chan struct{}, options.Size),
		slow:    make(chan struct{}, max(options.Size/2, 1)),
		callers: map[string]chan struct{}{},
	}
	p.closed, p.close = context.WithCancel(context.Background())
	return p
}

// Close ends the processes, and with them any comparison that is using one.
func (p *Pool) Close() {
	p.close()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, process := range p.idle {
		process.Close()
	}
	p.idle = nil
}

// WithTimeout gives a series of questions the time of one comparison.
func (p *Pool) WithTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, p.options.Timeout, errTimeout)
}

type callerKey struct{}

// WithCaller names whose comparisons these are, such as a session. A caller uses one process at a time.
func WithCaller(ctx context.Context, caller string) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}
