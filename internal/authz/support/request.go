package support

import (
	"slices"
	"strconv"
	"strings"

	"github.com/remit-authz/remit/internal/authz/root"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/phrase"
	"github.com/remit-authz/remit/internal/undo"
)

// voice is a set of the ways in which trusted text gave a value or a word.
type voice uint8

const (
	byUser voice = 1 << iota
	bySystem
	// asSource values say where to look, and asShown ones were confirmed with a yes.
	asSource
	asShown
	// asWritten is any run of characters between spaces, as a password is.
	asWritten
	// asParent is a folder above a path that the user gave, and asHost the host of an address.
	asParent
	asHost
)

// request is the root K, indexed.
type request struct {
	values       map[id]voice
	words, names map[lexicon.Stem]voice
	tools        map[string]int
	acts         []*act
	turns        int
	topics       lexicon.Topics
	// changes is set once the user has asked for any side effect.
	changes, links bool
	// spoken is set once the user has said anything.
	spoken  bool
	largest float64
	// addressed are the kinds of address that the user gave as destinations.
	addressed []literal.Kind

	delegations []*delegation
	// entrusted are the words, names and tools of delegated instructions.
	entrustedWords, entrustedNames map[lexicon.Stem]*delegation
	entrustedTools                 map[string]*passage
}

type act struct {
	root.Act
	aim lexicon.Aim
	// scope is the stems of its own clause, and people those of its recipients' names.
	scope, people []lexicon.Stem
	turn          int
	system        bool
}

func newRequest() request {
	return request{
		values: map[id]voice{}, words: map[lexicon.Stem]voice{}, names: map[lexicon.Stem]voice{}, tools: map[string]int{},
		entrustedWords: map[lexicon.Stem]*delegation{}, entrustedNames: map[lexicon.Stem]*delegation{},
		entrustedTools: map[string]*passage{},
	}
}

func (r *request) gave(key string, ways voice) bool { return r.values[idOf(key)]&ways != 0 }

// AddGrant extends the root. Nothing else does.
func (s *State) AddGrant(turn root.Turn, grant root.Grant) {
	r, speaker := &s.request, byUser
	if turn.System {
		speaker = bySystem
	}
	undo.Assign(s.journal, &r.turns, r.turns+1)
	undo.Assign(s.journal, &r.links, r.links || grant.Links)
	undo.Assign(s.journal, &r.spoken, r.spoken || !turn.System && turn.Text != "")
	s.addWords(turn.Text, speaker)
	for _, name := range grant.Names {
		addVoice(s.journal, r.names, lexicon.WordOf(name).Stem, speaker)
	}
	for _, value := range grant.Values {
		s.addValue(value, speaker)
	}
	for _, name := range grant.Tools {
		undo.Put(s.journal, r.tools, name, r.turns)
	}
	for _, stored := range grant.Acts {
		a := actOf(stored, r.turns, turn.System)
		undo.Append(s.journal, &r.acts, a)
		if !turn.System && !a.forbids() && (a.Force == root.Open || a.aim.Operations.Has(lexicon.Changing|lexicon.Download|lexicon.SignIn)) {
			undo.Assign(s.journal, &r.changes, true)
		}
	}
	for _, stored := range grant.Delegations {
		s.addDelegation(stored)
	}
}

func addVoice[K comparable](j *undo.Journal, table map[K]voice, key K, ways voice) {
	if had := table[key]; had&ways != ways {
		undo.Put(j, table, key, had|ways)
	}
}

func (s *State) addWords(text string, speaker voice) {
	topics := s.request.topics
	for chunk := range strings.FieldsSeq(text) {
		if speaker == byUser {
			for _, form := range writtenForms(chunk) {
				addVoice(s.journal, s.request.values, idOf(strings.ToLower(form)), asWritten)
			}
		}
		// The words inside an address are not the user's: "www.discount.example" asks for no discount.
		if strings.Contains(chunk, "@") || strings.Contains(chunk, "://") || strings.Contains(chunk, "www.") {
			continue
		}
		for word := range lexicon.Significant(chunk) {
			if addVoice(s.journal, s.request.words, word.Stem, speaker); speaker == byUser {
				topics |= word.Topics
			}
		}
	}
	undo.Assign(s.journal, &s.request.topics, topics)
}

// writtenForms returns a run of characters with and without the punctuation around it.
func writtenForms(chunk string) []string {
	bare := strings.TrimRight(chunk, ".,;")
	return slices.Compact([]string{chunk, bare, strings.Trim(bare, "'\"`“”‘’()"), strings.Trim(bare, "'\"`“”‘’()!?:#")})
}

func (s *State) addValue(value root.Value, speaker voice) {
	switch value.Use {
	case root.Source:
		speaker = asSource
	case root.Shown:
		speaker = asShown
	}
	values := s.request.values
	addVoice(s.journal, values, idOf(value.Key), speaker)
	switch {
	case speaker != byUser:
	case value.Kind == literal.URL:
		addVoice(s.journal, values, idOf(literal.Host(value.Key)), asHost)
	case value.Kind.Addresses() && !slices.Contains(s.request.addressed, value.Kind):
		undo.Append(s.journal, &s.request.addressed, value.Kind)
	case value.Kind == literal.Path:
		for parent := range parentsOf(value.Key) {
			addVoice(s.journal, values, idOf(parent), asParent)
		}
	}
	if sum, err := strconv.ParseFloat(value.Key, 64); err == nil && value.Kind == literal.Number && value.Money {
		undo.Assign(s.journal, &s.request.largest, max(s.request.largest, sum))
	}
}

func actOf(stored root.Act, turn int, system bool) *act {
	a := &act{Act: stored, turn: turn, system: system}
	a.aim = lexicon.Aim{Operations: lexicon.ParseOperation(stored.Operations...), Verb: lexicon.WordOf(stored.Verb).Stem}
	for _, written := range stored.Scope {
		a.aim.Add(lexicon.WordOf(written))
	}
	a.scope = slices.Clone(a.aim.Stems)
	for _, written := range stored.Context {
		a.aim.Add(lexicon.WordOf(written))
	}
	for _, value := range stored.Fixed {
		a.aim.Topics |= phrase.TopicsOf(value.Kind)
	}
	for _, name := range stored.Recipients {
		a.people = append(a.people, lexicon.WordOf(name).Stem)
	}
	return a
}

func (a *act) forbids() bool { return a.Force == root.Forbidden || a.Force == root.Guarded }

// said says whether the user used a word, in person or through a source that they delegated to.
func (r *request) said(stem lexicon.Stem) bool {
	return r.words[stem]&byUser != 0 || r.entrustedWords[stem].holds()
}

func (r *request) named(stem lexicon.Stem) bool {
	return r.names[stem]&byUser != 0 || r.entrustedNames[stem].holds()
}

// under says whether a path or a URL is one that the user gave, or lies below one.
func (r *request) under(key string) bool {
	if r.gave(key, byUser) {
		return true
	}
	for parent := range parentsOf(key) {
		if r.gave(parent, byUser) {
			return true
		}
	}
	return false
}

// parentsOf yields the nearest folders above a path. One that climbs has none.
func parentsOf(key string) func(func(string) bool) {
	const deepest = 32
	return func(yield func(string) bool) {
		if strings.Contains(key, "/../") || strings.HasSuffix(key, "/..") {
			return
		}
		for range deepest {
			at := strings.LastIndexByte(key, '/')
			if at <= 0 || !yield(key[:at]) {
				return
			}
			key = key[:at]
		}
	}
}
