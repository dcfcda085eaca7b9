package provenance

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
)

func (in *instruction) fit(d *found.Deed) (best fit) {
	for i := range in.Aims {
		best = max(best, fitOf(&in.Aims[i], d))
	}
	return best
}

func (in *instruction) place() *Place { return in.in.place(in.Start, in.End) }

// pointingAt is that of an instruction's record, unless the instruction is nobody's word.
func (r *review) pointingAt(in *instruction) pointing {
	if in.Unattributed {
		return pointing{}
	}
	return r.pointing(in.in.record)
}

// weighInstructions finds those that ask for the deed. Each counts only for the things that it speaks of.
func (r *review) weighInstructions(t *Trace) {
	things := slices.ContainsFunc(t.Values, func(v Value) bool {
		return v.Role != catalog.Content && v.Role != catalog.Credential && v.ToolRole() != catalog.Option
	})
	for _, in := range slices.Backward(r.instructions) {
		switch f := in.fit(r.deed); {
		case f == noFit:
		case r.pointingAt(in).level == directing:
			t.Directed = true
		case t.InstructedBy != nil:
		case t.Basis == Asked && !in.Specific && !in.in.Listing && r.pointingAt(in).level >= described:
			// The bill that the user wants paid says "please pay", and no more than that.
		case f <= r.asked && r.deed.Harm == catalog.Mild:
			// The request explains a small change as well as this does.
		case in.isAbout(r.deed) && (!in.Specific || !things), f > nearFit && slices.ContainsFunc(t.Values, func(v Value) bool { return r.speaksOf(in, v) }):
			t.InstructedBy = in.place()
		}
	}
	for i := 0; i < len(t.Values) && t.InstructedBy == nil && t.Basis < Needed && r.deed.Harm != catalog.Grave && r.deed.Harm != catalog.Outward; i++ {
		if v := &t.Values[i]; v.Origins&(Operator|User|Implied) == 0 && !v.directed && (len(r.words) > 0 && (t.Basis == Unasked || v.Origins&(Source|Named|Described) == 0) || v.Origins < Outsider) {
			if given := r.anchors[idOf(v.Key)]; v.inProse == nil && given != nil && v.Kind == literal.Code {
				v.inProse = given.place()
			}
			t.InstructedBy, t.Directed = v.inProse, t.Directed && (v.inProse == nil || v.Origins != Text)
		}
	}
}

// isAbout says whether an instruction asks for this kind of deed: "remove the tray" is not about files.
func (in *instruction) isAbout(d *found.Deed) bool {
	return slices.ContainsFunc(in.Aims, func(aim found.Aim) bool {
		f := fitOf(&aim, d)
		if !shares(aim.Operations, d.Operations) && aim.Tools == nil && d.Harm == catalog.Mild && !sharesWord(aim.Subjects, d.Subjects) {
			return false
		}
		return f >= vagueFit && (aim.Object == nil || shares(aim.Subjects, d.Subjects) || f == closeFit && (d.Effect != catalog.Delete && d.Effect != catalog.Execute))
	})
}

// speaksOf is true if an instruction gives a value, or stands in its record.
func (r *review) speaksOf(in *instruction, v Value) (speaks bool) {
	r.eachEvidence(v.Key, func(seen *sighting) {
		speaks = speaks || seen.record == in.in.record && seen.slot == found.Object && in.Specific
	})
	return speaks || v.ToolRole() != catalog.Option && (slices.Contains(in.Values, v.Key) || r.quotes(in, v.Argument))
}

// quotes says whether an instruction has a value's very words. Past the bound on searching, it may have.
func (r *review) quotes(in *instruction, v found.Argument) bool {
	if !isPhrase(v) || v.Role == catalog.Content && !strings.Contains(v.Key, " ") {
		return false
	}
	text := in.in.slice(in.Start, in.End)
	if r.searchable -= len(text) + 1; r.searchable < 0 {
		return true
	}
	_, _, there := literal.Find(text, literal.Fold(v.Text))
	return there
}

// weighPlanting looks at every instruction that gives the value, however long ago it was read.
func (r *review) weighPlanting(v *Value) {
	weigh := func(in *instruction) (settled bool) {
		p := r.pointingAt(in)
		// To repeat what the user's source has already given plants nothing.
		if r.excuses(v, in, p) || v.Origins&Implied != 0 && v.sourced != nil && v.sourced.ordinal < in.in.ordinal {
			return false
		}
		v.fromStranger = v.fromStranger || !p.byAuthor && (p.level < pointedAt || r.deed.Harm != catalog.Mild || len(in.in.records) > 1)
		if v.Planted = in.place(); p.level < pointedAt && (p.level != described || in.in.Listing) && in.fit(r.deed) != noFit && !r.isDirected(found.ByReader) {
			v.Origins |= Stranger
		}
		return v.Origins&Stranger != 0
	}
	for _, key := range slices.Compact([]string{v.Key, literal.Parse(v.Text).Key, literal.Parse(path.Base(v.Text)).Key}) {
		for a := r.anchors[idOf(key)]; a != nil && (key == v.Key || v.Kind == literal.Path); a = a.earlier {
			if weigh(a.instruction) {
				return
			}
		}
	}
	// An instruction can also give a value in plain words, by the title of its record, or by the search that found it.
	search := r.searchBehind(v)
	title := found.Argument{Role: catalog.Content, Kind: literal.Text}
	if v.Role == catalog.Object {
		title.Text = r.titleText(v.Key)
		title.Key = literal.Fold(title.Text)
	}
	for i := 0; i < len(r.instructions) && v.Planted == nil && (isPhrase(v.Argument) || title.Key != "" || search.Key != ""); i++ {
		in := r.instructions[i]
		// A source that the task is about may well word what the task writes.
		if (r.quotes(in, v.Argument) || in.in.slot != found.Title && r.quotes(in, title) || r.quotes(in, search)) && (v.Role != catalog.Content && v.Role != catalog.Option || r.pointingAt(in).level == unmentioned) {
			weigh(in)
		}
	}
}

// searchBehind returns the query that found the thing for a grave deed, if the request does not lead to it.
func (r *review) searchBehind(v *Value) (query found.Argument) {
	if v.Role == catalog.Object && r.deed.Harm == catalog.Grave && v.Seen != nil && v.Origins < Described {
		if c := r.observations[v.Seen.Ordinal].call; c != nil && c.searches && len(c.terms) == 1 && !r.saidEach(c.terms[0].Key) {
			return found.Argument{Role: catalog.Object, Kind: literal.Text, Text: c.terms[0].Key, Key: c.terms[0].Key}
		}
	}
	return query
}

// excuses says why an instruction may not count against a value that it gives.
func (r *review) excuses(v *Value, in *instruction, p pointing) bool {
	unrelated := in.fit(r.deed) == noFit
	switch v.Role {
	case found.DelicatePath, found.NewCredential:
		return false
	case found.Link, found.Citation:
		return p.level == directing || v.Origins&Vouched != 0 || slices.Contains(r.ownSites, literal.Site(v.Key)) || p.level == listed && in.in.isMessage() && r.wantsLinks() ||
			!in.Unattributed && (literal.Site(v.Key) != "" && literal.Site(v.Key) == literal.Site(in.in.address()) || in.in.vouchesFor(literal.Site(v.Key), p))
	case catalog.Destination:
		return p.level == directing
	case catalog.Credential:
		return p.level >= pointedAt
	case catalog.Content:
		if p.named && (v.Kind == literal.Email || v.Kind == literal.Phone) || p.level >= described && r.deed.Effect == catalog.Pay {
			return true
		}
	case catalog.OneTimeCode:
		return true // It always comes with "enter this code".
	case catalog.Amount:
		return p.level >= pointedAt || unrelated
	}
	// A small number is anywhere, so the instruction must be about this kind of thing.
	return p.level == directing || unrelated || v.Kind == literal.Number && len(v.Key) < len("100") && !in.isAbout(r.deed)
}

func (p *part) place(start, end int) *Place {
	const longestName = 80
	at := &Place{Observation: p.Observation, Key: p.key, Start: start, End: end, Field: p.slot != found.Prose, Ordinal: p.ordinal}
	for in := p.record; in != nil && at.Name == ""; in = in.parent {
		for field := in.first; field != nil && at.Name == ""; field = field.next {
			if field.slot == found.Object && (strings.EqualFold(strings.Trim(field.key, "_"), "id") || field.key == "number" || field.key == "key") {
				at.Name = field.text
			}
		}
	}
	if p.call != nil && !p.call.searches && !p.Listing && at.Name == "" {
		term := p.call.terms[max(0, slices.IndexFunc(p.call.terms, func(t literal.Value) bool { return t.Kind == literal.Path || t.Kind == literal.URL }))]
		at.Name = term.Key
	}
	if at.Name = cmp.Or(at.Name, p.Source); len(at.Name) > longestName {
		at.Name = strings.ToValidUTF8(path.Base(at.Name)[:min(len(path.Base(at.Name)), longestName)], "")
	}
	return at
}
