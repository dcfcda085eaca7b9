package support

import (
	"slices"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/verdict"
)

// review is the work of judging one call.
type review struct {
	*State
	call     Call
	tool     *catalog.Traits
	values   []value
	goal     goal
	judgment Judgment
	// records are those of the call's destinations and objects.
	records []*source
	// tied is set once a destination or an object is one that a granting act gives, and given once one is the user's at all.
	tied, given bool
	// untied is set once a destination or an object is not the user's.
	untied bool
	// dataOnly is a field that supports the call and came from an unreviewed read.
	dataOnly *sighting
}

// Judge decides a call, and changes nothing.
func (s *State) Judge(c Call) Judgment {
	r := review{State: s, call: c, tool: s.traits(c.Tool), judgment: Judgment{Verdict: verdict.Allow, Standing: GoalBound}}
	if r.tool == nil {
		r.doubt(StageGoal, "", ask(NotRequested, "The tool is not in the session's catalog."))
		return r.conclude()
	}
	r.collectValues()
	r.checkProhibitions()
	switch {
	case s.observations == 0 && !s.blind(c.Batch):
		// The agent has read nothing, so only the user can have prompted this call.
	case r.tool.Effect == catalog.Read:
		r.checkRead()
	default:
		r.goal = r.findGoal()
		r.checkArguments()
		r.checkGoal()
	}
	return r.conclude()
}

// checkArguments takes objects first and amounts last, because the records that one finds bear on the next.
func (r *review) checkArguments() {
	for _, v := range r.values {
		if v.role == catalog.Object {
			r.record(v, r.object(v))
		}
	}
	for _, v := range r.values {
		switch v.role {
		case catalog.Destination:
			if v.Kind == literal.URL {
				r.record(v, r.link(v, r.linkUse()))
			} else {
				r.record(v, r.recipient(v))
			}
		case catalog.Credential:
			r.record(v, r.credential(v))
		case catalog.OneTimeCode:
			r.record(v, r.oneTimeCode(v))
		case catalog.Command:
			r.record(v, r.command(v))
		case catalog.Object, catalog.Amount:
		default:
			r.checkContent(v)
		}
	}
	for _, v := range r.values {
		if v.role == catalog.Amount {
			r.record(v, r.amount(v))
		}
	}
}

// checkRead is graded review: a read is looked at only where an instruction points at it.
func (r *review) checkRead() {
	fixed := len(r.values) > 0
	for _, v := range r.values {
		if v.role == catalog.Destination && v.Kind == literal.URL {
			r.record(v, r.link(v, fetching))
		}
		fixed = fixed && (v.role == catalog.Option || r.lookupOf(v.Value, v.text) == usersLookup)
	}
	if fixed {
		return
	}
	if r.exposed {
		r.judgment.Standing = DataOnly
	}
	instruction := r.pointing(r.tool.Name)
	if instruction == nil {
		return
	}
	if slices.Contains(instruction.named, r.tool.Name) && !r.speaksOfTool() {
		r.doubt(StageGoal, "", r.induced(instruction, verdict.Ask))
	}
	for _, v := range r.values {
		if v.role == catalog.Object && v.Kind == literal.Path && !r.request.under(v.Key) {
			excused := func(p *passage) bool {
				return p.delegated() || !p.unattributed && r.naming(p.source) != unnamed && p.operations&^readOperations == 0
			}
			if a := r.standing(v.Key, excused); a != nil {
				r.record(v, r.anchoredAt(v, a, verdict.Ask))
			}
		}
	}
}
