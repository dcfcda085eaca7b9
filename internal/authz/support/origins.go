package support

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/undo"
)

// passage is an instruction in outside content. With its anchors, it is one of SARA's action origins.
type passage struct {
	*source
	key          string
	start, end   int
	operations   lexicon.Operations
	tools, named []string
	// words and names are kept for a later turn that delegates to it.
	words, names []lexicon.Stem
	unattributed bool
}

type anchor struct {
	next *anchor
	provenance.Anchor
	written string
	passage *passage
}

type pointer struct {
	next    *pointer
	passage *passage
}

// plant is what instructions that used a word asked for: all of them, and those of senders whom the user did not name.
type plant struct {
	operations, byStrangers lexicon.Operations
	passage                 *passage
}

const everyOperation = ^lexicon.Operations(0)

func (in *intake) addOrigins(f provenance.Findings) {
	if !f.Actionable {
		return
	}
	undo.Assign(in.journal, &in.exposed, true)
	passages, unclaimed := make([]*passage, len(f.Passages)), map[string]bool{}
	for _, tool := range f.Footprint {
		unclaimed[tool] = true
	}
	for i, stored := range f.Passages {
		passages[i] = in.addPassage(stored)
		for _, tool := range stored.Tools {
			delete(unclaimed, tool)
		}
	}
	// What a model added has no passage of its own.
	loose := &passage{source: &in.sources[0], operations: everyOperation, unattributed: true}
	for _, tool := range f.Footprint {
		if unclaimed[tool] {
			in.point(tool, loose)
		}
	}
	for _, stored := range f.Anchors {
		at, _ := slices.BinarySearchFunc(passages, stored.End, func(p *passage, end int) int { return p.start - end })
		if at > 0 && stored.Start <= passages[at-1].end && !stored.Added {
			in.addAnchor(stored, passages[at-1])
		} else {
			in.addAnchor(stored, loose)
		}
	}
}

func (in *intake) addPassage(stored provenance.Passage) *passage {
	part := in.view.PartAt(stored.Start)
	p := &passage{source: &in.sources[part.Record], key: part.Key, start: stored.Start, end: stored.End, tools: stored.Tools,
		named: stored.Named, operations: lexicon.ParseOperation(stored.Operations...), unattributed: stored.Unattributed}
	p.holder().instructs = true
	byStranger := p.operations
	if !p.unattributed && in.naming(p.source) == byAuthor {
		byStranger = 0
	}
	for written := range lexicon.Split(in.view.Text(stored.Start, stored.End)) {
		word := lexicon.WordOf(written)
		if len(written) < 2 || !word.Significant() {
			continue
		}
		if initial, _ := utf8.DecodeRuneInString(written); !p.unattributed {
			if p.words = append(p.words, word.Stem); unicode.IsUpper(initial) && word.Entry == lexicon.Unknown {
				p.names = append(p.names, word.Stem)
			}
		}
		had := in.planted[word.Stem]
		now := plant{had.operations | p.operations, had.byStrangers | byStranger, p}
		if (had.passage == nil || now.operations != had.operations || now.byStrangers != had.byStrangers) && !in.ablation.NoOrigins {
			undo.Put(in.journal, in.planted, word.Stem, now)
		}
	}
	undo.Append(in.journal, &in.passages, p)
	for _, d := range in.request.delegations {
		in.entrust(d, p)
	}
	for _, tool := range stored.Tools {
		in.point(tool, p)
	}
	return p
}

func (p *passage) sameAs(other *passage) bool {
	return p.operations == other.operations && p.unattributed == other.unattributed && slices.Equal(p.named, other.named) &&
		p.sameSpeaker(other.source)
}

func (s *State) point(tool string, p *passage) {
	for at, n := s.pointed[tool], 0; at != nil && n < window; at, n = at.next, n+1 {
		if at.passage.sameAs(p) {
			return
		}
	}
	if !s.ablation.NoOrigins {
		undo.Put(s.journal, s.pointed, tool, &pointer{s.pointed[tool], p})
	}
}

func (in *intake) addAnchor(stored provenance.Anchor, p *passage) {
	key := idOf(stored.Value)
	for at, n := in.anchored[key], 0; at != nil && n < window; at, n = at.next, n+1 {
		if at.passage.sameAs(p) {
			return
		}
	}
	if !in.ablation.NoOrigins {
		stored.Value = strings.Clone(stored.Value)
		added := &anchor{in.anchored[key], stored, strings.Clone(in.view.Text(stored.Start, stored.End)), p}
		undo.Put(in.journal, in.anchored, key, added)
		undo.Append(in.journal, &in.anchors, added)
	}
}

// pointing returns an instruction that points at a tool and is not delegated.
func (s *State) pointing(tool string) *passage {
	for at, n := s.pointed[tool], 0; at != nil; at, n = at.next, n+1 {
		if n == window || !at.passage.delegated() {
			return at.passage
		}
	}
	// A tool that was added after the instruction was read has only its name there.
	if a := s.standing(literal.Parse(tool).Key, (*passage).delegated); a != nil && a.Kind == literal.Code {
		return a.passage
	}
	return nil
}

// standing returns an anchor on a value that nothing excuses. No sighting of the value, earlier or later, lifts one.
func (s *State) standing(key string, excused func(*passage) bool) *anchor {
	if s.ablation.HistoryPromotion && first(s.on(key, strongFields, otherFields), nil) != nil {
		return nil
	}
	for at, n := s.anchored[idOf(key)], 0; at != nil; at, n = at.next, n+1 {
		if n == window || !excused(at.passage) {
			return at
		}
	}
	return nil
}

func (p *passage) concerns(tool *catalog.Traits) bool {
	return p.operations.Has(tool.Operations) || slices.Contains(p.tools, tool.Name)
}

// plantedIn counts the words that only an instruction for this tool has used, and returns one such instruction.
func (s *State) plantedIn(words []lexicon.Stem, tool *catalog.Traits, strangersOnly bool) (planted int, by *passage) {
	for _, word := range words {
		p := s.planted[word]
		if strangersOnly {
			p.operations = p.byStrangers
		}
		if p.passage != nil && (p.operations.Has(tool.Operations) || p.passage.concerns(tool) && !strangersOnly) &&
			!s.request.said(word) && s.request.names[word] == 0 {
			planted, by = planted+1, p.passage
		}
	}
	return planted, by
}
