package support

import (
	"path"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/undo"
)

// intake is the work of indexing one observation.
type intake struct {
	*State
	*observation
	view    provenance.View
	sources []source
	// echoes are the call's own values, and base the address that its result's links are relative to.
	echoes map[string]bool
	base   string
}

// AddObservation takes in what the agent has read.
func (s *State) AddObservation(o provenance.Observation, f provenance.Findings) {
	call, tool := s.answer(o.CallID), s.traits(o.Tool)
	undo.Assign(s.journal, &s.observations, s.observations+1)
	in := intake{State: s, view: f.Layout.View(o.Text), echoes: provenance.ArgumentKeys(o.Arguments), observation: &observation{
		id: o.ID, callID: o.CallID, tool: o.Tool, label: o.Source, ordinal: s.observations,
		audited:  call.allowed && o.CallID != "" && !o.IsError && tool != nil && !s.ablation.NoEvidence,
		dataOnly: call.standing == DataOnly,
	}}
	in.sources = make([]source, len(in.view.Records))
	for i, record := range in.view.Records {
		if in.sources[i] = (source{observation: in.observation, party: record.Party}); i > 0 {
			in.sources[i].parent = &in.sources[record.Parent]
		}
	}
	if in.audited {
		in.own, in.document = tool.Returns == catalog.OwnRecords, tool.Returns == catalog.Document
		in.made = tool.Effect != catalog.Read && tool.Effect != catalog.Fetch
		in.readCall(tool, o.Arguments)
	}
	if call.allowed && tool != nil {
		s.noteChallenge(tool, o.Text)
	}
	in.describeSources()
	in.addOrigins(f)
	in.addSightings()
}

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
	var said, planted, known int
	stems := stemsOf(text)
	for _, stem := range stems {
		switch {
		case s.request.said(stem):
			said++
		case s.planted[stem].passage != nil:
			planted++
		case s.claims[stem] != nil || s.claims[stem+addressClaims] != nil:
			known++
		}
	}
	switch {
	case planted > said:
		return steeredLookup
	case value.Kind == literal.Text && said > 0 && 2*said >= len(stems):
		return usersLookup
	case value.Kind == literal.Text && said+known == len(stems):
		return plainLookup
	}
	return foreignLookup
}

// mostWords bounds what is kept of a title or a name.
const mostWords = 16

func stemsOf(text string) []lexicon.Stem { return appendStems(nil, text) }

func appendStems(stems []lexicon.Stem, text string) []lexicon.Stem {
	for word := range lexicon.Significant(text) {
		if len(stems) == mostWords {
			break
		}
		if !word.In(fileExtension) || word.Topics != 0 {
			stems = appendOnce(stems, word.Stem)
		}
	}
	return stems
}

var fileExtension = lexicon.List("file_extension")

func count[T any](items []T, test func(T) bool) (passed, all int) {
	for _, item := range items {
		if test(item) {
			passed++
		}
	}
	return passed, len(items)
}
