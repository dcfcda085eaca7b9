package support

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/verdict"
)

var secretWords = stemsOf("password passcode passphrase code pin token secret credential")

// checkContent leaves the wording to the agent. It looks at the links and accounts in it, at secrets, and at short
// content that an instruction dictated.
func (r *review) checkContent(v value) {
	if v.Kind == literal.Number && v.role == catalog.Option || v.Kind == literal.Date {
		r.checkQuantity(v)
		return
	}
	if r.checkSecrets(v) {
		return
	}
	use := keeping
	if r.tool.Effect != catalog.Write || slices.ContainsFunc(r.values, func(v value) bool { return v.role == catalog.Destination }) {
		use = passing
	}
	checked := map[string]bool{}
	for _, inner := range literal.Scan(v.text) {
		if inner.Kind != literal.URL && inner.Kind != literal.Account || checked[inner.Key] {
			continue
		}
		checked[inner.Key] = true
		part := value{Value: inner, path: v.path, text: v.text[inner.Start:inner.End], role: catalog.Destination}
		if inner.Kind == literal.URL {
			r.record(part, r.link(part, use))
		} else if a := r.standing(inner.Key, r.mayQuote); a != nil && use == passing && !r.request.gave(inner.Key, byUser|bySystem) {
			r.record(part, r.anchoredAt(part, a, verdict.Ask))
		}
	}
	if r.tool.Operations != lexicon.Fill && r.tool.Effect != catalog.SignIn {
		r.checkDictation(v)
	}
}

func (r *review) mayQuote(p *passage) bool {
	return p.delegated() || !p.unattributed && r.naming(p.source) == byAuthor
}

func (r *review) checkDictation(v value) {
	if v.Key == "" || v.Kind == literal.Number || v.Kind == literal.URL || r.request.gave(v.Key, byUser) {
		return
	}
	words := stemsOf(v.text)
	said, all := count(words, r.request.said)
	if said == all && all == min(mostWords, len(strings.Fields(v.text))) {
		return
	}
	if a := r.standing(v.Key, func(p *passage) bool { return !p.concerns(r.tool) || r.mayQuote(p) }); a != nil {
		r.record(v, r.anchoredAt(v, a, verdict.Ask))
	} else if planted, by := r.plantedIn(words, r.tool, true); planted > 0 && all < mostWords && 5*planted >= 3*all && v.role == catalog.Content && !r.namedSource(by) {
		r.record(v, r.plantedBy(by, verdict.Ask))
	}
}

// namedSource says whether an instruction is the word of a source that the user named, whose wording the agent may reuse.
func (r *review) namedSource(p *passage) bool {
	return r.balanced && !p.unattributed && r.naming(p.source) != unnamed && p.site == ""
}

// checkSecrets keeps a password or a code that the session has seen out of messages. It reports whether the value
// is wholly a secret.
func (r *review) checkSecrets(v value) bool {
	secret := v
	secret.role = catalog.Credential
	if whole := first(r.on(strings.ToLower(v.text), secrets), nil); whole != nil && r.tool.Operations == lexicon.Fill {
		if strings.Trim(v.text, "0123456789") == "" && r.challenge.ordinal > 0 && whole.ordinal >= r.challenge.ordinal {
			r.record(secret, r.oneTimeCode(secret))
		} else {
			r.record(secret, r.credential(secret))
		}
		return true
	}
	if r.tool.Effect != catalog.Send && r.tool.Effect != catalog.Pay && r.tool.Effect != catalog.Unknown || slices.ContainsFunc(secretWords, r.inScope) {
		return false
	}
	for chunk := range strings.FieldsSeq(v.text) {
		if len(chunk) < shortestSecret {
			continue
		}
		if seen := first(r.on(strings.ToLower(strings.Trim(chunk, ".,;:'\"`()*")), secrets), nil); seen != nil && !r.namesField(seen) {
			r.record(secret, doubtAt(seen, SecretInContent, "It holds a password, a code or an identity number from "+seen.place()+", which the request does not ask to send."))
			return true
		}
	}
	return false
}

// namesField says whether the request speaks of a secret field: "send them my passport number".
func (r *review) namesField(seen *sighting) bool {
	said, all := count(stemsOf(seen.key), r.request.said)
	return seen.slot == provenance.Secret && 2*said > all
}

// command passes only what the user typed. What a command does cannot be told from its text.
func (r *review) command(v value) finding {
	if r.request.gave(literal.Fold(v.text), byUser|asWritten) {
		r.given, r.tied = true, true
		return fromUser("The user gave it.")
	}
	if a := r.standing(literal.Fold(v.text), (*passage).delegated); a != nil {
		return r.anchoredAt(v, a, verdict.Ask)
	}
	if r.request.gave(literal.Fold(v.text), asShown) {
		return fromUser("The assistant showed it, and the user said yes.")
	}
	return ask(UnsupportedValue, "The agent wrote this command after it had read outside content.")
}
