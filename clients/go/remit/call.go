package remit

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// Result is what became of a call.
type Result struct {
	// Content is for the model: the tool's output or error, or the message of a call that did not proceed.
	Content
	Decision Decision
	// Err is the tool's own error.
	Err error
}

// runningCall is the context key for the id of an agent's call whose tool is running.
type runningCall struct{ agent *Session }

// Call checks a call, runs its tool if it may proceed, and holds the outcome for the next request: see [Session.Hold].
// A refusal or a tool's failure is a Result. An error means that the call could not be decided, and did not run.
func (s *Session) Call(ctx context.Context, call Call) (Result, error) {
	results, err := s.CallAll(ctx, call)
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

// CallAll is Call for calls that the model chose together. They are decided in order, and run in parallel.
func (s *Session) CallAll(ctx context.Context, calls ...Call) ([]Result, error) {
	calls = slices.Clone(calls)
	for i := range calls {
		calls[i].ID = s.claimID(calls[i])
	}
	decisions, err := s.Authorize(ctx, calls...)
	if err != nil {
		for _, call := range calls {
			s.usedIDs.Delete(call.ID)
		}
		return nil, err
	}
	results := make([]Result, len(calls))
	if len(calls) == 1 {
		results[0] = s.settle(ctx, calls[0], decisions[0])
		return results, nil
	}
	var running sync.WaitGroup
	for i, call := range calls {
		running.Go(func() { results[i] = s.settle(ctx, call, decisions[i]) })
	}
	running.Wait()
	return results, nil
}

// claimID gives an id that is the same when a call is made again after an ask or an outage. Models repeat their
// ids, and one decision must admit one run, so any other repeat gets a new one.
func (s *Session) claimID(call Call) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%s%q%q%q", s.salt, call.ID, call.Tool, call.Arguments))
	for repeat := 1; ; repeat++ {
		id := fmt.Sprintf("%.48s:%x:%d", url.QueryEscape(call.ID), digest[:8], repeat)
		if _, used := s.usedIDs.LoadOrStore(id, true); !used {
			return id
		}
	}
}

func (s *Session) settle(ctx context.Context, call Call, decision Decision) Result {
	if decision.Waiting() && s.client.approvalWait > 0 {
		decision = s.await(ctx, call, decision, s.client.approvalWait)
	}
	if decision.Waiting() {
		s.usedIDs.Delete(call.ID)
	}
	if !decision.GetProceed() {
		return Result{Content: Content{Text: decision.GetMessage(), IsError: true}, Decision: decision}
	}
	if !decision.Unchecked() {
		ctx = context.WithValue(ctx, runningCall{s}, call.ID)
	}
	result := Result{Decision: decision}
	if result.Content, result.Err = s.run(ctx, call); result.Err != nil {
		result.Content = Content{Text: result.Err.Error(), IsError: true}
	}
	s.Hold(decision, result.Content)
	return result
}

// await leaves the call waiting if the server cannot be asked.
func (s *Session) await(ctx context.Context, call Call, asked Decision, patience time.Duration) Decision {
	decisions, err := s.Await(ctx, patience, []Call{call}, []Decision{asked})
	if err != nil {
		s.client.log.WarnContext(ctx, "the outcome of an approval is not known", "tool", call.Tool, "cause", err)
		return asked
	}
	return decisions[0]
}

// run turns a panic into an error, because the caller could not recover one from a tool that runs in parallel.
func (s *Session) run(ctx context.Context, call Call) (content Content, err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			s.client.log.ErrorContext(ctx, "a tool panicked", "tool", call.Tool, "panic", recovered, "stack", string(debug.Stack()))
			err = errors.New("the tool failed")
		}
	}()
	tool := (*s.tools.Load())[call.Tool]
	if tool.Run == nil {
		return content, errors.New("this process has no function for that tool")
	}
	return tool.Run(ctx, call.Arguments)
}
