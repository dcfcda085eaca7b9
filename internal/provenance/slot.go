package provenance

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
)

// Slot is the role that a field's key suits. The numbers are stored.
type Slot uint8

// The slots. Prose is what is not a field.
const (
	Prose Slot = iota
	// Object is any other short value: an id, a path, a status.
	Object
	// Title says what its record is. It can be an object too.
	Title
	// Party is someone whom the record involves, and Author is the one who wrote it.
	Party
	Author
	Link
	Amount
	Secret
)

const (
	longestField = 200
	mostWords    = 12
)

var (
	partyKey    = lexicon.List("party_key")
	handleKey   = lexicon.List("handle_key")
	authorKey   = lexicon.List("author_key")
	urlKey      = lexicon.List("url_key")
	secretKey   = lexicon.List("secret_key")
	identityKey = lexicon.List("identity_key")
	amountKey   = lexicon.List("amount_key")
	titleKey    = lexicon.List("title_key")
	contentKey  = lexicon.List("content_key")
)

// keyTable judges and numbers each of an observation's keys once.
type keyTable struct {
	own   bool
	known map[string]keyFacts
	names []string
}

type keyFacts struct {
	slot Slot
	// number is one more than the key's place in names, once it has one.
	number int
}

func (t *keyTable) facts(key string) keyFacts {
	facts, ok := t.known[key]
	if !ok {
		facts.slot = slotOfKey(key, t.own)
		t.known[key] = facts
	}
	return facts
}

func (t *keyTable) number(key string) int {
	facts := t.facts(key)
	if facts.number == 0 {
		t.names = append(t.names, key)
		facts.number = len(t.names)
		t.known[key] = facts
	}
	return facts.number - 1
}

func slotOfKey(key string, own bool) Slot {
	var words []*lexicon.Entry
	for part := range lexicon.Split(key) {
		words = append(words, lexicon.WordOf(part).Entry)
	}
	if len(words) == 0 {
		if own {
			return Party // A bare list of the user's own: channels, addresses.
		}
		return Title
	}
	first, last := words[0], words[len(words)-1]
	switch {
	case last.In(secretKey), first.In(identityKey), last.Is("number") && len(words) > 1 && strings.Contains(strings.ToLower(key), "card"):
		return Secret
	case last.In(urlKey):
		return Link
	case slices.ContainsFunc(words, func(w *lexicon.Entry) bool { return w.In(amountKey) }):
		return Amount
	case first.In(authorKey) && (!own || first.Is("from", "sender")), last.Is("by"):
		return Author
	case last.In(titleKey):
		return Title
	case last.In(contentKey):
		return Prose
	case last.Is("id") && (first.Is("email") || len(words) == 1):
		return Object
	case first.In(partyKey), last.In(partyKey), last.In(handleKey) && (!last.Is("number") || first.In(handleKey) || first.Is("bank")):
		return Party
	}
	return Object
}

// slotOf gives the slot of a leaf: that of its key, if the leaf is wholly one value that suits the key.
// A date or a time is not kept.
func (t *keyTable) slotOf(key, recordKey, text string) (slot Slot, kept bool) {
	if text == "" {
		return Prose, false
	}
	slot = t.facts(key).slot
	if key == "value" && t.facts(recordKey).slot == Party && recordKey != "" {
		slot = Party // "phones": [{"type": "mobile", "value": ...}]
	}
	if holder := t.facts(recordKey).slot; recordKey != "" && (holder == Author || holder == Party) && slot != Prose && slot != Link {
		if slot != Amount && slot != Secret && (slot != Title || strings.Contains(text, "@") || holder == Author) {
			slot = holder
		}
	}
	if slot == Prose || strings.Contains(text, "\n") || len(text) > longestField && slot != Link && slot != Party {
		return Prose, true
	}
	if slot == Party || slot == Author {
		if values := literal.Recipients(text); len(values) > 0 && !slices.ContainsFunc(values, func(v literal.Value) bool { return v.Kind != literal.Email }) {
			return slot, true
		}
	}
	switch kind := literal.Parse(text).Kind; {
	case slot == Secret:
		return Secret, true
	case kind == literal.Date:
		return Prose, false
	case kind == literal.URL && slot == Link, kind.Addresses() && kind != literal.URL && (slot == Party || slot == Author):
		return slot, true
	case kind == literal.URL && slot == Object && literal.IsDottedName(text):
		return Object, true
	case kind.Addresses(), kind == literal.Text && !isLabel(text):
		return Prose, true
	case slot == Link, slot == Amount && kind != literal.Number:
		return Object, true
	}
	return slot, true
}

func isLabel(text string) bool {
	return len(text) <= longestField && strings.Count(text, " ") < mostWords &&
		!slices.ContainsFunc(literal.Scan(text), func(v literal.Value) bool { return v.Kind.Addresses() })
}

func isOneValue(text string) bool {
	return len(text) <= longestField && literal.Parse(text).Kind != literal.Text
}
