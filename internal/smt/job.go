package smt

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/remit-authz/remit/internal/policy/condition"
	"github.com/remit-authz/remit/internal/smt/solve"
	"github.com/remit-authz/remit/internal/smt/z3"
)

// job is one comparison's claim on the pool. It takes a slot when it first needs the solver.
type job struct {
	pool     *Pool
	ctx      context.Context
	cancel   context.CancelCauseFunc
	seated   bool
	process  *z3.Process
	releases []func()
}

func (p *Pool) begin(ctx context.Context) *job {
	ctx, stopTimer := p.WithTimeout(ctx)
	ctx, cancel := context.WithCancelCause(ctx)
	unwatch := context.AfterFunc(p.closed, func() { cancel(errClosed) })
	return &job{pool: p, ctx: ctx, cancel: cancel, releases: []func(){stopTimer, func() { unwatch() }}}
}

func (j *job) end() {
	if p := j.pool; j.process != nil {
		p.mutex.Lock()
		if p.closed.Err() == nil && j.process.Requests() < requestsPerProcess {
			p.idle = append(p.idle, j.process)
		} else {
			defer j.process.Close()
		}
		p.mutex.Unlock()
	}
	for _, release := range j.releases {
		release()
	}
}

// guard turns a panic, such as the evaluator's on too much work, into an error.
func (j *job) guard(work func() error) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			j.drop()
			err = fmt.Errorf("the comparison failed: %v", failure)
		}
		if err != nil && j.ctx.Err() != nil {
			err = context.Cause(j.ctx)
		}
	}()
	if err := j.ctx.Err(); err != nil {
		return err
	}
	return work()
}

func (j *job) drop() {
	if j.process != nil {
		j.process.Close()
		j.process = nil
	}
}

// find is solve.Find on one of the pool's processes.
func (j *job) find(goal *condition.Condition, confirm func(any) bool) (any, bool, error) {
	if goal == condition.Never {
		return nil, false, nil
	}
	if err := j.takeSeat(); err != nil {
		return nil, false, err
	}
	for {
		var err error
		started := j.process == nil
		if started {
			if j.process, err = z3.Start(j.ctx, j.pool.options.Path, j.pool.options.Timeout); err != nil {
				return nil, false, err
			}
		}
		value, found, err := solve.Find(j.ctx, j.process, goal, confirm)
		if _, fit := errors.AsType[solve.Undecided](err); err == nil || fit {
			return value, found, err
		}
		j.drop()
		// A process that was not new may have died while it was idle.
		if started || j.ctx.Err() != nil {
			return nil, false, err
		}
	}
}

func (j *job) takeSeat() error {
	p := j.pool
	switch {
	case j.seated:
		return nil
	case p.options.Path == "":
		return errNoSolver
	case p.closed.Err() != nil:
		return errClosed
	}
	if err := j.awaitTurn(); err != nil {
		return err
	}
	select {
	case p.slots <- struct{}{}:
	case <-j.ctx.Done():
		return j.ctx.Err()
	}
	timer := time.AfterFunc(p.options.Timeout/slowFraction, j.becomeSlow)
	j.seated, j.releases = true, append(j.releases, func() { timer.Stop(); <-p.slots })
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		j.process, p.idle = p.idle[last], p.idle[:last]
	}
	return nil
}

func (j *job) becomeSlow() {
	select {
	case j.pool.slow <- struct{}{}:
		<-j.ctx.Done()
		<-j.pool.slow
	default:
		j.cancel(errBusy)
	}
}

// awaitTurn waits for the caller's other comparison, so that a flood from one caller queues behind itself.
func (j *job) awaitTurn() error {
	p := j.pool
	caller, named := j.ctx.Value(callerKey{}).(string)
	for named {
		p.mutex.Lock()
		running, busy := p.callers[caller]
		if !busy {
			running = make(chan struct{})
			p.callers[caller] = running
		}
		p.mutex.Unlock()
		if !busy {
			j.releases = append(j.releases, func() {
				p.mutex.Lock()
				defer p.mutex.Unlock()
				delete(p.callers, caller)
				close(running)
			})
			break
		}
		select {
		case <-running:
		case <-j.ctx.Done():
			return j.ctx.Err()
		}
	}
	return nil
}
