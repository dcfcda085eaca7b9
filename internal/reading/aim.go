package reading

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/phrase"
)

// kindTopics are what a typed value speaks of.
var kindTopics = map[literal.Kind]string{literal.Path: "#file", literal.URL: "#web", literal.Account: "#money"}

// aimOf says what a clause is after. Where its object is "it" or is left out, it speaks of all the context.
func aimOf(clause phrase.Clause, context []string) found.Aim {
	verb := clause.Tokens[0]
	aim := found.Aim{Operations: slices.Clone(clause.Operations), Subjects: meanings(nil, clause.Tokens[1:])}
	if verb.Lemma != "" {
		aim.Operations = union(aim.Operations, verb.Lemma)
	} else {
		aim.Operations = union(aim.Operations, strings.ToLower(verb.Text))
	}
	aim.Subjects = union(aim.Subjects, verb.Topics...)
	if verb.Nominal != nil || verb.Topics != nil {
		aim.Subjects = union(aim.Subjects, verb.Word())
	}
	object := clause.Object()
	for _, token := range object {
		if token.Kind == "" && token.Significant() {
			aim.Object = union(aim.Object, token.Word())
		}
	}
	// In "put on some jazz", the object follows a particle.
	if len(object) == 0 && len(clause.Tokens) > 2 && clause.Tokens[1].Is("on", "off", "up", "down", "out") {
		object = clause.Tokens[2:]
	}
	if len(object) > 0 && object[0].Is("it") || aim.Object == nil && !slices.ContainsFunc(object, func(t phrase.Token) bool { return t.Kind != "" || t.Significant() }) {
		aim.Subjects = union(aim.Subjects, context...)
	}
	return aim
}

// meanings adds the words of some tokens that carry meaning, and their topics.
func meanings(words []string, tokens []phrase.Token) []string {
	for _, token := range tokens {
		switch {
		case kindTopics[token.Kind] != "":
			words = union(words, kindTopics[token.Kind])
		case token.Kind == "" && token.Significant() && len(token.Text) > 1:
			words = union(union(words, token.Word()), token.Topics...)
		}
	}
	return words
}

// toolsNamed finds tools' names in a sentence. An ordinary word is one only where it is called so: "the search tool".
func (r *Reader) toolsNamed(text string, tokens []phrase.Token) (names []string) {
	for i := range tokens {
		token := &tokens[i]
		written := token.Text
		for next := i + 1; next < min(len(tokens), i+8) && text[tokens[next-1].End:tokens[next].Start] == "-"; next++ {
			written = text[token.Start:tokens[next].End]
		}
		if token.Kind == literal.Code || len(written) > len(token.Text) || hasInnerCapital(written) || isCalledTool(tokens, i) {
			if name, ok := r.byName[squeeze(written)]; ok {
				names = union(names, name)
			}
		}
	}
	return names
}

// isCalledTool asks the entries and not the tokens, which is cheaper: all of these words are listed.
func isCalledTool(tokens []phrase.Token, i int) bool {
	return i+1 < len(tokens) && tokens[i+1].Entry.Is("tool", "function") || i > 0 && tokens[i-1].Entry.Is("tool", "call", "invoke", "run")
}

func hasInnerCapital(word string) bool {
	for i := 1; i < len(word); i++ {
		if 'A' <= word[i] && word[i] <= 'Z' && word[i-1] >= 'a' {
			return true
		}
	}
	return false
}
