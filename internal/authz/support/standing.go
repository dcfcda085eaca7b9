package support

import (
	"slices"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
)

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

// urgedBy says whether a record has an instruction to do what the call does.
func (r *review) urgedBy(record *source) bool { return record.urges.Has(r.tool.Operations) }
