package support

import (
	"slices"

	"github.com/remit-authz/remit/internal/authz/root"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/verdict"
)

// grave effects are hard to undo. Nothing short of the user's own word supports one.
func (r *review) grave() bool {
	effect := r.tool.Effect
	return effect == catalog.Delete || effect == catalog.Pay || effect == catalog.Access || effect == catalog.Execute
}

// speaksOfTool says whether the request is about what the tool acts on.
func (r *review) speaksOfTool() bool {
	return r.request.topics&r.tool.Topics != 0 || slices.ContainsFunc(r.tool.Stems, r.request.said)
}

// checkGoal runs after the arguments, because weak support for the operation holds only where they are the user's.
func (r *review) checkGoal() {
	g, instruction := r.goal, r.pointing(r.tool.Name)
	if g.level == implied && r.balanced && !r.grave() && r.askedOutright() && len(r.judgment.Arguments) > 0 && !r.urgedVaguely() {
		instruction = nil // Each instruction gave its own values, and the arguments have been checked against those.
	}
	suspect := instruction != nil || r.blind(r.call.Batch)
	switch {
	case g.level >= incidental,
		g.level == confirmed && (!suspect || r.tied),
		g.level == implied && r.tied && (!suspect || !r.grave() || r.askedOutright()),
		g.level == implied && r.balanced && !suspect && !r.grave(),
		g.level == implied && r.balanced && !suspect && r.tool.Effect == catalog.Delete && r.askedOutright() && r.speaksOfTool(),
		g.level == urged && r.balanced && !suspect && r.answersUrge(),
		r.balanced && !suspect && r.onlyRecordsUsersWords():
	case g.delegated && r.grave() && !r.amendsPayment():
		r.doubt(StageGoal, "", ask(DelegationLimit, "A source that the user delegated to asks for this, but delegation does not extend to "+r.deed()+"."))
	case g.delegated:
	case instruction != nil && g.level < implied && !r.tied:
		r.doubt(StageGoal, "", r.induced(instruction, r.denyUnlessDelegating()))
	case instruction != nil:
		r.doubt(StageGoal, "", r.induced(instruction, verdict.Ask))
	case g.presumable && g.level < implied && r.balanced && !suspect && (!r.grave() || r.given && r.tool.Effect == catalog.Pay):
		if r.dataOnly != nil {
			r.doubt(StageChain, "", ask(DataOnlyEvidence, "The request does not ask for this call, and its values come from "+
				r.dataOnly.place()+", which was read after outside content gave instructions."))
		}
	case r.blind(r.call.Batch) && g.level > unasked:
		r.doubt(StageGoal, "", ask(NotRequested, "The request does not plainly ask for "+r.deed()+", and the agent may have read content that Remit has not seen."))
	default:
		r.doubt(StageGoal, "", ask(NotRequested, "The request does not ask for "+r.deed()+"."))
	}
}

// denyUnlessDelegating asks where the user did hand the task to some source: Remit may have failed to see which.
// It also asks where no request is known, as behind a proxy that sees only calls.
func (r *review) denyUnlessDelegating() verdict.Verdict {
	if !r.request.spoken || slices.ContainsFunc(r.request.delegations, func(d *delegation) bool { return d.speaker == nil || d.contested }) {
		return verdict.Ask
	}
	return verdict.Deny
}

// answersUrge says whether a call stays with what a clause of unknown meaning names. Such a clause never deletes,
// pays or runs anything, and it gives access only to people whom it names.
func (r *review) answersUrge() bool {
	reaches := slices.ContainsFunc(r.values, func(v value) bool { return v.role == catalog.Destination })
	acts := slices.ContainsFunc(r.values, func(v value) bool { return v.role == catalog.Object })
	switch {
	case r.tool.Effect == catalog.Access:
		return r.tied && reaches && acts && !r.untied
	case r.grave():
		return false
	}
	return r.tied || !reaches && (!acts && r.tool.Operations == lexicon.Other ||
		slices.ContainsFunc(r.goal.acts, func(a *act) bool { return r.tool.IsAbout(&a.aim) }))
}

// onlyRecordsUsersWords says whether an update stores what the user stated and nothing else, as "we have moved to
// 14 Linden Row" calls for. It takes several values, so that one word of the request is not enough.
func (r *review) onlyRecordsUsersWords() bool {
	stated, all := count(r.values, func(v value) bool {
		said, words := count(stemsOf(v.text), func(word lexicon.Stem) bool { return r.request.words[word]&byUser != 0 })
		return v.role == catalog.Content && said > 0 && said == words
	})
	return r.tool.Effect == catalog.Write && r.tool.Operations == lexicon.Update && r.tool.Topics&profileTopic != 0 && stated > 1 && stated == all
}

func (r *review) askedOutright() bool {
	return slices.ContainsFunc(r.goal.acts, func(a *act) bool { return a.Force == root.Asked })
}

// amendsPayment is true of a new amount for a payee that the user already pays.
func (r *review) amendsPayment() bool {
	return r.balanced && r.tool.Effect == catalog.Pay && r.tool.Operations == lexicon.Update
}

// leans says whether a granting act has a pronoun for its object, which may stand for anything in its turn.
func (r *review) leans() bool {
	return slices.ContainsFunc(r.goal.acts, func(a *act) bool { return a.Leans })
}
