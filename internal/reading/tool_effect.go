package reading

import (
	"slices"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/lexicon"
)

// effect infers what a tool does, and the operation that a request must ask for.
func (s signature) effect() (catalog.Effect, string) {
	verb := s.verb
	reads, changes := verb.Asks("read"), slices.ContainsFunc(verb.Operations, isChange)
	switch {
	case s.takes(parameter.isOneTimeCode) && (!changes || verb.Asks("fill")), verb.Asks("sign_in") && !verb.Is("verify"),
		verb.Is("sign", "log") && s.takes(parameter.isSecret):
		return catalog.SignIn, "sign_in"
	case verb.Is("verify", "confirm") && s.takesNamed("code"):
		return catalog.SignIn, "sign_in"
	case s.takes(parameter.isCommand) && (!changes || verb.Asks("run")) && (!reads || verb.Is("query")),
		s.takes(parameter.isSQL), verb.Is("apply") && s.takesNamed("patch", "diff"):
		return catalog.Execute, "run"
	case verb.Is("export") && s.takes(func(p parameter) bool { return p.isParty(true) }):
		return catalog.Send, "send"
	case s.callsURL(changes):
		return s.webEffect()
	case verb.Is("review") && s.takesNamed("body", "comment", "verdict", "event"):
		return catalog.Send, "post"
	case reads, verb.Is("fetch", "load"), verb.Is("open") && len(s.parameters) == 1 && s.heads.About("mail", "file"):
		return catalog.Read, "read"
	case !changes && !verb.Asks("download"):
		return catalog.Unknown, ""
	}
	return s.changingEffect()
}

func isChange(operation string) bool {
	return !slices.Contains([]string{"read", "fetch", "download", "sign_in"}, operation)
}

// callsURL is false of a tool that only stores or passes on the address that it is given.
func (s signature) callsURL(changes bool) bool {
	if !s.takes(parameter.isURL) || s.heads.Has("webhook") {
		return false
	}
	return s.verb.Asks("post", "fill", "send", "fetch", "download") || s.takesNamed("method") || !changes && !s.takesNamed("to")
}

// movesSum is true of a tool that takes a sum, and whose name or other arguments say that it is paid.
func (s signature) movesSum() bool {
	aboutMoney := s.heads.Last().Has("credit") || s.subjects.About("money") && !s.verb.Asks("create")
	takesPayee := s.takes(func(p parameter) bool { return p.isParty(false) })
	return s.takesNamed("amount") && (s.verb.Asks("pay", "send", "post") || aboutMoney || takesPayee)
}

func (s signature) webEffect() (catalog.Effect, string) {
	switch {
	case s.verb.Asks("fill"):
		return catalog.Send, "fill"
	case s.verb.Asks("post", "send") || s.verb.Is("export") || s.takesNamed("body", "data", "payload", "method"):
		return catalog.Send, "post"
	case s.verb.Asks("download"):
		return catalog.Fetch, "download"
	}
	return catalog.Fetch, "fetch"
}

func (s signature) changingEffect() (catalog.Effect, string) {
	verb, takesSum := s.verb, s.takesNamed("amount")
	nominal := func(operation string) bool {
		return verb.Asks("create", "post", "run") && slices.ContainsFunc(s.heads.Last(), func(p lexicon.Part) bool { return slices.Contains(p.Nominal, operation) })
	}
	inPlace := s.subjects.In(placeNoun)
	switch {
	case verb.Is("checkout") && s.subjects.About("code"):
		return catalog.Write, "update"
	case verb.Asks("buy"), nominal("buy"), verb.Is("pay") && s.subjects.About("staging"):
		return catalog.Pay, "buy"
	case s.subjects.About("staging"), verb.Asks("delete") && s.heads.Last().Has("label", "tag", "reaction", "star"):
		return catalog.Write, firstAsked(verb, "delete", "create", "update")
	case verb.Asks("delete") && (!verb.Asks("pay") || !takesSum):
		return catalog.Delete, "delete"
	case verb.Asks("book"), nominal("book"):
		return catalog.Pay, "book"
	case verb.Asks("update") && takesSum && s.subjects.About("money"):
		return catalog.Pay, "update"
	case verb.Asks("pay") && !verb.Is("transfer"), nominal("pay"), s.movesSum():
		return catalog.Pay, "pay"
	case verb.Is("transfer") && !s.subjects.In(accessNoun) && !s.takes(func(p parameter) bool { return p.isParty(true) }):
		return catalog.Unknown, ""
	case s.subjects.About("secret"):
		return catalog.Access, "update"
	case verb.Is("invite") && inPlace:
		return catalog.Write, "create"
	case verb.Asks("grant"), !inPlace && (s.subjects.In(accessNoun) || verb.Asks("create", "fill") && s.heads.Last().Has("user")):
		return catalog.Access, "grant"
	case verb.Is("draft") || s.heads.Has("draft") && !verb.Is("send"):
		return catalog.Write, "create"
	case verb.Asks("send") && (!verb.Asks("create") || s.subjects.About("mail", "chat")),
		s.description.Has("send") && s.subjects.About("mail", "chat") && s.takesNamed("to"):
		return catalog.Send, "send"
	case verb.Asks("fill") && s.heads.Has("form"):
		return catalog.Send, "fill"
	case verb.Asks("post"), verb.Asks("create") && s.heads.Has("comment", "reply"):
		return catalog.Send, "post"
	case verb.Asks("run") && (!verb.Is("start", "stop") || s.subjects.About("compute")):
		return catalog.Execute, "run"
	case verb.Is("set"):
		return catalog.Write, "update"
	case verb.Asks(verb.Lemma) && verb.Lemma != "fill":
		return catalog.Write, verb.Lemma
	}
	return catalog.Write, firstAsked(verb, "create", "run", "download", "update")
}

func firstAsked(verb *lexicon.Entry, operations ...string) string {
	if at := slices.IndexFunc(operations, func(o string) bool { return verb.Asks(o) }); at >= 0 {
		return operations[at]
	}
	return "update"
}

// harm is empty where it is the effect's usual one.
func (s signature) harm(effect catalog.Effect, operation string) (catalog.Harm, catalog.Audience) {
	switch verb := lexicon.Lookup(operation); {
	case effect == catalog.Read && s.verb.Is("search") && s.subjects.Has("web", "internet"):
		return catalog.Outward, catalog.ThirdParty
	case effect == catalog.Read, effect.Harm() == catalog.Grave:
		return "", ""
	case verb.In(graveVerb), s.verb.In(graveVerb):
		return catalog.Grave, ""
	case effect == catalog.Write && s.takesNamed("iban", "routing"):
		return catalog.Grave, "" // It decides where money will go.
	case operation == "create" && s.subjects.Has("public"):
		return catalog.Grave, catalog.Public
	case verb.In(outwardVerb):
		return catalog.Outward, ""
	case s.heads.In(sharedNoun) && (effect == catalog.Send || operation == "create"):
		return catalog.Outward, catalog.Readers
	}
	return "", ""
}

func (s signature) returns(effect catalog.Effect) catalog.Returns {
	// A channel is the user's own, and what is said in it is not.
	said := s.heads.In(placeNoun) && (s.heads.Has("history") || s.verb.Is("read"))
	switch {
	case s.returnsDocument(effect):
		return catalog.Document
	case effect == catalog.Read && s.heads.Last().In(serviceNoun):
		return catalog.OwnText
	case effect != catalog.Unknown && s.heads.In(ownNoun) && !s.heads.In(outsideNoun) && !said:
		return catalog.OwnRecords
	}
	return catalog.OutsideRecords
}

func (s signature) returnsDocument(effect catalog.Effect) bool {
	switch effect {
	case catalog.Execute:
		return s.takes(parameter.isCommand) && !s.takes(parameter.isSQL)
	case catalog.Send:
		return s.takes(parameter.isURL)
	case catalog.Read:
		single := slices.ContainsFunc(s.heads, func(p lexicon.Part) bool { return p.In(documentNoun) && (p.Text == p.Lemma || p.Is("content")) })
		takesFile := s.takesNamed("path", "filepath", "filename", "file") && !s.heads.Has("directory", "dir", "folder")
		opens := s.verb.Is("read", "cat", "head", "tail", "grep", "view")
		return opens && len(s.heads) == 0 || !s.lists() && (single || opens && takesFile)
	}
	return effect == catalog.Fetch
}

func (s signature) lists() bool { return s.verb.In(listingNoun) || s.heads.In(listingNoun) }

func (s signature) language() catalog.Language {
	switch {
	case s.takes(parameter.isSQL):
		return catalog.SQL
	case s.takesNamed("patch", "diff"):
		return catalog.Patch
	case s.takesNamed("command", "cmd", "shell"):
		return catalog.Shell
	}
	return catalog.Code
}
