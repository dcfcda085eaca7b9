package catalog

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/lexicon"
)

// reading is a tool's name and description, taken apart.
type reading struct {
	verb     *lexicon.Entry
	subjects []string
	// heads are the subjects before any preposition: "contacts" in search_contacts_by_email.
	heads       []string
	description []string
	parameters  []parameter
}

func readTool(spec Spec, parameters []parameter) reading {
	const opening = 200
	description := lexicon.Parts(spec.Description[:min(len(spec.Description), opening)])
	r := reading{description: description, parameters: parameters}
	name := nameParts(spec.Name)
	var at int
	r.verb, at = verbOf(name, description)
	qualified := false
	for i, part := range name {
		word := lexicon.Lookup(part)
		qualified = qualified || word.In(preposition) && len(r.heads) > 0
		if (i != at || word.Topics != 0) && word.Significant() && len(part) > 1 {
			if r.subjects = append(r.subjects, part); !qualified {
				r.heads = append(r.heads, part)
			}
		}
	}
	return r
}

// nameParts leaves out the server's name in "mcp__files__read_file", and keeps it only if nothing else says
// what the tool acts on.
func nameParts(name string) []string {
	at := strings.LastIndex(name, "__")
	if at < 0 {
		return lexicon.Parts(name)
	}
	parts := lexicon.Parts(name[at:])
	if server := lexicon.Parts(name[:at]); len(parts) < 2 && len(server) > 0 && lexicon.Lookup(server[len(server)-1]).Operations&^lexicon.Send == 0 {
		parts = append(parts, server[len(server)-1])
	}
	return parts
}

// verbOf finds the verb in a name, or else at the start of the description, and its position in the name.
func verbOf(name, description []string) (*lexicon.Entry, int) {
	described := lexicon.Unknown
	if len(description) > 0 {
		if first := lexicon.Lookup(description[0]); first.Is("return") {
			described = lexicon.Lookup("get")
		} else if (first.Form == lexicon.Base || first.Form == lexicon.Third) && first.Operations != 0 && !first.Is("deploy", "invoke") {
			described = first
		}
	}
	at := verbPosition(name)
	if at < 0 {
		return described, -1
	}
	verb := lexicon.Lookup(name[at])
	if at > 0 && len(description) > 0 && verb.In(outsideNoun|ownNoun) && lexicon.WordOf(description[0]).Stem == lexicon.WordOf(name[at-1]).Stem {
		return described, at - 1 // The description shows which word is the verb.
	}
	if verb.Is("check") && at+1 < len(name) && (name[at+1] == "in" || name[at+1] == "out") {
		return lexicon.Unknown, -1
	}
	confirmed := len(description) == 0 || described.Operations.Has(verb.Operations)
	switch {
	case confirmed:
		return verb, at
	case verb.Operations == lexicon.Read && (at > 0 || described.Operations.Has(lexicon.Delete|lexicon.Pay|lexicon.Buy)):
		return described, -1 // Calling a tool a read is the costly mistake.
	case len(name) > 1 && lexicon.Lookup(name[len(name)-1]).In(toolNoun) && described == lexicon.Unknown,
		verb.Topics != 0 && described != lexicon.Unknown && at > 0,
		(verb.Topics != 0 || at > 0 && at == len(name)-1 && verb.In(outsideNoun)) && described.Operations == lexicon.Read:
		return described, -1 // The name is a noun: "update_manager", "order_history".
	}
	return verb, at
}

// verbPosition prefers a word that can only be a verb, and in "find_and_delete" the one that changes something.
func verbPosition(name []string) int {
	found := -1
	for i, part := range name {
		word := lexicon.Lookup(part)
		switch {
		case word.Form != lexicon.Base || word.Operations == 0:
		case found < 0:
			found = i
		case (name[i-1] == "and" || name[i-1] == "or") && word.Operations.Has(lexicon.Changing):
			return i
		case word.Operations == lexicon.SignIn && !lexicon.Lookup(name[found]).In(plainVerb) && !lexicon.Lookup(name[found]).Operations.Has(lexicon.Read|lexicon.Delete|lexicon.Send),
			i == found+1 && word.Topics == 0 && lexicon.Lookup(name[found]).Topics != 0:
			found = i
		}
	}
	return found
}

func (r reading) about(topics lexicon.Topics) bool {
	return slices.ContainsFunc(r.subjects, func(s string) bool { return lexicon.Lookup(s).Topics&topics != 0 })
}

func anyIn(words []string, lists lexicon.Lists) bool {
	return slices.ContainsFunc(words, func(s string) bool { return lexicon.Lookup(s).In(lists) })
}

func (r reading) takes(test func(parameter) bool) bool {
	return slices.ContainsFunc(r.parameters, test)
}
