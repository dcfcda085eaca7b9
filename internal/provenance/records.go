package provenance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/base/undo"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/policy/grant"
	"github.com/remit-authz/remit/internal/reading/found"
)

// Records shows the audited results to a grant's bindings. It is good until the ledger changes.
func (l *Ledger) Records() grant.Records {
	return records{&review{Ledger: l, searchable: mostSearched}}
}

type records struct{ *review }

type boundRecord struct {
	records
	in *record
	// alone is set on the one record that the remit names.
	alone bool
}

// change is an allowed call that is no lookup. before is how many observations had been read by then.
type change struct {
	policy.Call
	keys   map[string]bool
	before int
}

func (l *Ledger) noteChange(c Call) {
	if c.Tool.Effect == catalog.Read && len(c.Tool.When) == 0 {
		return
	}
	added := change{Call: policy.Call{Tool: c.Tool.Name, Arguments: c.Arguments}, keys: map[string]bool{}, before: len(l.observations)}
	for _, argument := range literal.Arguments(c.Arguments) {
		for _, value := range literal.Recipients(argument.Text) {
			added.keys[value.Key] = true
		}
	}
	undo.Append(l.journal, &l.changes, added)
}

func (r records) Allowed() (calls []policy.Call) {
	for _, c := range r.changes {
		calls = append(calls, c.Call)
	}
	return calls
}

// Holding takes a result that repeats the id that it was fetched by for that record, and leaves out older copies.
func (r records) Holding(value string) (holding []grant.Record) {
	latest := copies{}
	for seen := range r.sightingsOf(literal.Parse(value).Key) {
		for in := seen.record; in != nil && seen.call != nil && seen.slot != found.Prose && latest.is(seen.observation); in = in.parent {
			holding = append(holding, boundRecord{records: r, in: in})
		}
	}
	return holding
}

// copies has the latest result of each lookup, if it is shown them newest first.
type copies map[string]*observation

func (c copies) is(o *observation) bool {
	if c[o.lookup()] == nil {
		c[o.lookup()] = o
	}
	return c[o.lookup()] == o || o.Listing // A listing's next page has the same terms.
}

// lookup is the same for audited results that one tool gave for the same terms.
func (o *observation) lookup() string { return fmt.Sprintf("%q %v", o.Tool, o.call.terms) }

func (b boundRecord) Tool() string { return b.in.Tool }

func (b boundRecord) Field(key string) (values []string) {
	for _, field := range b.in.fields(key) {
		if !b.wrote(field) {
			values = append(values, strings.TrimSpace(field.text))
		}
	}
	return values
}

func (in *record) fields(key string) (fields []*part) {
	for field := in.first; field != nil; field = field.next {
		if field.key == key && field.slot != found.Prose {
			fields = append(fields, field)
		}
	}
	outer, inner, nested := strings.Cut(key, ".")
	for child := in.child; child != nil && nested; child = child.sibling {
		if child.key == outer {
			fields = append(fields, child.fields(inner)...)
		}
	}
	return fields
}

// wrote says whether the session may have put a value in a field: an earlier call gave it together with the
// record's id, and no copy of the record had it there before that call.
func (r records) wrote(field *part) bool {
	key, ids := field.firstParty().Key, field.ids()
	if slices.Contains(ids, key) {
		return false
	}
	first := slices.IndexFunc(r.changes, func(c change) bool {
		return c.before <= field.ordinal && c.keys[key] && (len(ids) == 0 || anyOf(ids, func(id string) bool { return c.keys[id] }))
	})
	if first < 0 {
		return false
	}
	for seen := range r.sightingsOf(key) {
		if seen.ordinal < r.changes[first].before && seen.call != nil && seen.key == field.key && seen.slot != found.Prose && seen.isCopyOf(field.record) {
			return false
		}
	}
	return true
}

// ownID is the key of the record's id, or "".
func (in *record) ownID() string {
	for field := in.first; field != nil && !in.party; field = field.next {
		if field.isID() {
			return literal.Parse(field.text).Key
		}
	}
	return ""
}

// ids are those of the record and of all that hold it, and what it was fetched by.
func (in *record) ids() (ids []string) {
	for at := in; at != nil; at = at.parent {
		if id := at.ownID(); id != "" {
			ids = append(ids, id)
		}
	}
	for i := 0; in.call != nil && !in.call.searches && !in.Listing && i < min(len(in.call.terms), mostTerms); i++ {
		ids = append(ids, in.call.terms[i].Key)
	}
	return ids
}

// isCopyOf is true of two sightings of one thing, such as a ticket and its line in a list.
func (in *record) isCopyOf(other *record) bool {
	own, others := in.ids(), other.ids()
	return len(own) > 0 && len(others) > 0 && (slices.Contains(others, own[0]) || slices.Contains(own, others[0]))
}
