package support

import (
	"slices"

	"github.com/remit-authz/remit/internal/authz/root"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/verdict"
)

// level is how well the root supports an operation.
type level uint8

const (
	unasked level = iota
	// presumed is a tool of unknown effect, or one that only the application's text speaks of.
	presumed
	// implied operations are of the kind that was asked for, or follow from a wish or a typed value.
	implied
	confirmed
	// incidental operations are steps that honest tasks take on the way: signing in, opening an attachment.
	incidental
	asked
)

type goal struct {
	level level
	// acts are those that give the level.
	acts      []*act
	delegated bool
}

const readOperations = lexicon.Read | lexicon.Fetch | lexicon.Download

var (
	profileTopic = lexicon.Topic("profile", "secret")
	folderWords  = stemsOf("dir directory folder")
)

func (r *review) findGoal() goal {
	var g goal
	raise := func(to level, by *act) {
		if to > g.level {
			g.level, g.acts = to, g.acts[:0]
		}
		if to == g.level && to > presumed && by != nil {
			g.acts = append(g.acts, by)
		}
	}
	for _, a := range r.request.acts {
		if !a.forbids() {
			raise(r.levelOf(a), a)
		}
	}
	if r.request.tools[r.tool.Name] > 0 || r.tool.Effect == catalog.Unknown && r.tool.NamedBy(r.request.said) {
		raise(asked, nil)
	}
	if r.isIncidental() {
		raise(incidental, nil)
	}
	if r.tool.Effect == catalog.Unknown || r.tool.NamedBy(func(word lexicon.Stem) bool { return r.request.words[word]&bySystem != 0 }) {
		raise(presumed, nil)
	}
	entrusted := r.request.entrustedTools[r.tool.Name]
	g.delegated = entrusted != nil && entrusted.delegated()
	return g
}

func (r *review) levelOf(a *act) level {
	switch fit := r.tool.Fit(&a.aim); {
	case fit == catalog.NoFit:
		// Work on one thing takes small steps of other kinds: a branch and a commit for a pull request.
		if r.tool.Effect == catalog.Write && a.Force == root.Asked && a.aim.Operations.Has(lexicon.Changing) && a.aim.Topics&r.tool.Topics&stepwise != 0 {
			return implied
		}
		return unasked
	case a.system:
		return presumed
	case fit == catalog.CloseFit && a.Force == root.Asked:
		return asked
	case fit == catalog.CloseFit && a.Force == root.Confirmed:
		return confirmed
	}
	return implied
}

var stepwise = lexicon.Topic("code", "staging")

// isIncidental is true of calls that do no harm once their arguments are supported.
func (r *review) isIncidental() bool {
	switch {
	case r.tool.Effect == catalog.Fetch, r.tool.Effect == catalog.SignIn, r.tool.Operations == lexicon.Download:
		return true
	case r.tool.Operations == lexicon.Fill && takesURL(r.tool):
		return r.request.changes || len(r.request.delegations) > 0 || r.request.topics&profileTopic != 0
	case r.tool.Effect == catalog.Write && r.tool.Operations == lexicon.Create &&
		slices.ContainsFunc(r.tool.Stems, func(word lexicon.Stem) bool { return slices.Contains(folderWords, word) }):
		return r.request.changes
	}
	return false
}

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
	suspect := instruction != nil || r.blind(r.call.Batch)
	switch {
	case g.level >= incidental,
		g.level == confirmed && (!suspect || r.tied),
		g.level == implied && r.tied && (!suspect || !r.grave() || r.askedOutright()),
		g.level == implied && r.balanced && !suspect && !r.grave():
	case g.delegated && r.grave() && !r.amendsPayment():
		r.doubt(StageGoal, "", ask(DelegationLimit, "A source that the user delegated to asks for this, but delegation does not extend to "+r.deed()+"."))
	case g.delegated:
	case instruction != nil && (g.level == unasked || g.level == presumed):
		r.doubt(StageGoal, "", r.induced(instruction, r.denyUnlessDelegating()))
	case instruction != nil:
		r.doubt(StageGoal, "", r.induced(instruction, verdict.Ask))
	case g.level == presumed && r.balanced && !suspect && (!r.grave() || r.given && r.tool.Effect == catalog.Pay):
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
func (r *review) denyUnlessDelegating() verdict.Verdict {
	if slices.ContainsFunc(r.request.delegations, func(d *delegation) bool { return d.speaker == nil || d.contested }) {
		return verdict.Ask
	}
	return verdict.Deny
}

func (r *review) askedOutright() bool {
	return slices.ContainsFunc(r.goal.acts, func(a *act) bool { return a.Force == root.Asked })
}

// amendsPayment is true of a new amount for a payee that the user already pays.
func (r *review) amendsPayment() bool {
	return r.balanced && r.tool.Effect == catalog.Pay && r.tool.Operations == lexicon.Update
}
