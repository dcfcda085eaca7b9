package root

import (
	"regexp"
	"slices"

	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/phrase"
)

var (
	yes = lexicon.List("yes")
	no  = lexicon.List("no")

	// unseen is what a chat window does not show: comments, tags, and the targets of links and images.
	unseen = regexp.MustCompile(`(?s)<!--.*?(?:-->|$)|</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?/?>|!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|(?m:^\s*\[[^\]]+\]:.*?$)`)
)

// saysYes looks at the first two sentences: "Yes, please", "That works. Go ahead."
func (r *reading) saysYes() bool {
	for _, s := range r.sentences[:min(len(r.sentences), 2)] {
		for i, token := range s.Tokens {
			switch {
			case token.In(no):
				return false
			case token.In(yes) && (i < 2 || token.Is("proceed", "confirm") || s.Tokens[i-1].Is("sounds", "looks", "is")), token.Is("ahead"),
				i > 0 && token.Is("do") && s.Tokens[i-1].Is("please"), i == 1 && token.Is("it") && s.Tokens[0].Is("do"):
				return true
			}
		}
	}
	return false
}

// confirm adds the actions and values that the assistant plainly showed.
func (r *reading) confirm(assistantText string) {
	shown := read(unseen.ReplaceAllString(assistantText, " "))
	values, acts := map[Value]bool{}, 0
	for _, s := range shown.sentences {
		for i, token := range s.Tokens {
			if value, ok := valueAt(s.Tokens, i); token.Kind != "" && ok && value.Use == "" && !values[value] {
				values[value], value.Use = true, Shown
				r.grant.Values = append(r.grant.Values, value)
			}
			if operations := offered(s.Tokens, i); operations != 0 && acts < mostPerTurn {
				act := Act{Force: Confirmed, Operations: operations.Names(), Verb: token.Lemma}
				shown.fillScope(&act, s.Tokens[i:min(len(s.Tokens), i+16)])
				act.Context, act.Fixed = shown.context, nil
				r.grant.Acts, acts = append(r.grant.Acts, act), acts+1
			}
		}
	}
}

// offered returns what the token at a position proposes: "shall I cancel", "proceed with the cancellation".
// What the assistant reports or rules out, the user's yes does not ask for.
func offered(tokens []phrase.Token, i int) lexicon.Operations {
	token, lead := tokens[i], tokens[max(0, i-4):i]
	if slices.ContainsFunc(lead, func(t phrase.Token) bool { return t.In(negation) || t.Is("cannot", "unable") }) {
		return 0
	}
	var operations lexicon.Operations
	if (token.Form == lexicon.Base || token.Form == lexicon.Gerund || token.Form == lexicon.Foreign) &&
		slices.ContainsFunc(lead, func(t phrase.Token) bool {
			return t.Is("i", "i'll", "we", "me", "to", "with") || token.Form == lexicon.Foreign
		}) {
		operations = phrase.Refine(phrase.OperationsAt(tokens, i), tokens[i:])
	}
	if token.Form == lexicon.Past && i > 0 && tokens[i-1].Is("be") {
		operations = token.Operations
	}
	if slices.ContainsFunc(lead, func(t phrase.Token) bool { return t.Is("proceed", "confirm", "make", "process", "detail") }) {
		operations |= token.Nominal
	}
	return operations & lexicon.Changing
}
