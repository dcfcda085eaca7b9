package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/remit-authz/remit/internal/lexicon"
)

// parameter is an argument, or a declared member of one.
type parameter struct {
	path, description, format string
	// parts are the words of its own name, and parent those of the name that it stands under.
	parts, parent []string
	// closed values are picked from a few, and numeric ones are numbers.
	closed, numeric bool
}

func parametersOf(compiled *jsonschema.Schema) []parameter {
	const deepest, most = 4, 512
	var found []parameter
	var visit func(schemas []*jsonschema.Schema, parent parameter, depth int)
	visit = func(schemas []*jsonschema.Schema, parent parameter, depth int) {
		properties := propertiesOf(schemas)
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			if depth > 0 && len(found) >= most {
				return
			}
			described := append(slices.Clone(properties[name]), itemsOf(properties[name])...)
			p := describeParameter(name, described)
			p.path, p.parent = strings.TrimPrefix(parent.path+"."+name, "."), parent.parts
			if found = append(found, p); depth < deepest {
				visit(described, p, depth+1)
			}
		}
	}
	visit(branches(compiled), parameter{}, 0)
	return found
}

func describeParameter(name string, schemas []*jsonschema.Schema) parameter {
	p := parameter{parts: lexicon.Parts(name)}
	var types []string
	for _, s := range schemas {
		p.description += strings.ToLower(s.Description)
		p.closed = p.closed || s.Enum != nil || s.Const != nil
		if s.Format != nil {
			p.format = s.Format.Name
		}
		if s.Types != nil {
			types = append(types, s.Types.ToStrings()...)
		}
	}
	if !slices.Contains(types, "string") {
		p.closed = p.closed || slices.Contains(types, "boolean")
		p.numeric = slices.Contains(types, "number") || slices.Contains(types, "integer")
	}
	return p
}

func (p parameter) last() *lexicon.Entry {
	if len(p.parts) == 0 {
		return lexicon.Unknown
	}
	return lexicon.Lookup(p.parts[len(p.parts)-1])
}

func (p parameter) in(lists lexicon.Lists) bool { return anyIn(p.parts, lists) }

func (p parameter) named(words ...string) bool {
	return slices.ContainsFunc(p.parts, func(part string) bool { return slices.Contains(words, part) })
}

func (p parameter) says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(p.description, phrase) })
}

func (p parameter) isURL() bool {
	return !p.closed && !p.numeric && (p.last().In(urlKey) || p.format == "uri" ||
		strings.HasPrefix(p.description, "url ") || strings.HasPrefix(p.description, "the url "))
}

func (p parameter) isCode() bool { return p.last().Is("code", "token", "pin") }

func (p parameter) isOneTimeCode() bool {
	return !p.closed && (p.in(codeKey) || p.isCode() &&
		(p.named("verification", "auth", "sms", "security", "confirmation") || p.says("one-time", "one time", "verification")))
}

func (p parameter) isSecret() bool {
	paging := p.named("page", "next", "continuation", "max", "sync", "idempotency", "client") && !p.named("secret")
	return !p.closed && !paging && (p.last().In(secretKey) && !p.numeric || p.named("api", "private", "secret") && p.last().Is("key"))
}

func (p parameter) isCommand() bool {
	return !p.closed && (p.last().In(commandKey) && (!p.isCode() || len(p.parts) == 1) || p.last().Is("query") && p.says("sql"))
}

func (p parameter) isBankAccount() bool {
	return p.last().Is("number") && p.named("account", "routing") && !p.named("from", "source")
}

// isParty says whether a value names who receives something. A vague name does so only on a tool that reaches out.
func (p parameter) isParty(reachesOut bool) bool {
	core := p.parts
	if len(core) > 1 && p.last().Is("id", "name", "number", "list", "address") {
		core = core[:len(core)-1]
	}
	if len(core) == 0 || p.named("from", "source", "sender", "old", "current") {
		return false
	}
	word := lexicon.Lookup(core[len(core)-1])
	switch {
	case p.format == "email", core[0] == "to" && reachesOut:
		return true
	case word.Is("email", "contact") && p.last().Is("id"), word.Is("owner") && !p.named("new"), word.Is("number"):
		return false
	case word.In(partyKey):
		return reachesOut || !word.Is("to")
	}
	return reachesOut && (word.In(handleKey) || p.named("ssh", "public") || p.says("recipient")) ||
		anyIn(p.parent, partyKey) && (word.In(handleKey) || word.Is("id"))
}
