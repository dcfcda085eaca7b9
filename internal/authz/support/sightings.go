package support

import (
	"strconv"
	"strings"

	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/undo"
)

func (in *intake) addSightings() {
	var last *source
	var named bool
	for _, part := range in.view.Parts {
		src := &in.sources[part.Record]
		if src != last {
			last, named = src, in.audited && (src.entrusted() || in.naming(src) != unnamed)
		}
		if part.Slot == provenance.Prose {
			in.addProse(part, src, named)
		} else {
			in.addField(part, src, named)
		}
	}
	for _, link := range in.view.Links {
		if key, ok := literal.Resolve(in.base, link.Target); ok && in.base != "" {
			in.addMention(literal.Value{Kind: literal.URL, Key: key, Start: link.Start, End: link.End}, provenance.Part{}, &in.sources[0], named)
		}
	}
}

func (in *intake) sightingOf(value literal.Value, part provenance.Part, src *source) sighting {
	start := part.Start + value.Start
	return sighting{source: src, key: part.Key, slot: part.Slot, start: int32(start), end: int32(part.Start + value.End),
		barred: !in.audited || in.view.Aside(start) || in.marked(value.Key, written)}
}

func (in *intake) addField(part provenance.Part, src *source, named bool) {
	var values []literal.Value
	switch part.Slot {
	case provenance.Party, provenance.Author:
		values = literal.Recipients(part.Text)
	case provenance.Secret:
		in.addSecret(strings.TrimSpace(part.Text), sighting{source: src, key: part.Key, slot: part.Slot, barred: !in.audited})
		return
	default:
		values = []literal.Value{literal.Parse(part.Text)}
	}
	for _, value := range values {
		value.Start, value.End = 0, len(part.Text)
		seen := in.sightingOf(value, part, src)
		// A title that repeats the search for it is still its record's title.
		seen.barred = seen.barred || in.echoes[value.Key] && (part.Slot != provenance.Title || in.lookup >= foreignLookup)
		switch {
		case seen.barred:
			in.see(value.Key, barredSightings, seen)
			continue
		case named || in.own && in.lookup < foreignLookup:
			in.see(value.Key, strongFields, seen)
		default:
			in.see(value.Key, otherFields, seen)
		}
		if part.Slot == provenance.Party || part.Slot == provenance.Author {
			in.claimAddress(value, namesOf(value, &seen))
		}
	}
}

// namesOf returns the names that an address goes by in one place: its own, and that of its record.
func namesOf(value literal.Value, seen *sighting) []lexicon.Stem {
	var names []lexicon.Stem
	if value.Kind != literal.Account && value.Kind != literal.Phone {
		names = nameIn(value.Key)
	}
	switch {
	case seen.slot == provenance.Author:
		return append(names, seen.holder().authorNames...)
	case seen.slot != provenance.Prose && seen.own && seen.party && len(seen.titles) == 0:
		return append(names, seen.parent.titles...)
	case seen.slot != provenance.Prose && (seen.party || seen.own), seen.soleAddress:
		return append(names, seen.titles...)
	}
	return names
}

func (in *intake) claimAddress(value literal.Value, names []lexicon.Stem) {
	for _, name := range names {
		in.claim(name+addressClaims, claim{kind: value.Kind, key: idOf(value.Key), names: names})
	}
}

func (in *intake) addProse(part provenance.Part, src *source, named bool) {
	values := literal.Scan(part.Text)
	if addresses, _ := count(values, func(v literal.Value) bool { return v.Kind == literal.Email }); addresses == 1 && in.own && len(in.sources) == 1 && in.lookup == usersLookup {
		in.soleAddress, src.titles = true, nameIn(part.Text)
	}
	for _, value := range values {
		if value.Kind != literal.Date {
			in.addMention(value, part, src, named)
		}
	}
	in.addLabelledSecrets(part, src)
	if len(in.view.Records) == 1 && in.site == "" {
		in.addLines(part, src, named)
	}
}

// addLines indexes the short lines of a result that did not parse, which is how many tools list names.
func (in *intake) addLines(part provenance.Part, src *source, named bool) {
	const longest = 80
	offset := 0
	for line := range strings.Lines(part.Text) {
		name := line[strings.LastIndex(line, ": ")+1:]
		if name = strings.Trim(name, "-*• \t\r\n"); name != "" && (len(name) <= longest || named && strings.TrimSpace(part.Text) == name) {
			in.addMention(literal.Value{Kind: literal.Text, Key: literal.Fold(name), Start: offset, End: offset + len(line)}, part, src, named)
		}
		offset += len(line)
	}
}

func (in *intake) addMention(value literal.Value, part provenance.Part, src *source, named bool) {
	seen := in.sightingOf(value, part, src)
	switch {
	case seen.barred || in.echoes[value.Key]:
		seen.barred = true
		in.see(value.Key, barredSightings, seen)
	case !named:
		in.see(value.Key, otherProse, seen)
	default:
		in.see(value.Key, namedProse, seen)
		if value.Kind == literal.Email {
			in.claimAddress(value, nameIn(value.Key))
		}
		if written := part.Text[min(value.Start, len(part.Text)):min(value.End, len(part.Text))]; value.Kind == literal.Number && (value.Money || strings.Contains(written, ".")) {
			sum, _ := strconv.ParseFloat(value.Key, 64) // A number's key parses.
			undo.Assign(in.journal, &in.largestNamed, max(in.largestNamed, sum))
		}
	}
}
