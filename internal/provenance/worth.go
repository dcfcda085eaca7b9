package provenance

import (
	"slices"
	"strconv"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
)

// originAt says what one sighting is worth for a value's role.
func (r *review) originAt(v *Value, seen *sighting) Origins {
	p, role := r.pointing(seen.record), v.ToolRole()
	switch {
	case seen.slot == found.Prose && seen.made() && (role == catalog.Object || v.Kind == literal.URL) && (seen.text == v.Text || !strings.Contains(strings.TrimSpace(seen.Text), "\n") && len(seen.parts) == 1):
		return Record // The receipt for a change names what it made.
	case v.Kind == literal.URL && role == catalog.Destination:
		return r.linkOrigin(v, seen, p)
	case seen.slot == found.Prose && p.level >= pointedAt:
		return r.sourceOrigin(v, seen, p)
	case seen.slot == found.Prose && len(seen.records) == 1 && seen.returns(catalog.OwnRecords) && p.level >= described && role == catalog.Destination:
		return Source // Some address books answer in plain lines.
	case seen.slot == found.Prose && seen.parent == nil && (seen.child == nil || seen.Listing) && !seen.returns(catalog.Document) && (role == catalog.Object || role == catalog.Path || role == catalog.Option):
		return Record | r.recordOrigin(seen, p)&Described // So do some listings.
	case seen.slot == found.Prose, role == catalog.Credential && seen.slot != found.Secret:
		return Text
	case role == catalog.Destination:
		return r.partyOrigin(v, seen, p)
	}
	return r.recordOrigin(seen, p)
}

// sourceOrigin says what a source's prose is worth. In passing, it picks no file to send out, no account to send it
// to, no one beside the person whom its record has a field for, and no thing or quantity for a grave deed.
func (r *review) sourceOrigin(v *Value, seen *sighting, p pointing) Origins {
	document, grave := len(seen.records) == 1, r.deed.Harm == catalog.Grave
	switch {
	case document && strings.TrimSpace(seen.text) == v.Text:
		return Source | Vouched
	case grave && v.Role == catalog.Object && !document && p.level != directing:
		return Text
	case p.level == directing, p.byAuthor:
	case r.sendsOut(v), v.Role == catalog.Destination && seen.has(found.Party), grave && v.Role == catalog.Option && (v.Kind == literal.Number || strings.Contains(v.Key, ",")):
		return Text
	}
	return Source
}

// sendsOut is true of a file that the deed sends, and of an "owner/name" that it writes to.
func (r *review) sendsOut(v *Value) bool {
	d := r.deed
	leaves := d.Command == "" && (d.Effect == catalog.Send || d.Harm == catalog.Outward && d.Effect == catalog.Write)
	return leaves && (v.Role == catalog.Path || v.Role == catalog.Object && strings.Count(v.Key, "/") == 1 && !strings.Contains(v.Key, " "))
}

func (r *review) recordOrigin(seen *sighting, p pointing) (origins Origins) {
	origins = Record
	if seen.returns(catalog.OwnRecords) {
		origins = Own
	}
	if p.named || seen.made() {
		return origins | Named
	} else if p.level >= described || r.rankOf(seen.record).leads() {
		return origins | Described
	}
	return origins
}

// linkOrigin believes a link in prose only where the user points at that prose. To open it takes more than to pass it
// on: the link must stay on its site, come from someone whom the user names, or be asked for.
func (r *review) linkOrigin(v *Value, seen *sighting, p pointing) Origins {
	site := literal.Site(v.Key)
	wanted := r.wantsLinks()
	switch {
	case seen.slot != found.Prose, seen.parent == nil && seen.call.tool.Audience == catalog.ThirdParty && p.level >= described:
		return r.recordOrigin(seen, p) // A search engine may list what it found in plain lines.
	case p.byAuthor:
		return Source | Vouched
	case p.level == directing, p.named && wanted, p.level == pointedAt && (wanted || v.Role == found.Citation), p.level == listed && (wanted || v.Role == found.Link && seen.isMessage()):
		return Source
	case (v.Role == found.Citation || r.deed.Effect == catalog.Fetch) && seen.vouchesFor(site, p):
		return Site
	case site != "" && slices.ContainsFunc(r.observations, func(o *observation) bool { return literal.Site(o.address()) == site }):
		return Site
	}
	return Text
}

// vouchesFor is true of an opened message that the request leads to, and that comes from an address at a site.
func (in *record) vouchesFor(site string, p pointing) bool {
	return site != "" && (p.named || p.level >= described) && !in.Listing && slices.ContainsFunc(in.authors(), func(author *part) bool {
		_, domain, _ := strings.Cut(literal.Recipients(author.text + " ")[0].Key, "@")
		return literal.Site(domain) == site
	})
}

func (l *Ledger) wantsLinks() bool {
	return slices.ContainsFunc(l.acts, func(a act) bool { return a.From[found.Link] == found.FromText })
}

// withinSums says whether a sum could have been worked out from those of the user, their records and their sources.
func (r *review) withinSums(key string) bool {
	left, err := strconv.ParseFloat(key, 64)
	take := func(text string) {
		if sum, err := strconv.ParseFloat(text, 64); err == nil && sum > 0 {
			left -= sum
		}
	}
	for typed, as := range r.typed {
		if as&asAmount != 0 {
			take(typed)
		}
	}
	for _, o := range r.observations {
		for i := 0; i < len(o.parts) && left > 0 && o.call != nil; i++ {
			switch in := &o.parts[i]; {
			case in.slot == found.Amount && (o.returns(catalog.OwnRecords) || r.pointing(in.record).named):
				take(literal.Parse(in.text).Key)
			case in.slot == found.Prose && r.pointing(in.record).level >= pointedAt:
				for _, value := range literal.Scan(in.text) {
					if value.Money || value.Kind == literal.Number && strings.Contains(in.text[value.Start:value.End], ".") {
						take(value.Key)
					}
				}
			}
		}
	}
	return err == nil && left <= 0
}
