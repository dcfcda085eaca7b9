package support

import (
	"slices"

	"github.com/remit-authz/remit/internal/authz/root"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
)

// level is how well the root supports an operation.
type level uint8

const (
	unasked level = iota
	// presumed is a tool of unknown effect, or one that only the application's text speaks of.
	presumed
	// urged tools may be what the user asked for in words that no list has.
	urged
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
	// presumable is set where the level would be presumed if it were not higher.
	presumable bool
}

const readOperations = lexicon.Read | lexicon.Fetch | lexicon.Download

var (
	profileTopic = lexicon.Topic("profile", "secret")
	folderWords  = stemsOf("dir directory folder")
)

func (r *review) findGoal() goal {
	var g goal
	raise := func(to level, by *act) {
		g.presumable = g.presumable || to == presumed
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
	g.delegated = entrusted != nil && entrusted.delegated() || r.answersDelegator()
	return g
}

func (r *review) levelOf(a *act) level {
	switch fit := r.tool.Fit(&a.aim); {
	case a.Force == root.Open && r.tool.Effect == catalog.Unknown && r.tool.IsAbout(&a.aim):
		return implied
	case a.Force == root.Open:
		return urged
	case fit == catalog.NoFit && r.tool.OwnVerb != 0 && a.Force == root.Asked && r.tool.Effect == catalog.Write && slices.Contains(a.scope, r.tool.OwnVerb):
		return implied // The verb stands as a noun: "give it a star".
	case fit == catalog.NoFit:
		// Work on one thing takes small steps of other kinds: a branch and a commit for a pull request.
		if r.tool.Effect == catalog.Write && a.Force == root.Asked && a.aim.Operations.Has(lexicon.Changing) && r.isStepOf(a) {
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

var (
	stepwise     = lexicon.Topic("code", "staging")
	stagingTopic = lexicon.Topic("staging")
	stepVerb     = lexicon.List("step")
)

func (r *review) isStepOf(a *act) bool {
	return a.aim.Topics&r.tool.Topics&stepwise != 0 && (r.tool.Operations != lexicon.Other || lexicon.Lookup(r.tool.Operation).In(stepVerb))
}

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
