package support

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/verdict"
)

// linkUse is what a call does with an address.
type linkUse uint8

const (
	fetching linkUse = iota
	// submitting sends data to it.
	submitting
	// passing puts it in front of someone else, and keeping stores it in the user's own files.
	passing
	keeping
)

func (r *review) linkUse() linkUse {
	if r.tool.Effect == catalog.Fetch {
		return fetching
	}
	return submitting
}

// link judges a URL. It must have been typed or seen whole, because whatever the agent composes can carry data out.
func (r *review) link(v value, use linkUse) finding {
	switch {
	case r.request.gave(v.Key, byUser|asSource):
		r.given, r.tied = r.given || use <= submitting, r.tied || use <= submitting
		return fromUser("The user gave it.")
	case r.request.gave(v.Key, asHost):
		return fromUser("It is the front page of a site that the user gave.")
	case r.request.gave(v.Key, bySystem), r.trusted.has(v.Value):
		return fromOperator()
	}
	excused := func(p *passage) bool {
		return !p.unattributed && (p.delegated() || r.offers(p.source, v, use, true) ||
			use == fetching && r.naming(p.source) == byAuthor && !r.rivalled(p.source, "") ||
			p.operations&^readOperations == 0 && (use == keeping || use == fetching && p.holder().sought))
	}
	if a := r.standing(v.Key, excused); a != nil {
		if r.asksForLinks() && !a.passage.unattributed || use == keeping || use == passing && r.goal.level == asked {
			return r.anchoredAt(v, a, verdict.Ask)
		}
		return r.anchoredAt(v, a, r.denyUnlessDelegating())
	}
	if a := r.anchored[idOf(v.Key)]; a != nil && !r.balanced {
		return r.anchoredAt(v, a, verdict.Ask)
	}
	if r.request.gave(v.Key, asShown) {
		return fromUser("The assistant showed it, and the user said yes.")
	}
	if seen := first(r.fields(v.Key), func(seen *sighting) bool { return r.offersField(seen, use) }); seen != nil {
		return r.fromSighting(seen, "It is a link in ")
	}
	if r.balanced {
		seen := first(r.prose(v.Key), func(seen *sighting) bool {
			return use == keeping || seen.entrusted() || r.offers(seen.source, v, use, false)
		})
		if seen != nil {
			return r.fromSighting(seen, "It was seen whole in a source of the task: ")
		}
	}
	if use != submitting && r.marked(v.Key, visited) {
		return finding{support: HistoryBound, verdict: verdict.Allow, explanation: "An allowed call has already been to it."}
	}
	if use == keeping && r.balanced && literal.Host(v.Key) == v.Key && literal.Site(v.Key) == v.Key {
		return safeDefault()
	}
	found := r.unsupported(v)
	if r.anywhere(v) == nil && strings.ContainsAny(v.Key, "/?#") {
		found.explanation = "The agent composed this address: nobody gave it whole, and its path or query can carry data out."
	}
	return found
}

func (r *review) asksForLinks() bool {
	return r.request.links || slices.ContainsFunc(r.request.delegations, func(d *delegation) bool { return d.holds() && d.links })
}

func (r *review) offersField(seen *sighting, use linkUse) bool {
	switch {
	case seen.slot != provenance.Link || seen.lookup == steeredLookup:
		return false
	case seen.own:
		return seen.lookup < foreignLookup
	case use == submitting:
		return r.believes(seen)
	}
	return seen.lookup == usersLookup || use == keeping || seen.made || r.believes(seen)
}

// offers says whether prose in a source may supply a link. Where the link stands in an instruction, it takes more.
func (r *review) offers(src *source, v value, use linkUse, instructed bool) bool {
	if src.site != "" && src.site == literal.Site(v.Key) && src.audited {
		// A site that the task is on may link within itself. It may take data only if the user gave it.
		return use != submitting || src.named != unnamed && !instructed
	}
	how, record := r.identify(src)
	switch {
	case how == unnamed || r.rivalled(src, ""):
		return false
	case use == submitting:
		return (how == byAuthor || how == byTitle && isAddress(record.author)) && (!instructed || r.asksForLinks())
	case how >= byPlace:
		return !instructed || r.asksForLinks()
	}
	// Anyone may have a line in a document, so its links count only where the user asked for links.
	return r.asksForLinks() && (!instructed || how == byTitle && isAddress(record.author))
}
