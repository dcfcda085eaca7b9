package provenance

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/reading/found"
)

func (o *observation) place() *Place { return (&part{record: &o.records[0]}).place(0, 0) }

func (p *part) place(start, end int) *Place {
	const longestName = 80
	name := cmp.Or(p.name(), p.Source)
	if len(name) > longestName {
		name = path.Base(name)
		name = strings.ToValidUTF8(name[:min(len(name), longestName)], "")
	}
	return &Place{Observation: p.Observation, Key: p.key, Name: name, Start: start, End: end, Field: p.slot != found.Prose, Ordinal: p.ordinal}
}

// name is what people call a record: the nearest id, or else what it was fetched by.
func (in *record) name() string {
	for at := in; at != nil; at = at.parent {
		for field := at.first; field != nil; field = field.next {
			if field.isID() {
				return field.text
			}
		}
	}
	if in.call == nil || in.call.searches || in.Listing {
		return ""
	}
	locates := func(t literal.Value) bool { return t.Kind == literal.Path || t.Kind == literal.URL }
	return in.call.terms[max(0, slices.IndexFunc(in.call.terms, locates))].Key
}

func (p *part) isID() bool {
	key := strings.Trim(p.key, "_")
	return p.slot == found.Object && (strings.EqualFold(key, "id") || strings.EqualFold(key, "number") || strings.EqualFold(key, "key"))
}
