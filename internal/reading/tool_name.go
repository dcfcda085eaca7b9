package reading

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/lexicon"
)

// signature is a tool's name, description and arguments, taken apart.
type signature struct {
	verb     *lexicon.Entry
	subjects lexicon.Name
	// heads are the subjects before any preposition: "contacts" in search_contacts_by_email.
	heads, description lexicon.Name
	parameters         []parameter
}

func signatureOf(spec catalog.Spec) signature {
	parameters := spec.Parameters()
	s := readName(spec, len(parameters) == 0)
	sql := slices.Concat(s.subjects, s.description).Has("sql", "sqlite", "postgres", "postgresql", "mysql", "migration")
	for _, declared := range parameters {
		p := parameterOf(declared)
		p.sqlTool = sql || p.says("sql")
		s.parameters = append(s.parameters, p)
	}
	return s
}

func readName(spec catalog.Spec, bare bool) signature {
	const opening = 400
	s := signature{description: lexicon.Split(spec.Description[:min(len(spec.Description), opening)])}
	// A server's name, as in "mcp__files__read_file", says nothing of this tool.
	name := lexicon.Split(spec.Name[strings.LastIndex(spec.Name, "__")+1:])
	var at int
	s.verb, at = verbOf(name, s.description)
	// With no arguments to go by, a name that is a noun says too little: it is never taken for a read.
	plainRead := at == 0 || s.verb.Is("list") || at > 0 && s.verb.Is("get")
	if bare && (name.Last().In(toolNoun) || s.verb.Asks("read") && !plainRead) {
		s.verb, at = lexicon.Unknown, -1
	}
	qualified := false
	for i, part := range name {
		qualified = qualified || part.In(preposition) && len(s.heads) > 0
		if (i != at || part.Topics != nil) && part.Significant() && len(part.Text) > 1 {
			if s.subjects = append(s.subjects, part); !qualified {
				s.heads = append(s.heads, part)
			}
		}
	}
	return s
}

// verbOf finds the verb of a name and its position there, or else the verb that opens the description.
func verbOf(name, description lexicon.Name) (*lexicon.Entry, int) {
	described, at := describedVerb(name, description), verbPosition(name)
	// A description may open with the thing that is read: "Order details".
	opensWithNoun := len(description) > 1 && name.Has(description[0].Text) && !description[1].In(determiner)
	if len(name) > 1 && name[0].In(question) && name[1:].In(copula) {
		return lexicon.Lookup("get"), -1
	}
	// A name that ends in what is handed back reads, unless it or its description has a plain verb.
	plainVerb := at >= 0 && !mayBeNoun(name[at]) || described != lexicon.Unknown && !opensWithNoun
	if name.Last().In(reportNoun) && !plainVerb {
		return lexicon.Lookup("get"), -1
	}
	if at < 0 {
		return described, -1
	}
	verb := name[at]
	agrees := described == lexicon.Unknown || described.Asks(verb.Operations...)
	switch {
	case verb.Is("check") && name[at+1:].Has("in", "out"), verb.Asks("read") && name[at+1:].In(onlyVerb):
		return lexicon.Unknown, -1 // A doubtful guess never makes a read.
	case verb.In(onlyVerb), verb.Is("get") && at > 0, verb.Own && description.Has(verb.Lemma), verb.Asks("read") && opensWithNoun:
	case !agrees && (verb.Topics != nil || verb.Nominal != nil || verb.Is("open")) && (at > 0 || described.Asks("read")):
		return described, -1 // The name is a noun: "order_history".
	case !agrees && described.Asks("read") && verb.Asks("create") && !verb.In(onlyVerb):
		return lexicon.Unknown, -1
	case verb.Asks("read") && at > 0 && (!agrees || !name[at-1].Significant()):
		return described, -1
	case verb.Asks("read") && !agrees && described.Asks("delete", "pay", "buy", "post"):
		return described, -1
	}
	return verb.Entry, at
}

func describedVerb(name, description lexicon.Name) *lexicon.Entry {
	if len(description) > 2 && description[0].Is("this") {
		description = description[2:] // "This tool sends …"
	}
	switch {
	case len(description) == 0:
	case description[0].Is("return") && (description[0].Form == lexicon.Third || !name.Has("return", "refund")):
		return lexicon.Lookup("get")
	case (description[0].Form == lexicon.Base || description[0].Form == lexicon.Third) && description[0].Operations != nil && !description[0].Asks("run"):
		return description[0].Entry
	}
	return lexicon.Unknown
}

// verbPosition prefers a word that can only be a verb, and in "find_and_delete" the one that changes something.
func verbPosition(name lexicon.Name) int {
	found := -1
	for i, part := range name {
		switch {
		case part.Form != lexicon.Base || part.Operations == nil:
		case found < 0:
			found = i
		case name[i-1].In(conjunction) && !part.Asks("read"):
			return i
		case outranks(name[i:], name[found]):
			found = i
		}
	}
	return found
}

// outranks says whether the word that opens the rest of a name is more likely its verb than an earlier one.
func outranks(rest lexicon.Name, earlier lexicon.Part) bool {
	switch word := rest[0]; {
	case word.Is("run", "exec", "execute") && len(rest) > 1 && rest[1].In(commandKey):
		return true
	case earlier.In(onlyVerb):
		return false
	case isNoun(earlier) && !isNoun(word):
		return true
	case len(rest) > 1:
		return false
	case word.In(onlyVerb) && earlier.Asks("create", "run"), word.Own && earlier.Is("set"):
		return true // "record_delete", "set_star".
	default:
		return word.Asks("sign_in") && !earlier.Asks("read")
	}
}

func mayBeNoun(part lexicon.Part) bool { return isNoun(part) && !part.In(onlyVerb) }

func isNoun(part lexicon.Part) bool {
	return part.Topics != nil || part.Nominal != nil || part.In(outsideNoun) || part.Is("label", "mention")
}

func (s signature) subjectWords() (words []string) {
	for _, part := range s.subjects {
		words = append(words, part.Text)
	}
	return words
}

func (s signature) takes(test func(parameter) bool) bool {
	return slices.ContainsFunc(s.parameters, test)
}

func (s signature) takesNamed(words ...string) bool {
	return s.takes(func(p parameter) bool { return p.name.Has(words...) })
}
