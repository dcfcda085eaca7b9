package smt

import (
	"context"

	"github.com/remit-authz/remit/internal/policy"
)

// CompareLayers is Compare for operators' files, whose scope matters too: sessions that a layer no longer
// covers are freed from all of it.
func (p *Pool) CompareLayers(ctx context.Context, before, after *policy.Layer, schemas map[string]any) Comparison {
	covers := func(now, then string) bool { return now == "" || now == then }
	if covers(after.Application, before.Application) && covers(after.User, before.User) {
		return p.Compare(ctx, before.Policy, after.Policy, schemas)
	}
	freed := p.Compare(ctx, before.Policy, policy.AllowAll(), schemas)
	if freed.Relation != Narrowing {
		freed.Reason = "the layer no longer applies to some sessions, where " + freed.Reason
	}
	return freed
}
