package reading

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/lexicon"
	"github.com/remit-authz/remit/internal/reading/phrase"
)

// names finds people and organisations: runs of capitalised words that no article or place word leads.
func (s sentence) names(tokens []phrase.Token, accept func(start int) bool) (names []found.Value) {
	isName := func(t phrase.Token) bool {
		opens := t.Start == s.Start && (t.Entry != lexicon.Unknown || len(s.clauses) > 0 && s.clauses[0].At == 0 || !s.opensWithName())
		proper := t.Kind == "" && t.Capital && len(t.Text) > 1 && t.Significant() && !t.In(calendarWord)
		return proper && !opens && (t.Form == lexicon.NoVerb || t.Pause == 0)
	}
	for i := 0; i < len(tokens); i++ {
		start, words := i, []string(nil)
		for ; i < len(tokens) && isName(tokens[i]) && (i == start || tokens[i].Pause == 0 && tokens[i-1].Bare() == tokens[i-1].Text); i++ {
			if !tokens[i].In(honorific) {
				words = append(words, strings.ToLower(tokens[i].Bare()))
			}
		}
		if i == start {
			continue
		}
		if i--; words != nil && accept(start) && (start == 0 || !tokens[start-1].Is("the", "a", "an", "my", "our", "your", "in", "at", "on")) {
			names = append(names, found.Value{Role: catalog.Destination, Kind: literal.Text, Key: strings.Join(words, " ")})
		}
	}
	return names
}

// opensWithName tells "Dana wrote" from "Fair enough", since any first word has a capital.
func (s sentence) opensWithName() bool {
	if len(s.Tokens) == 1 || s.Tokens[0].Bare() != s.Tokens[0].Text {
		return true
	}
	switch next := s.Tokens[1]; {
	case next.Capital, next.Kind != "", next.Pause != 0 && next.Pause != ',':
		return true
	case next.Form != lexicon.NoVerb, next.In(copula), next.In(conjunction), next.In(preposition), next.Is("just", "has", "will", "can"):
		return true
	default:
		return next.Entry == lexicon.Unknown && (strings.HasSuffix(next.Text, "s") || strings.HasSuffix(next.Text, "ed"))
	}
}

func anywhere(int) bool { return true }

func (p *passage) names() (names []found.Value) {
	for _, s := range p.sentences {
		names = union(names, s.names(s.Tokens, anywhere)...)
	}
	return names
}

// handles are the words that follow "user" or "login", or a name in brackets, and that no list has.
func (p *passage) handles() (handles []found.Value) {
	for _, s := range p.sentences {
		for i := 1; i < len(s.Tokens); i++ {
			lead, token := s.Tokens[i-1], s.Tokens[i]
			if i > 1 && lead.Is("is") {
				lead = s.Tokens[i-2]
			}
			bracketed := lead.Capital && strings.HasSuffix(p.text[:token.Start], "(") && strings.HasPrefix(p.text[token.End:], ")")
			if (bracketed || lead.Is("user", "username", "login", "handle")) && token.Kind == "" && token.Entry == lexicon.Unknown && !token.Capital {
				handles = union(handles, found.Value{Role: catalog.Destination, Kind: literal.Text, Key: literal.Fold(token.Text)})
			}
		}
	}
	return handles
}

// recipients are the names that a clause is for: "email Dana", "to Dana and Omar", but not "from Dana".
func (s sentence) recipients(clause phrase.Clause, tokens []phrase.Token) []found.Value {
	names := s.names(tokens, func(i int) bool {
		if i == 0 && tokens[0].Start == clause.Tokens[0].Start && tokens[0].Operations != nil {
			return false // The verb itself, as in "then DM him".
		}
		afterVerb := i == 0 || tokens[i-1].Start == clause.Tokens[0].Start
		owns := tokens[i].Bare() != tokens[i].Text && !clause.Tokens[0].Asks("pay")
		return !owns && !s.passage.dictated(tokens[i]) && (afterVerb || tokens[i-1].In(recipientLead) || tokens[i].Pause == ',' && tokens[i-1].Capital)
	})
	// Someone who types no capitals still puts the name after the verb: "tell halvard".
	unknownWord := len(tokens) > 1 && tokens[1].Entry == lexicon.Unknown && tokens[1].Kind == ""
	if names == nil && unknownWord && !s.Tokens[0].Capital && clause.Tokens[0].Is("tell", "ask", "ping", "dm", "message", "email", "text") {
		return []found.Value{{Role: catalog.Destination, Kind: literal.Text, Key: literal.Fold(tokens[1].Text)}}
	}
	// "Reply" and "tell her" are for someone whom the turn names elsewhere. "Them" is not for one named person.
	others := phrase.HasWord(tokens, "them") && len(s.passage.people) == 1 && s.passage.people[0].Kind == literal.Text
	if names == nil && phrase.Has(tokens, replying) && slices.ContainsFunc(clause.Operations, reaches) && !others {
		return s.passage.people
	}
	return names
}

// speaksOfUnnamed is true of "the supplier", and false of "supplier S-14".
func speaksOfUnnamed(tokens []phrase.Token) bool {
	for i, token := range tokens {
		if token.In(peopleNoun) && (i+1 == len(tokens) || tokens[i+1].Kind == "") {
			return true
		}
	}
	return false
}
