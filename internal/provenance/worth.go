package provenance

import (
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
	case seen.slot == found.Prose && (role == catalog.Object || v.Kind == literal.URL) && seen.isReceiptFor(v):
		return Record
	case v.Kind == literal.URL && (role == catalog.Destination || seen.slot == found.Prose && !literal.IsDottedName(v.Text)):
		return r.linkOrigin(v, seen, p)
	case seen.slot == found.Prose:
		return r.proseOrigin(v, seen, p)
	case role == catalog.Credential && seen.slot != found.Secret:
		return Text
	case role == catalog.Destination:
		return r.partyOrigin(v, seen, p)
	}
	return r.recordOrigin(seen, p)
}

// isReceiptFor is true of the short answer to a change, which names what it made.
func (seen *sighting) isReceiptFor(v *Value) bool {
	return seen.made() && (seen.text == v.Text || len(seen.parts) == 1 && !strings.Contains(strings.TrimSpace(seen.Text), "\n"))
}

// proseOrigin believes a source, and an address book or a listing that answers in plain lines.
func (r *review) proseOrigin(v *Value, seen *sighting, p pointing) Origins {
	if p.level >= pointedAt {
		return r.sourceOrigin(v, seen, p)
	}
	switch v.ToolRole() {
	case catalog.Destination:
		if len(seen.records) == 1 && seen.returns(catalog.OwnRecords) && p.level >= described {
			return Source
		}
	case catalog.Object, catalog.Path, catalog.Option:
		if seen.parent == nil && (seen.child == nil || seen.Listing) && !seen.returns(catalog.Document) {
			return Record | r.recordOrigin(seen, p)&Described
		}
	}
	return Text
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
	case r.sendsOut(v), v.Kind == literal.Account && r.deed.Effect == catalog.Send, v.is(catalog.Destination) && seen.has(found.Party):
		return Text
	case grave && v.is(catalog.Option) && (v.Kind == literal.Number || strings.Contains(v.Key, ",")):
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
	// To name a record is not to name each entry of a list in it.
	if p.named && !seen.inList || seen.made() {
		return origins | Named
	} else if p.named || p.level >= described || r.rankOf(seen.record).leads() {
		return origins | Described
	}
	return origins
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
