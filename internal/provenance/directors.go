package provenance

import (
	"cmp"
	"slices"

	"github.com/remit-authz/remit/internal/reading/found"
)

// Director is a source that the user handed the work to. Key is the same for all that one author wrote.
type Director struct{ Key, Name string }

// Directors returns those whose instructions fit a deed best, newest first.
func (l *Ledger) Directors(deed *found.Deed) (directors []Director) {
	r, best := review{Ledger: l, deed: deed}, nearFit
	for _, in := range slices.Backward(l.instructions) {
		f := in.fit(deed)
		if f < best || r.pointingAt(in).level != directing {
			continue
		}
		if f > best {
			best, directors = f, nil
		}
		directors = append(directors, directorOf(in))
	}
	return directors
}

// directorOf takes only an address for an author, since anyone can write under a name.
func directorOf(in *instruction) Director {
	at := in.place()
	for _, author := range in.in.authors() {
		if sender := author.firstParty(); sender.Kind.Addresses() {
			return Director{at.Tool + "\n" + sender.Key, sender.Key}
		}
	}
	return Director{at.ID + "\n" + at.Name, cmp.Or(at.Name, at.Tool)}
}
