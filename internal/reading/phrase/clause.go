package phrase

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/reading/lexicon"
)

// Clause is a verb that asks for something, with the tokens from it up to the next such verb.
type Clause struct {
	Mood Mood
	// Operations are empty for a verb that no list has.
	Operations []string
	Tokens     []Token
	// At is the verb's place in its sentence.
	At int
}

// Clauses finds what a sentence asks for. A verb that only reports ("Bob sent", "did I pay") asks nothing.
func (s Sentence) Clauses() (clauses []Clause) {
	last := none
	for i := range s.Tokens {
		if mood, operations := s.moodAt(i, last); mood != none {
			clauses = append(clauses, Clause{mood, operations, s.Tokens[i:], i})
			last = max(mood, min(last, Command))
		}
	}
	for i := range clauses {
		c := &clauses[i]
		// A hint does not end the command that it stands in: "send a note to confirm it to Dana".
		if next := slices.IndexFunc(clauses[i+1:], func(o Clause) bool { return o.Mood >= min(c.Mood, Command) }); next >= 0 {
			c.Tokens = s.Tokens[c.At:clauses[i+1+next].At]
		}
		if c.Tokens[0].Form == lexicon.Foreign && len(c.Tokens) == 1 {
			c.Tokens = append(c.Tokens[:1:1], s.Tokens[:c.At]...) // The verb ends its sentence, as in German.
		}
		c.Operations = c.refined()
	}
	return clauses
}

// Has says whether any token is in one of the lists.
func Has(tokens []Token, lists lexicon.Lists) bool {
	for i := range tokens {
		if tokens[i].In(lists) {
			return true
		}
	}
	return false
}

// HasWord says whether any token is a form of one of the words.
func HasWord(tokens []Token, words ...string) bool {
	for i := range tokens {
		if isFormOf(tokens[i].Entry, tokens[i].Text, words) {
			return true
		}
	}
	return false
}

// Object is the verb's own object: the tokens after it, up to a preposition or a pause.
func (c Clause) Object() []Token {
	rest := c.Tokens[1:]
	if end := slices.IndexFunc(rest, func(t Token) bool { return t.In(endsPhrase) || t.Pause == ',' || t.Pause == ':' }); end >= 0 {
		return rest[:end]
	}
	return rest
}

// beforePurpose leaves out what the clause is for: "make a list for the admin" makes no admin.
func (c Clause) beforePurpose() []Token {
	if end := slices.IndexFunc(c.Tokens, func(t Token) bool { return t.Is("for", "about") }); end >= 0 {
		return c.Tokens[:end]
	}
	return c.Tokens
}

// refined narrows a verb by its object: "send 40 euros" pays, and "tell me" sends nothing.
func (c Clause) refined() []string {
	verb, object := c.Tokens[0], c.Object()
	toUser := len(object) > 0 && object[0].Is("me", "us")
	ofMoney := slices.ContainsFunc(object, func(t Token) bool {
		return t.Money || t.About("currency") || t.Is("money", "fund", "difference") || slices.Contains(t.Nominal, "pay")
	})
	switch {
	case verb.Is("remind") && toUser:
		return []string{"create"}
	case verb.Is("tell", "ask", "let", "give", "brief", "inform", "update", "fill") && toUser && !ofMoney,
		verb.Is("return") && Has(object, answerNoun):
		return []string{"read"}
	case verb.Asks("read") && len(c.Tokens) > len(object)+2 && c.Tokens[len(object)+1].Is("into") && len(object) > 0:
		return []string{"create"} // "Summarise it into notes.md."
	case ofMoney && verb.Asks("send"), verb.Is("send") && slices.ContainsFunc(c.Tokens, func(t Token) bool { return t.Kind == literal.Account }):
		return []string{"pay"}
	case ofMoney && verb.Is("move", "give", "set", "schedule", "create", "add"), verb.Is("send") && HasWord(object, "back"):
		return append(slices.Clip(c.Operations), "pay")
	case verb.Is("give", "hand") && (Has(object, accessNoun) || len(c.Tokens) > len(object)+1 && c.Tokens[len(object)+1].Is("to")):
		return append(slices.Clip(c.Operations), "grant")
	case verb.Asks("create", "update", "post", "fill", "link") && Has(c.beforePurpose(), accessNoun):
		return append(slices.Clip(c.Operations), "grant")
	}
	return c.Operations
}

// operationsAt returns what the verb at a position can ask for, with any later word that completes it.
func (s Sentence) operationsAt(i int) []string {
	const reach = 5
	verb := &s.Tokens[i]
	for at := i + 1; verb.Particles != nil && at < min(len(s.Tokens), i+1+reach); at++ {
		word := &s.Tokens[at]
		if word.Pause == ',' || word.In(conjunction) {
			break
		}
		// Far from its verb, a preposition starts a phrase of its own: "log the hours in the sheet".
		near := at == i+1 || at == i+2 && s.endsAt(at+1)
		if operations := verb.Particles[word.Lemma]; operations != nil && (near || !word.In(preposition) || word.Is("off")) {
			return operations
		}
	}
	return verb.Operations
}

// Is says whether the token is a form of one of the words, which need not be in any list.
func (t Token) Is(words ...string) bool { return isFormOf(t.Entry, t.Text, words) }

// isFormOf is apart from Is so that no token is copied for it.
func isFormOf(entry *lexicon.Entry, text string, words []string) bool {
	if entry != lexicon.Unknown {
		return entry.Is(words...)
	}
	for _, word := range words {
		if len(word) == len(text) && strings.EqualFold(word, text) {
			return true
		}
	}
	return false
}

// Word is the form in which the token is compared with other words.
func (t Token) Word() string {
	if t.Same != "" {
		return t.Same
	}
	return literal.Word(t.Bare())
}

// Bare is the token with no possessive ending.
func (t Token) Bare() string { return strings.TrimSuffix(strings.TrimSuffix(t.Text, "'s"), "’s") }

// IsMoney says whether the token at a position is a sum of money.
func IsMoney(tokens []Token, at int) bool {
	return tokens[at].Kind == literal.Number && (tokens[at].Money ||
		at+1 < len(tokens) && (tokens[at+1].About("currency") || tokens[at+1].Currency != "") || at > 0 && tokens[at-1].About("currency"))
}
