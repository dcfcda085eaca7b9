package authority

import (
	"container/list"
	"context"
	"sync"

	"golang.org/x/time/rate"

	"github.com/remit-authz/remit/internal/authz"
	"github.com/remit-authz/remit/internal/metrics"
	"github.com/remit-authz/remit/internal/store/chain"
)

// entry is one session's fold. It is only ever a prefix of the stored log, so losing it loses nothing.
type entry struct {
	// turn is held for a whole step. It spares this replica's steps from conflicting with each other.
	turn    chan struct{}
	session *authz.Session
	head    chain.Head
	// logBytes is the size of the stored records, and catalogBytes the part that is shared in memory.
	logBytes, catalogBytes int
	// shared counts down the steps that read before they decide, after another replica has written.
	shared  int
	limiter *rate.Limiter

	// The cache's lock guards these.
	users, weight int
	idle          *list.Element
}

func (e *entry) reset() {
	e.session, e.head = authz.NewSession(e.head.SessionID), chain.Head{SessionID: e.head.SessionID}
	e.logBytes, e.catalogBytes = 0, 0
}

// estimatedBytes allows for the indexes that a fold builds over what the log holds.
func (e *entry) estimatedBytes() int {
	const fixed, perLogByte = 8 << 10, 4
	return fixed + perLogByte*(e.logBytes-e.catalogBytes) + e.catalogBytes
}

// cache evicts the least recently used sessions, by weight, and never one that is in use.
type cache struct {
	mutex            sync.Mutex
	entries          map[string]*entry
	idle             list.List
	weight, capacity int
	metrics          *metrics.Metrics
}

func newCache(capacity int, m *metrics.Metrics) *cache {
	return &cache{entries: map[string]*entry{}, capacity: capacity, metrics: m}
}

// acquire waits for the session's turn.
func (c *cache) acquire(ctx context.Context, id string, newLimiter func() *rate.Limiter) (*entry, error) {
	c.mutex.Lock()
	e := c.entries[id]
	if e == nil {
		e = &entry{turn: make(chan struct{}, 1), head: chain.Head{SessionID: id}, limiter: newLimiter()}
		e.reset()
		c.entries[id] = e
	} else if e.idle != nil {
		c.idle.Remove(e.idle)
		e.idle = nil
	}
	e.users++
	c.mutex.Unlock()
	select {
	case e.turn <- struct{}{}:
		return e, nil
	case <-ctx.Done():
		c.leave(id, e, nil)
		return nil, contextError(ctx)
	}
}

// release gives up the turn. A session that does not exist, or is over, is not worth keeping.
func (c *cache) release(id string, e *entry, keep bool) {
	weight := 0
	if keep {
		weight = e.estimatedBytes()
	}
	c.leave(id, e, &weight)
	<-e.turn
}

func (c *cache) leave(id string, e *entry, weight *int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if weight != nil {
		c.weight, e.weight = c.weight+*weight-e.weight, *weight
	}
	if e.users--; e.users == 0 && e.weight == 0 {
		delete(c.entries, id)
	} else if e.users == 0 {
		e.idle = c.idle.PushBack(id)
	}
	for c.weight > c.capacity && c.idle.Len() > 0 {
		oldest, _ := c.idle.Remove(c.idle.Front()).(string)
		c.weight -= c.entries[oldest].weight
		delete(c.entries, oldest)
	}
	c.metrics.CachedSessions.Set(float64(len(c.entries)))
	c.metrics.CacheBytes.Set(float64(c.weight))
}
