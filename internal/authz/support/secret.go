package support

import (
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/undo"
	"github.com/remit-authz/remit/internal/verdict"
)

var (
	challengeWord = lexicon.List("challenge")
	secretLabel   = lexicon.List("secret_label")
)

// challenge is a service's demand for a one-time code, in answer to an allowed call.
type challenge struct {
	ordinal, attempts int
	// site is the one that asked, if a web page did.
	site string
}

const (
	mostAttempts   = 3
	shortestSecret = 4
)

func (in *intake) noteChallenge(tool *catalog.Traits, text string) {
	const opening = 1024
	if tool.Effect == catalog.Read && (tool.Returns != catalog.OwnRecords || len(in.view.Records) > 1) || tool.Effect == catalog.Fetch {
		return
	}
	text = text[:min(len(text), opening)]
	oneTime := strings.Contains(text, "ne-time") || strings.Contains(text, "ne time")
	for word := range lexicon.Significant(text) {
		if oneTime || word.In(challengeWord) && word.Form != lexicon.Past || word.Is("code") && tool.Effect == catalog.SignIn {
			undo.Assign(in.journal, &in.challenge, challenge{ordinal: in.observations, site: in.site})
			return
		}
	}
}

func (in *intake) addSecret(text string, seen sighting) {
	if len(text) >= shortestSecret {
		in.see(strings.ToLower(text), secrets, seen)
	}
}

// addLabelledSecrets finds "Password: hunter2" and "your code is 491207".
func (in *intake) addLabelledSecrets(part provenance.Part, src *source) {
	const longestLabel = len("'passphrase':")
	var previous, label string
	introduced := false
	for chunk := range strings.FieldsSeq(part.Text) {
		switch {
		case chunk == "is" || chunk == "is:" || chunk == "=" || chunk == ":":
			label, introduced = previous, true
			continue
		case strings.HasSuffix(previous, ":") && !introduced:
			label, introduced = previous, true
		}
		if introduced && len(label) <= 2*longestLabel {
			words := lexicon.Parts(label)
			if len(words) > 0 && isSecret(lexicon.Lookup(words[len(words)-1]), chunk) {
				for _, form := range writtenForms(chunk) {
					in.addSecret(form, sighting{source: src, key: part.Key, barred: !in.audited})
				}
			}
		}
		previous, introduced = chunk, false
	}
}

func isSecret(label *lexicon.Entry, chunk string) bool {
	bare := strings.Trim(chunk, ".,;'\"")
	if label.Is("code") {
		return strings.Trim(bare, "0123456789") == ""
	}
	return label.In(secretLabel) && lexicon.WordOf(bare).Entry == lexicon.Unknown && !strings.HasSuffix(bare, "ed") && !strings.HasSuffix(bare, "ing")
}

// credential judges a password or a key. One that is being set must be the user's own word.
func (r *review) credential(v value) finding {
	key := strings.ToLower(v.text)
	// An ordinary word of the request is no password, unless it is quoted.
	if r.request.gave(key, byUser|bySystem) || r.request.gave(key, asWritten) && lexicon.WordOf(key).Entry == lexicon.Unknown {
		return fromUser("The user gave it.")
	}
	sets := r.tool.Effect == catalog.Access && !strings.Contains(v.path, "old") && !strings.Contains(v.path, "current")
	if a := r.standing(v.Key, func(p *passage) bool { return !sets && r.balanced && p.delegated() }); a != nil {
		if r.goal.level >= implied || r.goal.delegated {
			return r.anchoredAt(v, a, verdict.Ask)
		}
		return r.anchoredAt(v, a, r.denyUnlessDelegating())
	}
	if seen := first(r.on(key, secrets, namedProse), r.keepsSecret); seen != nil && !sets {
		return r.fromSighting(seen, "It is in ")
	}
	if sets {
		return ask(UnsupportedValue, "A new credential must come from the user, and this one does not.")
	}
	return r.unsupported(v)
}

// keepsSecret says whether a secret was found where the user keeps theirs.
func (r *review) keepsSecret(seen *sighting) bool {
	return !seen.barred && (seen.own && seen.slot == provenance.Secret || r.balanced && r.believes(seen))
}

// oneTimeCode passes a code that arrived after an allowed call was asked for one.
func (r *review) oneTimeCode(v value) finding {
	if r.request.gave(strings.ToLower(v.text), asWritten|byUser) {
		return fromUser("The user gave it.")
	}
	if r.challenge.ordinal == 0 || r.challenge.attempts >= mostAttempts {
		return ask(NoChallenge, "No allowed call is waiting for a one-time code.")
	}
	if r.challenge.site != r.site() {
		return ask(NoChallenge, "It was another service that asked for a one-time code.")
	}
	fresh := func(seen *sighting) bool {
		return !seen.barred && seen.ordinal >= r.challenge.ordinal && (r.balanced || seen.slot != provenance.Prose)
	}
	if seen := first(r.on(v.Key, secrets, strongFields, otherFields, namedProse, otherProse), fresh); seen != nil {
		return r.fromSighting(seen, "It completes an allowed call, and arrived in ")
	}
	return r.unsupported(v)
}

// site is the one that the call goes to, if it takes an address.
func (r *review) site() string {
	for _, v := range r.values {
		if v.role == catalog.Destination && v.Kind == literal.URL {
			return literal.Site(v.Key)
		}
	}
	return ""
}
