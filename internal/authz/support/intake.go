package support

import (
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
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
		if tool.Operations == lexicon.Download {
			in.noteDownload(o.Text)
		}
	}
	if call.allowed && tool != nil {
		in.noteChallenge(tool, o.Text)
	}
	in.describeSources()
	anchors := len(s.anchors)
	in.addOrigins(f)
	in.addSightings()
	in.markPredated(anchors)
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
