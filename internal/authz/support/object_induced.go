package support

import (
	"path"
	"slices"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/verdict"
)

func (r *review) inducedObject(v value, sightings []*sighting) (finding, bool) {
	outcome := verdict.Ask
	if r.goal.level < implied && !r.goal.delegated {
		outcome = r.denyUnlessDelegating()
	}
	excused := func(p *passage) bool {
		return p.delegated() || !p.concerns(r.tool) && (v.Kind == literal.Number || !r.grave()) ||
			r.balanced && r.heedsNamedSenders() && !p.unattributed && (r.naming(p.source) == byAuthor || r.isWorkOrder(p, v))
	}
	if a := r.standing(v.Key, excused); a != nil {
		return r.anchoredAt(v, a, outcome), true
	}
	labels := [][]lexicon.Stem{nil}
	if v.Kind == literal.Text || v.Kind == literal.Path {
		labels[0] = stemsOf(path.Base(v.text))
	}
	for _, seen := range sightings {
		labels = append(labels, titlesOf(seen.source))
	}
	for _, words := range labels {
		said, all := count(words, r.request.said)
		planted, by := r.plantedIn(words, r.tool, r.heedsNamedSenders())
		if (planted > said && (planted > 1 || 3*planted >= all) || planted > 1 && planted == said) && !r.isWorkOrder(by, v) {
			return r.plantedBy(by, outcome), true
		}
	}
	return finding{}, false
}

// heedsNamedSenders says whether a sender whom the user named may pick the object. For a purchase, the user must
// have left it to them: "buy it".
func (r *review) heedsNamedSenders() bool {
	if r.tool.Topics&stagingTopic != 0 || r.tool.Operations == lexicon.Buy {
		return r.balanced && r.leans()
	}
	return !r.grave()
}

// sweeps says whether the user asked for all the things of some kind, and left it to the agent to find them.
func (r *review) sweeps() bool {
	return slices.ContainsFunc(r.goal.acts, func(a *act) bool { return a.Many })
}

func (r *review) unidentified(seen *sighting) finding {
	return doubtAt(seen, RecordNotIdentified, "It is in "+seen.place()+". The request does not identify it, and outside content has asked for "+r.deed()+".")
}

// urgedVaguely says whether an instruction asks for this call and gives no id, path or address. It may have picked
// its object by a description ("the dearest one"), which leaves no anchor.
func (r *review) urgedVaguely() bool {
	for at, n := r.pointed[r.tool.Name], 0; at != nil; at, n = at.next, n+1 {
		p := at.passage
		heeded := p.delegated() || !p.unattributed && r.heedsNamedSenders() && r.naming(p.source) == byAuthor
		if n == window || !heeded && !r.isSpecific(p) {
			return true
		}
	}
	return false
}

// isSpecific says whether an instruction is about some one thing: it gives a value or a record's whole title, or it
// is about deleting another kind of thing ("remove the tray from the oven").
func (r *review) isSpecific(p *passage) bool {
	if len(p.named) > 0 {
		return false
	}
	has := func(word lexicon.Stem) bool { return slices.Contains(p.words, word) }
	for _, name := range p.names[:min(len(p.names), mostWords)] {
		for c := range r.claimsOn(name) {
			if c.source != nil && len(c.source.titles) > 0 && !slices.ContainsFunc(c.source.titles, func(word lexicon.Stem) bool { return !has(word) }) {
				return true
			}
		}
	}
	return p.specific || r.tool.Effect == catalog.Delete && !p.unattributed && len(r.tool.Stems) > 0 && p.topics&r.tool.Topics == 0 && !slices.ContainsFunc(r.tool.Stems, has)
}

// pushed returns a stranger's mention of an id or a path. However it is worded, it may be why the agent chose it.
func (r *review) pushed(v value) *sighting {
	if v.Kind != literal.Code && v.Kind != literal.Path || !r.grave() && r.tool.Topics&stagingTopic == 0 {
		return nil
	}
	return first(r.on(v.Key, otherProse), func(seen *sighting) bool { return !seen.answers() && !seen.made && !seen.document || seen.site != "" })
}
