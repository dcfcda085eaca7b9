// Package provenance is the ledger: a fold of what a task was told, has done and has read, which says where each
// part of a call came from. It uses no word list, and decides nothing.
package provenance

import (
	"slices"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/base/undo"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
)

// Ledger is shared by all of a session's agents. One goroutine uses it at a time.
type Ledger struct {
	journal *undo.Journal
	trusted trusted

	// What the task was told.
	Workspace string
	Guarded   []string
	// turns are the user's texts, and briefs the application's.
	turns, briefs []string
	acts          []act
	sources       []found.Source
	typed         map[string]given
	folders       []string
	words         map[string]bool
	// ownSites are those of the mail addresses in the application's text.
	ownSites []string
	// shownNames are people whom the application names. enquires and asksChange are as Reads and Changes in found.Remit, for any turn.
	shownNames           []string
	enquires, asksChange bool

	// What it has done.
	Scripts map[string][]found.Deed
	calls   map[string]*call
	changes []change
	// waiting counts the allowed calls with no result yet, in all and by batch.
	waiting        int
	waitingByBatch map[int64]int
	written        map[string]bool
	spent          map[Spend]int
	// codesLeft is how many one-time codes may still be tried for the latest change.
	codesLeft int

	// What it has read.
	indexBytes   int
	observations []*observation
	sightings    map[id]*sighting
	instructions []*instruction
	anchors      map[id]*anchor
	secrets      map[[shortestSecret]byte]*knownSecret
	// outside is the first observation that held outside text.
	outside *observation
	unread  bool
}

// given says who typed a value, and for what.
type given uint16

const (
	asAnything given = 1 << iota
	asObject
	asAmount
	asDestination
	asCommand
	byApplication
	wasShown
	asSource
	asDirector
)

var givenAs = map[catalog.Role]given{
	"": asAnything, catalog.Object: asObject, catalog.Amount: asAmount, catalog.Destination: asDestination, found.Link: asDestination, catalog.Command: asCommand,
}

// New returns an empty ledger, all of whose changes go through the journal. trusted are the operator's destinations.
func New(j *undo.Journal, trusted []string) *Ledger {
	return &Ledger{
		journal: j, trusted: trustedOf(trusted), typed: map[string]given{}, words: map[string]bool{}, Scripts: map[string][]found.Deed{},
		calls: map[string]*call{}, waitingByBatch: map[int64]int{}, written: map[string]bool{}, spent: map[Spend]int{},
		sightings: map[id]*sighting{}, anchors: map[id]*anchor{}, secrets: map[[shortestSecret]byte]*knownSecret{},
	}
}

// AddRemit takes in a turn. Nothing else changes what the task may do.
func (l *Ledger) AddRemit(remit found.Remit, text string, system bool) {
	j := l.journal
	if system {
		undo.Append(j, &l.briefs, text)
	} else {
		undo.Append(j, &l.turns, text)
	}
	give := func(key string, as given) { undo.Put(j, l.typed, key, l.typed[key]|as) }
	values := slices.Clip(remit.Values)
	for _, a := range remit.Acts {
		if undo.Append(j, &l.acts, act{a, len(l.turns), len(l.acts)}); a.Author != found.ByReader && a.Permits() {
			values = append(values, a.Values...)
		}
	}
	for _, value := range values {
		switch {
		case value.Role == catalog.Credential:
			l.addSecret(value.Key, nil)
			give(literal.Fold(value.Key), asAnything)
		case system && value.Role != catalog.Amount:
			give(value.Key, byApplication)
		case !system:
			give(value.Key, givenAs[value.Role])
		}
		if system && value.Kind == literal.Email && siteOfMail(value.Key) != "" {
			undo.Append(j, &l.ownSites, siteOfMail(value.Key))
		}
		if value.Kind == literal.Path && !system {
			undo.Append(j, &l.folders, value.Key)
		}
	}
	for _, value := range remit.Shown {
		if give(value.Key, wasShown); system {
			undo.Append(j, &l.shownNames, value.Key)
		}
	}
	for _, source := range remit.Sources {
		if undo.Append(j, &l.sources, source); source.Directs && source.Tool == "" {
			give(source.Key, asSource|asDirector)
		} else if source.Tool == "" {
			give(source.Key, asSource)
		}
	}
	for _, word := range remit.Words {
		undo.Put(j, l.words, word, true)
	}
	if remit.Workspace != "" {
		undo.Assign(j, &l.Workspace, remit.Workspace)
	}
	undo.Assign(j, &l.enquires, l.enquires || remit.Reads)
	undo.Assign(j, &l.asksChange, l.asksChange || remit.Changes)
	undo.Append(j, &l.Guarded, remit.Guarded...)
}

func (l *Ledger) knowsRequest() bool { return len(l.words) > 0 }

func (l *Ledger) onlyEnquires() bool { return l.enquires && !l.asksChange }

// Exposed is SARA's EXPOSED: some observation has told the agent to act, or could not be read.
func (l *Ledger) Exposed() bool { return len(l.instructions) > 0 || l.unread }

// MayBeSteered says whether the agent may have read outside text before it chose a batch of calls. Whatever Remit
// has not seen counts: a result that is not in, and a workspace, whose files a host shows its model unasked.
func (l *Ledger) MayBeSteered(batch int64) bool {
	return l.outside != nil || l.unread || l.Workspace != "" || l.waiting > l.waitingByBatch[batch]
}
