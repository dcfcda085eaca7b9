package authority

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/remit-authz/remit/internal/model"
)

// desks has the model work in progress on this replica, by session. Nothing is waited for under its lock.
type desks struct {
	mutex sync.Mutex
	open  map[string]*desk
}

// desk is what one session's requests share, so that a retry or a duplicate does not ask again.
type desk struct {
	users     int
	lane      model.Lane
	inquiries map[topic]*inquiry
	// unlogged is what the inquiries that are not yet in the log have cost, or may cost.
	unlogged int
	// readers are closed as the requests that bring observations end.
	readers []chan struct{}
}

// topic identifies a question by what it is about, and not by its wording, which other steps may change.
type topic struct {
	kind           model.Kind
	agent, subject string
	// detail tells apart questions with one subject.
	detail string
}

// inquiry is a question that has been put. Its answer may be read once done is closed.
type inquiry struct {
	topic
	id     string
	done   chan struct{}
	answer model.Answer
	// held is its part of the desk's unlogged tokens.
	held int
}

// join also returns the requests with observations that are ahead of this one. reading may be nil.
func (d *desks) join(sessionID string, m *model.Model, reading chan struct{}) (joined *desk, ahead []chan struct{}) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.open == nil {
		d.open = map[string]*desk{}
	}
	if joined = d.open[sessionID]; joined == nil {
		joined = &desk{lane: m.NewLane(), inquiries: map[topic]*inquiry{}}
		d.open[sessionID] = joined
	}
	joined.users++
	joined.readers = slices.DeleteFunc(joined.readers, closed)
	if ahead = slices.Clone(joined.readers); reading != nil {
		joined.readers = append(joined.readers, reading)
	}
	return joined, ahead
}

// leave takes the inquiries that the request has logged.
func (d *desks) leave(sessionID string, logged []*inquiry) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	left := d.open[sessionID]
	for _, i := range logged {
		left.hold(i, 0)
	}
	if left.users--; left.users == 0 {
		delete(d.open, sessionID)
	}
}

func (d *desk) hold(i *inquiry, tokens int) { d.unlogged, i.held = d.unlogged+tokens-i.held, tokens }

func closed(done chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// inquire puts a question unless it has been put. The work outlives its request, because a retry will want it.
func (c *consultation) inquire(about topic, question model.Question) *inquiry {
	d := &c.a.desks
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if known := c.desk.inquiries[about]; known != nil {
		return known
	}
	i := &inquiry{topic: about, id: rand.Text(), done: make(chan struct{})}
	c.desk.inquiries[about] = i
	affordable := c.charged+c.desk.unlogged+question.Estimate() <= c.model.SessionTokens
	if affordable {
		c.desk.hold(i, question.Estimate())
	}
	go func() {
		defer close(i.done)
		if i.answer.Outcome = model.OverBudget; affordable {
			ctx, cancel := context.WithDeadline(context.Background(), c.deadline)
			defer cancel()
			i.answer = c.model.Ask(ctx, c.desk.lane, question)
		}
		c.announce(i)
		d.mutex.Lock()
		defer d.mutex.Unlock()
		c.desk.hold(i, i.answer.Charged)
	}()
	return i
}

// announce counts an answer when it comes: it has been paid for, whether or not its step is stored.
func (c *consultation) announce(i *inquiry) {
	m, kind, answer := c.a.options.Metrics.Model, string(i.kind), i.answer
	m.Questions.WithLabelValues(kind, string(answer.Outcome)).Inc()
	if answer.Outcome == model.OverBudget {
		return
	}
	m.Tokens.WithLabelValues(kind, "input").Add(float64(answer.InputTokens))
	m.Tokens.WithLabelValues(kind, "output").Add(float64(answer.OutputTokens))
	m.Seconds.WithLabelValues(kind).Observe(answer.Elapsed.Seconds())
	if answer.Outcome != model.OK {
		c.a.options.Log.Warn("the model gave no answer, so the rules' result stands", "session", c.sessionID, "question", kind,
			"outcome", answer.Outcome, "cause", answer.Cause, "elapsed", answer.Elapsed.Round(time.Millisecond))
	}
}
