package provenance

import (
	"slices"

	"github.com/remit-authz/remit/internal/reading/found"
)

// InSource says whether the text of a source that the user pointed at has the value, and no stranger's instruction
// does. It holds even where that text may not fill the value's role, as for a payee.
func (v Value) InSource() bool { return v.sourced != nil && v.Origins&Stranger == 0 }

func (b boundRecord) Keys() []string {
	return slices.Compact(slices.Sorted(slices.Values(b.in.keys())))
}

// keys go one mapping deep, as in "requester.email". That is where a record names its people.
func (in *record) keys() (keys []string) {
	add := func(prefix string, of *record) {
		for field := of.first; field != nil; field = field.next {
			if field.slot != found.Prose && field.key != "" {
				keys = append(keys, prefix+field.key)
			}
		}
	}
	add("", in)
	for child := in.child; child != nil; child = child.sibling {
		if child.key != "" {
			add(child.key+".", child)
		}
	}
	return keys
}
