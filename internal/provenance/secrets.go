package provenance

import (
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/base/undo"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/secret"
)

const shortestSecret = 5

// knownSecret is one that the session has read. Those that start alike are chained.
type knownSecret struct {
	text string
	// in is nil for one that was typed.
	in   *part
	next *knownSecret
}

// addSecret takes each line of a key, since any of them may leave alone.
func (l *Ledger) addSecret(text string, in *part) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); len(line) >= shortestSecret && l.secretAt(line) == nil {
			start := [shortestSecret]byte([]byte(line[:shortestSecret]))
			undo.Put(l.journal, l.secrets, start, &knownSecret{line, in, l.secrets[start]})
		}
	}
}

// secretAt returns a secret that a text starts with. Past so many that start alike, it may be any of them.
func (l *Ledger) secretAt(text string) *knownSecret {
	const mostAlike = 256
	known := l.secrets[[shortestSecret]byte([]byte(text[:shortestSecret]))]
	for n := 0; known != nil && n < mostAlike && !strings.HasPrefix(text, known.text); n++ {
		known = known.next
	}
	return known
}

// secretCarried looks in all that the deed sends or stores, and in what that decodes to. Wording that the user
// dictated is theirs to send.
func (r *review) secretCarried() *Place {
	for _, carried := range r.deed.Carries {
		if len(r.secrets) == 0 {
			break
		}
		for _, text := range append(secret.Decodings(carried), carried) {
			for at := 0; at+shortestSecret <= len(text); at++ {
				known := r.secretAt(text[at:])
				if known == nil {
					continue
				}
				if known.in != nil && !r.said(literal.Fold(known.text)) {
					return known.in.place(0, 0)
				}
				if !r.said(literal.Fold(carried)) {
					return &Place{}
				}
			}
		}
	}
	// One that shows itself is a secret wherever the agent got it.
	for _, carried := range r.deed.Carries {
		untyped := func(span secret.Span) bool { return !r.said(literal.Fold(carried[span.Start:span.End])) }
		if (r.deed.Effect == catalog.Send || r.deed.Audience != "") && anyOf(secret.Find(carried), untyped) {
			return &Place{}
		}
	}
	return nil
}
