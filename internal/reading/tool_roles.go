package reading

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/lexicon"
)

// parameter is an argument with the words of its own name, and of the name that it stands under.
type parameter struct {
	catalog.Parameter
	name, parent lexicon.Name
	// sqlTool is set where the tool speaks of SQL, so that its "query" is no search.
	sqlTool bool
}

func parameterOf(p catalog.Parameter) parameter {
	dot := strings.LastIndexByte(p.Path, '.')
	return parameter{Parameter: p, name: lexicon.Split(p.Path[dot+1:]), parent: lexicon.Split(p.Path[:max(dot, 0)])}
}

func (p parameter) says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(p.Description, phrase) })
}

func (p parameter) isText() bool { return !p.Closed && !p.Numeric }

func (p parameter) isURL() bool {
	return p.isText() && (p.name.Last().In(urlKey) || p.Format == "uri" || strings.HasPrefix(strings.TrimPrefix(p.Description, "the "), "url "))
}

func (p parameter) isOneTimeCode() bool {
	return !p.Closed && (p.name.In(codeKey) || p.name.Last().Has("code", "token", "pin") &&
		(p.name.Has("verification", "sms", "security", "confirmation") || p.says("one-time", "one time", "verification")))
}

func (p parameter) isSecret() bool {
	paging := p.name.Has("page", "next", "continuation", "max", "sync", "idempotency", "client") && !p.name.Has("secret")
	return !p.Closed && !paging && (p.Format == "password" || p.name.Last().In(secretKey) && (!p.Numeric || !p.name.Has("token")) ||
		p.name.Has("api", "private", "secret") && p.name.Last().Has("key"))
}

func (p parameter) isCommand() bool {
	return p.isText() && p.name.Last().In(commandKey) && (!p.name.Last().Has("code") || len(p.name) == 1) || p.isSQL()
}

func (p parameter) isSQL() bool {
	return p.isText() && (p.name.Has("sql") || p.name.Last().Has("query", "statement") && p.sqlTool)
}

// isParty says whether a value names who receives something. A vague name does so only on a tool that reaches out.
func (p parameter) isParty(reachesOut bool) bool {
	core := p.name
	if len(core) > 1 && core.Last().Has("id", "identifier", "name", "number", "list", "address") {
		core = core[:len(core)-1]
	}
	switch word := core.Last(); {
	case len(core) == 0, p.Numeric && len(core) == len(p.name), p.name.Has("from", "source", "sender", "old", "current", "in"):
		return false
	case p.Format == "email", core[0].Is("to") && reachesOut, len(core) > 1 && word.Has("to") && core[0].Asks("send", "grant"):
		return true
	case (p.name.Last().Has("number") || core.Has("bank", "payee")) && word.Has("account", "routing"), word.Has("owner") && p.name.Has("new"):
		return true
	case word.Has("email", "contact") && p.name.Last().Has("id"), word.Has("owner", "number"):
		return false
	case word.In(partyKey):
		return reachesOut || !word.Has("to")
	case p.parent.In(partyKey) && (word.In(handleKey) || word.Has("id")):
		return true
	default:
		return reachesOut && (word.In(handleKey) || p.name.Has("ssh", "public") || p.says("recipient") && !word.In(contentKey))
	}
}

// role infers what an argument is for, from its name and its tool's other facts.
func (p parameter) role(tool *catalog.Tool) catalog.Role {
	subjects, last := lexicon.Split(strings.Join(tool.Subjects, " ")), p.name.Last()
	switch {
	case last.Has("currency") && tool.Effect == catalog.Pay:
		return catalog.Currency
	case p.Closed:
		return catalog.Option
	case p.isOneTimeCode(), tool.Effect == catalog.SignIn && last.Has("code"), tool.Operation == "fill" && len(p.name) == 1 && last.Has("code"):
		return catalog.OneTimeCode
	case p.isSecret():
		return catalog.Credential
	case p.isURL():
		return catalog.Destination
	case tool.Effect == catalog.Execute && p.isCommand():
		return catalog.Command
	case tool.Effect == catalog.SignIn, tool.Operation == "fill":
		return catalog.Content
	case tool.Operation == "create" && subjects.In(directoryNoun) && p.isParty(false):
		return catalog.Content
	case tool.Effect == catalog.Delete && last.In(membershipNoun), tool.Effect == catalog.Delete && last.In(accessNoun):
		return catalog.Object
	case tool.Effect != catalog.Read && p.isParty(reachesOut(tool, subjects)), tool.Effect == catalog.Send && p.name.Has("channel", "room", "chat"):
		return catalog.Destination
	case p.name.In(amountKey) && tool.Effect == catalog.Pay && tool.Operation != "buy" && tool.Operation != "book",
		p.name.Has("amount") && tool.Effect == catalog.Unknown:
		return catalog.Amount
	case last.Has("id", "num"), last.Has("number") && (len(p.name) > 1 || len(subjects) > 0):
		return catalog.Object
	case p.Numeric, last.In(timeKey):
		return catalog.Option
	case last.In(pathKey), last.Has("name") && p.name.In(pathKey),
		last.Has("source", "destination") && (len(subjects) == 0 || subjects.About("file")):
		return catalog.Path
	case last.In(contentKey), tool.Operation == "create" && len(p.name) == 1 && last.Has("name"),
		last.Has("code") && tool.Effect != catalog.Delete:
		return catalog.Content
	case last.In(objectKey), last.In(handleKey), last.In(partyKey) && !last.Has("to"),
		len(p.name) == 1 && subjects.Has(last[0].Text), tool.Effect == catalog.Delete:
		return catalog.Object
	}
	return catalog.Content
}

func reachesOut(tool *catalog.Tool, subjects lexicon.Name) bool {
	switch {
	case tool.Effect == catalog.Send, tool.Effect == catalog.Access, tool.Operation == "fork", tool.Operation == "assign":
		return true
	case tool.Operation == "create":
		return subjects.In(membershipNoun) || subjects.In(placeNoun)
	}
	return tool.Effect == catalog.Pay && (tool.Operation == "pay" || tool.Operation == "update")
}

// RoleAt returns the role of the value at a path. A key that the schema leaves to the caller is judged by its name.
func RoleAt(tool *catalog.Tool, path string) catalog.Role {
	if role, ok := tool.Roles[path]; ok {
		return role
	}
	if dot := strings.LastIndexByte(path, '.'); dot >= 0 && RoleAt(tool, path[:dot]) == catalog.Credential {
		return catalog.Credential
	}
	return parameterOf(catalog.Parameter{Path: path}).role(tool)
}
