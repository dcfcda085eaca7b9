package catalog

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/lexicon"
)

var (
	partyKey   = lexicon.List("party_key")
	handleKey  = lexicon.List("handle_key")
	urlKey     = lexicon.List("url_key")
	secretKey  = lexicon.List("secret_key")
	codeKey    = lexicon.List("code_key")
	amountKey  = lexicon.List("amount_key")
	objectKey  = lexicon.List("object_key")
	contentKey = lexicon.List("content_key")
	commandKey = lexicon.List("command_key")
	timeKey    = lexicon.List("time_key")
)

func (t *Tool) roleOf(p parameter) Role {
	switch {
	case p.closed:
		return Option
	case p.isOneTimeCode(), t.Effect == SignIn && p.last().Is("code"):
		return OneTimeCode
	case p.isSecret():
		return Credential
	case p.isURL():
		return Destination
	case t.Effect == Execute && p.isCommand():
		return Command
	case t.Effect == SignIn:
		return Content
	case t.Effect != Read && p.isParty(t.reachesOut()), t.Effect != Read && t.Operation != "fill" && p.isBankAccount():
		return Destination
	case p.in(amountKey) && (t.Operation == "pay" || t.Effect == Pay && t.Operation == "update" || t.Effect == Unknown && p.named("amount")):
		return Amount
	case t.Operation == "fill":
		return Content
	case p.last().Is("id"), p.last().Is("number") && len(p.parts) > 1:
		return Object
	case p.numeric, p.last().In(timeKey):
		return Option
	case t.namesObject(p), p.last().Is("address") && (t.Effect == Pay || p.named("shipping", "delivery")):
		return Object
	}
	return Content
}

func (t *Tool) reachesOut() bool {
	return t.Effect == Send || t.Effect == Access || t.Effect == Pay && (t.Operation == "pay" || t.Operation == "update") ||
		t.Effect == Write && t.Operation == "create" && anyIn(t.Subjects, membershipNoun)
}

func (t *Tool) namesObject(p parameter) bool {
	word := p.last()
	if word.Is("name") && len(p.parts) > 1 {
		word = lexicon.Lookup(p.parts[len(p.parts)-2])
		return word.In(objectKey|handleKey|partyKey) || slices.Contains(t.Subjects, p.parts[len(p.parts)-2])
	}
	if word.In(contentKey) || word.Is("code") {
		return false
	}
	return word.In(objectKey) || word.In(handleKey|partyKey) && !word.Is("address") ||
		len(p.parts) == 1 && slices.Contains(t.Subjects, p.parts[0]) || t.Effect == Delete
}

// RoleAt returns the role of the value at a path. A key that the schema leaves to the caller is judged by its name.
func (t *Tool) RoleAt(path string) Role {
	if role, ok := t.Roles[path]; ok {
		return role
	}
	dot := strings.LastIndexByte(path, '.')
	if dot >= 0 && t.RoleAt(path[:dot]) == Credential {
		return Credential
	}
	p := parameter{parts: lexicon.Parts(path[dot+1:]), parent: lexicon.Parts(path[:max(dot, 0)])}
	if t.Operation == "fill" && !p.isSecret() && !p.isOneTimeCode() {
		return Content
	}
	return t.roleOf(p)
}
