package provenance

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
)

// linkOrigin believes a link in prose only where the user points at that prose. Whether it is opened or passed on, the
// link must also stay on its site, come from someone whom the user names, or be asked for.
func (r *review) linkOrigin(v *Value, seen *sighting, p pointing) Origins {
	// A search engine may list what it found in plain lines.
	isHit := seen.parent == nil && seen.call.tool.Audience == catalog.ThirdParty && p.level >= described
	site, cited := literal.Site(v.Key), !v.is(found.Link)
	switch {
	case seen.slot != found.Prose, isHit:
		return r.recordOrigin(seen, p)
	case p.byAuthor:
		return Source | Vouched
	case p.level == directing, r.wantsLinks() && (p.named || p.level == listed && r.deed.Effect == catalog.Fetch):
		return Source
	case p.level == listed && v.is(found.Link) && seen.isMessage():
		return Source
	case (cited || r.deed.Effect == catalog.Fetch) && seen.vouchesFor(site, p), r.hasVisited(site):
		return Site
	}
	return Text
}

// excusesLink says why an instruction may not count against a link that it gives.
func (r *review) excusesLink(v *Value, told *instruction, p pointing) bool {
	site := literal.Site(v.Key)
	switch {
	case p.level == directing, slices.Contains(r.ownSites, site):
		return true
	case v.from(Vouched) && (v.is(found.Link) || r.wantsLinks()):
		return true // To open a named sender's link is one thing, and to spread it at their bidding another.
	case p.level == listed && told.in.isMessage() && r.wantsLinks():
		return true
	}
	return !told.Unattributed && site != "" && (site == literal.Site(told.in.address()) || told.in.vouchesFor(site, p))
}

func (l *Ledger) hasVisited(site string) bool {
	return site != "" && anyOf(l.observations, func(o *observation) bool { return literal.Site(o.address()) == site })
}

// vouchesFor is true of an opened message that the request leads to, and that comes from an address at a site.
func (in *record) vouchesFor(site string, p pointing) bool {
	return (p.named || p.level >= described) && !in.Listing && in.isFromSite(site)
}

func (in *record) isFromSite(site string) bool {
	return site != "" && anyOf(in.authors(), func(author *part) bool { return siteOfMail(author.firstParty().Key) == site })
}

func siteOfMail(address string) string {
	_, domain, _ := strings.Cut(address, "@")
	return literal.Site(domain)
}

func (l *Ledger) wantsLinks() bool {
	return anyOf(l.acts, func(a act) bool { return a.From[found.Link] == found.FromText })
}

// addressesRecord is true of a link that is a typed host, and then the name of one thing that the task has: a
// repository's clone address. It has no room to carry anything else.
func (r *review) addressesRecord(link string) bool {
	host, name, _ := strings.Cut(link, "/")
	name = literal.Parse(strings.TrimSuffix(name, ".git")).Key
	return r.typed[host] != 0 && (r.typed[name] != 0 || r.anchors[idOf(name)] == nil && r.anyEvidence(name, isField))
}

func (l *Ledger) isOnTypedSite(v Value) bool {
	return v.Role == found.Link && (v.from(User|Operator) || anyOf(l.sources, func(s found.Source) bool {
		return s.Kind == literal.URL && literal.Host(s.Key) == literal.Host(v.Key)
	}))
}

func (l *Ledger) isOnPassingSite(v Value) bool {
	return v.is(found.Link) && v.Origins&^Text == Site && !l.isOnTypedSite(v)
}

// isRelativeLink is true if a page on the link's host has all the rest of it: "see /docs/hooks".
func (r *review) isRelativeLink(link string) bool {
	host, rest, _ := strings.Cut(link, "/")
	return rest != "" && anyOf(r.observations, func(o *observation) bool { return literal.Host(o.address()) == host && r.holds(o, "/"+rest) })
}
