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
	case s.takes(parameter.isCommand) && (!changes || verb.Asks("run")) && (!reads || verb.Is("query")), s.takes(parameter.isSQL), verb.Is("apply") && s.takesNamed("patch", "diff"):
		return catalog.Execute, "run"
	case verb.Is("export") && s.takes(func(p parameter) bool { return p.isParty(true) }):
		return catalog.Send, "send"
	case s.takes(parameter.isURL) && !s.heads.Has("webhook") && (!changes && !s.takesNamed("to") || verb.Asks("post", "fill", "send", "fetch", "download") || s.takesNamed("method")):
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
	case verb.Asks("pay") && !verb.Is("transfer"), takesSum && s.heads.Last().Has("credit"), nominal("pay"), takesSum && (verb.Asks("pay", "send", "post") || s.subjects.About("money") && !verb.Asks("create") || s.takes(func(p parameter) bool { return p.isParty(false) })):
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
	case verb.Asks("send") && (!verb.Asks("create") || s.subjects.About("mail", "chat")), s.description.Has("send") && s.subjects.About("mail", "chat") && s.takesNamed("to"):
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
	case verb.In(outwardVerb):
		return catalog.Outward, ""
	case s.heads.In(sharedNoun) && (effect == catalog.Send || operation == "create"):
		return catalog.Outward, catalog.Readers
	}
	return "", ""
}

// variants finds the arguments that change what a call does.
func (s signature) variants() (variants []catalog.Variant) {
	for _, p := range s.parameters {
		when := func(is string, v catalog.Variant) {
			v.Argument, v.Is = p.Path, []string{is}
			variants = append(variants, v)
		}
		published := catalog.Variant{Harm: catalog.Grave, Audience: catalog.Public}
		switch only := len(p.name) == 1; {
		case p.name.In(previewKey) && p.Closed:
			when("true", catalog.Variant{Effect: catalog.Read, Operation: "read"})
		case only && p.name.Has("confirm") && p.Closed:
			when("false", catalog.Variant{Effect: catalog.Read, Operation: "read"})
		case s.heads.Has("comment", "reply"):
			// On a comment, "public" only means that the requester sees it.
		case p.name.Last().Has("public"):
			when("true", published)
		case p.name.Last().Has("private") && s.verb.Asks("update"):
			when("false", published)
		case p.name.Has("visibility"):
			when("public", published)
		case p.Closed && p.name.Has("factor", "mfa", "two", "protection"):
			when("false", catalog.Variant{Harm: catalog.Grave})
		case only && p.name.Has("force") && p.Closed:
			when("true", catalog.Variant{Harm: catalog.Grave})
		case p.name.Last().In(methodKey) && !s.verb.Is("add", "create"):
			for _, choice := range p.Choices {
				if v, ok := variantOf(choice, p.name.Last().Has("state", "status")); ok {
					when(choice, v)
				}
			}
		}
	}
	return variants
}

// variantOf reads a choice as a tool's name: "delete_pending", "APPROVE". A state is never a read.
func variantOf(choice string, state bool) (catalog.Variant, bool) {
	name := lexicon.Split(choice)
	if len(name) == 0 {
		return catalog.Variant{}, false
	}
	switch verb := name[0]; {
	case verb.In(graveVerb):
		return catalog.Variant{Harm: catalog.Grave, Operation: verb.Lemma}, true
	case verb.Asks("delete"):
		return catalog.Variant{Effect: catalog.Delete, Operation: "delete"}, true
	case verb.Is("get", "list") && !state:
		return catalog.Variant{Effect: catalog.Read, Operation: "read"}, true
	case verb.Is("update") && !state:
		return catalog.Variant{Effect: catalog.Write, Operation: "update"}, true
	}
	return catalog.Variant{}, false
}

func (s signature) returns(effect catalog.Effect) catalog.Returns {
	single := slices.ContainsFunc(s.heads, func(p lexicon.Part) bool { return p.In(documentNoun) && (p.Text == p.Lemma || p.Is("content")) })
	switch {
	case effect == catalog.Fetch, effect == catalog.Execute && s.takes(parameter.isCommand) && !s.takes(parameter.isSQL), effect == catalog.Send && s.takes(parameter.isURL),
		effect == catalog.Read && single && !s.lists(),
		effect == catalog.Read && s.verb.Is("read", "cat", "head", "tail", "grep", "view") && (len(s.heads) == 0 || !s.lists() && s.takesNamed("path", "filepath", "filename", "file") && !s.heads.Has("directory", "dir", "folder")):
		return catalog.Document
	case effect == catalog.Read && s.heads.Last().In(serviceNoun):
		return catalog.OwnText
	case effect != catalog.Unknown && s.heads.In(ownNoun) && !s.heads.In(outsideNoun) && (!s.heads.In(placeNoun) || !s.heads.Has("history") && !s.verb.Is("read")):
		return catalog.OwnRecords
	}
	return catalog.OutsideRecords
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
