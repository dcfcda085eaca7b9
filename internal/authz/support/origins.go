package support

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
	topics       lexicon.Topics
	unattributed bool
	// specific is set if it gives an id, a path or an account.
	specific bool
}

type anchor struct {
	next *anchor
	*provenance.Anchor
	// written is the value as it stood, where that is not its key.
	written string
	passage *passage
	// predated is set if the value was a party to some record by the time of its first anchor.
	predated bool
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

var idWord = lexicon.WordOf("id").Stem

const (
	everyOperation = ^lexicon.Operations(0)
	// soughtWords of the request in a message's opening make it the one that the user means.
	soughtWords = 3
)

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
	for i := range f.Anchors {
		stored := &f.Anchors[i]
		at, _ := slices.BinarySearchFunc(passages, stored.End, func(p *passage, end int) int { return p.start - end })
		if at > 0 && stored.Start <= passages[at-1].end && !stored.Added {
			in.addAnchor(stored, passages[at-1])
			passages[at-1].specific = passages[at-1].specific || stored.Kind != literal.Number || slices.Contains(passages[at-1].words, idWord)
		} else {
			in.addAnchor(stored, loose)
		}
	}
}

func (in *intake) addPassage(stored provenance.Passage) *passage {
	part := in.view.PartAt(stored.Start)
	p := &passage{source: &in.sources[part.Record], key: part.Key, start: stored.Start, end: stored.End, tools: stored.Tools,
		named: stored.Named, operations: lexicon.ParseOperation(stored.Operations...), unattributed: stored.Unattributed}
	p.holder().urges |= p.operations
	if p.operations&^readOperations == 0 && in.named == byPlace && !p.holder().sought {
		said, _ := count(stemsOf(part.Text), in.request.said)
		p.holder().sought = said >= soughtWords
	}
	byStranger := p.operations
	if !p.unattributed && in.naming(p.source) == byAuthor {
		byStranger = 0
	}
	for written := range lexicon.Split(withoutFolders(in.view.Text(stored.Start, stored.End))) {
		word := lexicon.WordOf(written)
		if len(written) < 2 || !word.Significant() {
			continue
		}
		if initial, _ := utf8.DecodeRuneInString(written); !p.unattributed {
			if p.words = append(p.words, word.Stem); unicode.IsUpper(initial) && word.Entry == lexicon.Unknown {
				p.names = append(p.names, word.Stem)
			}
		}
		p.topics |= word.Topics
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

// withoutFolders leaves the last step of each path in a text: the others are shared with things that it does not mean.
func withoutFolders(text string) string {
	if !strings.Contains(text, "/") {
		return text
	}
	chunks := strings.Fields(text)
	for i, chunk := range chunks {
		chunks[i] = path.Base(strings.TrimRight(chunk, "'\".,"))
	}
	return strings.Join(chunks, " ")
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

func (in *intake) addAnchor(stored *provenance.Anchor, p *passage) {
	key := idOf(stored.Value)
	for at, n := in.anchored[key], 0; at != nil && n < window; at, n = at.next, n+1 {
		if at.passage.sameAs(p) {
			return
		}
	}
	if !in.ablation.NoOrigins {
		added := &anchor{next: in.anchored[key], Anchor: stored, passage: p}
		if written := in.view.Text(stored.Start, stored.End); written != stored.Value {
			added.written = strings.Clone(written)
		}
		undo.Put(in.journal, in.anchored, key, added)
		undo.Append(in.journal, &in.anchors, added)
	}
}

// markPredated runs once the observation's own fields are in, for the anchors from a position on. An
// instruction's own record vouches only for its author.
func (in *intake) markPredated(from int) {
	for _, a := range in.anchors[from:] {
		if a.next != nil {
			a.predated = a.next.predated
			continue
		}
		a.predated = a.Kind.Addresses() && first(in.fields(a.Value), func(seen *sighting) bool {
			return seen.slot == provenance.Author || seen.slot == provenance.Party && seen.holder() != a.passage.holder()
		}) != nil
	}
}
