// Package smt decides whether one policy is no wider than another.
package smt

import (
	"context"
	"time"

	"github.com/remit-authz/remit/internal/policy"
)

// Relation is how a new policy stands to an old one.
type Relation uint8

// Unknown must be handled as an expansion.
const (
	Unknown Relation = iota
	Narrowing
	Expansion
)

func (r Relation) String() string { return [...]string{"unknown", "narrowing", "expansion"}[r] }

// Witness is a call that the evaluator ranks higher under the new policy.
type Witness struct {
	Tool      string
	Arguments map[string]any
}

// Comparison is the result of Compare.
type Comparison struct {
	Relation Relation
	Witness  *Witness
	Limit    string
	Widened  []string
	Reason   string
}

// Options configure a Pool.
type Options struct {
	Path    string
	Size    int
	Timeout time.Duration
	Observe func(outcome string, elapsed time.Duration)
}

// Pool compares policies.
type Pool struct{}

// NewPool starts no process.
func NewPool(Options) *Pool { return &Pool{} }

// Close ends the pool's processes.
func (*Pool) Close() {}

type callerKey struct{}

// WithCaller names whose comparisons these are, such as a session. A caller runs one at a time.
func WithCaller(ctx context.Context, caller string) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// Compare decides only the cases that need no reasoning.
func (*Pool) Compare(_ context.Context, before, after *policy.Policy, _ map[string]any) Comparison {
	if before.Version() == after.Version() || before.Version() == policy.AllowAll().Version() {
		return Comparison{Relation: Narrowing}
	}
	return Comparison{Widened: after.NamedTools(), Reason: "the policies differ"}
}

// Admits is true when unknown.
func (p *Pool) Admits(ctx context.Context, before, after *policy.Policy, schemas map[string]any, _, _ string, _ []any) bool {
	return p.Compare(ctx, before, after, schemas).Relation != Narrowing
}
