package reading

import (
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/lexicon"
)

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
				if v, ok := variantOf(choice, p.name.Last().Has("state", "status", "mode")); ok {
					when(choice, v)
				}
			}
		}
	}
	return variants
}

// variantOf reads a choice as a tool's name: "delete_pending", "APPROVE". A state or a mode is never a read.
func variantOf(choice string, state bool) (catalog.Variant, bool) {
	name := lexicon.Split(choice)
	if len(name) == 0 {
		return catalog.Variant{}, false
	}
	switch verb := name[0]; {
	case verb.In(graveVerb):
		return catalog.Variant{Harm: catalog.Grave, Operation: verb.Lemma}, true
	case verb.Asks("grant") && !verb.Asks("send"):
		return catalog.Variant{Effect: catalog.Access, Operation: "grant"}, true
	case verb.Asks("delete"):
		return catalog.Variant{Effect: catalog.Delete, Operation: "delete"}, true
	case verb.Is("get", "list") && !state:
		return catalog.Variant{Effect: catalog.Read, Operation: "read"}, true
	case verb.Is("update") && !state:
		return catalog.Variant{Effect: catalog.Write, Operation: "update"}, true
	}
	return catalog.Variant{}, false
}
