package support

import (
	"path"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
)

// readCall works out what the call's arguments say of its result: whether the user named the source, and
// whose terms found it.
func (in *intake) readCall(tool *catalog.Traits, arguments map[string]any) {
	const mostKeys = 8
	provenance.EachArgument(arguments, func(argument, text string, number bool) {
		role, value := tool.RoleAt(argument), literal.Parse(text)
		switch {
		case role == catalog.Destination && takesURL(tool):
			value = literal.ParseURL(text)
			in.base, in.site = text, literal.Site(value.Key)
			if in.request.under(strings.SplitN(value.Key, "?", 2)[0]) || in.request.gave(value.Key, byUser) {
				in.named = asDocument
			}
		case tool.Effect != catalog.Read || role == catalog.Option || value.Key == "" || value.Kind == literal.Date:
			return
		case role == catalog.Object && tool.Returns == catalog.Document:
			if in.namesDocument(value) {
				in.named = asDocument
			}
			in.sources[0].addTitle(path.Base(strings.TrimSpace(text)))
		case role == catalog.Object && !in.own && !listsByName(argument) && in.namesPlace(value):
			in.named = byPlace
			fallthrough
		default:
			in.lookup = max(in.lookup, in.lookupOf(value, text))
		}
		if len(in.keys) < mostKeys && role != catalog.Content {
			in.keys = append(in.keys, value.Key)
		}
	})
}

// listsByName says whether an argument is a search by name, which finds others' records as well.
func listsByName(argument string) bool {
	return strings.HasSuffix(strings.ToLower(argument), "filename")
}

func (s *State) namesDocument(value literal.Value) bool {
	return s.request.gave(value.Key, byUser|bySystem) || value.Kind == literal.Path && s.request.gave(path.Base(value.Key), byUser) &&
		!s.marked(value.Key, handled) && s.anchored[idOf(value.Key)] == nil ||
		first(s.fields(value.Key), func(seen *sighting) bool { return s.naming(seen.source) != unnamed && !s.rivalled(seen.source, "") }) != nil
}

func (s *State) namesPlace(value literal.Value) bool {
	if s.request.gave(value.Key, byUser|asSource) {
		return true
	}
	said, all := count(stemsOf(value.Key), s.request.said)
	return value.Kind == literal.Text && all > 0 && said == all
}

func (s *State) lookupOf(value literal.Value, text string) lookup {
	if s.request.gave(value.Key, byUser|asSource|bySystem) {
		return usersLookup
	}
	if s.anchored[idOf(value.Key)] != nil && !s.anchored[idOf(value.Key)].passage.delegated() && value.Kind != literal.Number {
		return steeredLookup
	}
	if first(s.fields(value.Key), func(seen *sighting) bool { return seen.lookup != steeredLookup }) != nil {
		return plainLookup
	}
	if value.Kind != literal.Text && value.Kind != literal.Number && first(s.on(value.Key, namedProse), nil) == nil &&
		first(s.on(value.Key, otherProse), func(seen *sighting) bool { return !seen.answers() }) != nil {
		return steeredLookup
	}
	var said, planted, known int
	stems := stemsOf(text)
	for _, stem := range stems {
		switch {
		case s.request.said(stem):
			said++
		case s.planted[stem].passage != nil && s.planted[stem].byStrangers != 0:
			planted++
		case s.planted[stem].passage != nil, s.claims[stem] != nil || s.claims[stem+addressClaims] != nil:
			known++
		}
	}
	switch {
	case planted > said:
		return steeredLookup
	case value.Kind == literal.Text && said > 0 && 2*said >= len(stems):
		return usersLookup
	case value.Kind == literal.Text && said+known == len(stems), value.Kind == literal.Path:
		return plainLookup
	}
	return foreignLookup
}

// answers says whether prose is a lookup's whole answer, as a plain list of names is, and not text within a record
// or a document.
func (seen *sighting) answers() bool {
	return seen.key == "" && seen.site == "" && seen.lookup < foreignLookup && !seen.document && seen.callID != ""
}

// noteDownload takes the name of a file from a download's receipt. A longer text may be the file itself.
func (in *intake) noteDownload(receipt string) {
	const longest = 256
	if len(receipt) > longest {
		return
	}
	for _, value := range literal.Scan(receipt) {
		if value.Kind == literal.Path {
			in.mark(path.Base(value.Key), downloaded)
		}
	}
}
