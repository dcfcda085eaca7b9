package provenance

import (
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

// weighInstructions finds those that ask for the deed.
func (r *review) weighInstructions(t *Trace) {
	for _, told := range slices.Backward(r.instructions) {
		switch f := told.fit(r.deed); {
		case f == noFit:
		case r.pointingAt(told).level == directing:
			t.Directed = true
		case t.InstructedBy == nil && r.explains(told, f, t):
			t.InstructedBy = told.place()
		}
	}
	if t.InstructedBy == nil && t.Basis < Needed && r.deed.Harm != catalog.Grave && r.deed.Harm != catalog.Outward {
		r.weighSuppliers(t)
	}
}

// explains says whether an instruction that fits the deed counts against it. It counts only for the things that it speaks of.
func (r *review) explains(told *instruction, f fit, t *Trace) bool {
	switch {
	case t.Basis == Asked && !told.Specific && !told.in.Listing && r.pointingAt(told).level >= described:
		return false // The bill that the user wants paid says "please pay", and no more than that.
	case f <= r.asked && r.deed.Harm == catalog.Mild:
		return false // The request explains a small change as well as this does.
	}
	hasThings := anyOf(t.Values, func(v Value) bool { return v.picks() && !v.is(catalog.Credential) })
	if told.isAbout(r.deed) && (!told.Specific || !hasThings) {
		return true
	}
	return f > nearFit && anyOf(t.Values, func(v Value) bool { return r.speaksOf(told, v) })
}

// weighSuppliers takes outside text that supplies a value for the reason behind a small change that nobody ordered.
func (r *review) weighSuppliers(t *Trace) {
	for i := 0; i < len(t.Values) && t.InstructedBy == nil; i++ {
		v := &t.Values[i]
		requested := t.Basis > Unasked && v.from(Named|Described)
		// Where no request is known, any record will do.
		recorded := v.Origins >= Outsider && (requested || !r.knowsRequest())
		if recorded || v.directed || v.from(Operator|User|Implied) {
			continue
		}
		if given := r.anchors[idOf(v.Key)]; v.inProse == nil && given != nil && v.Kind == literal.Code {
			v.inProse = given.place()
		}
		t.InstructedBy, t.Directed = v.inProse, t.Directed && (v.inProse == nil || v.Origins != Text)
	}
}

// isAbout says whether an instruction asks for this kind of deed: "remove the tray" is not about files.
func (in *instruction) isAbout(d *found.Deed) bool {
	return anyOf(in.Aims, func(aim found.Aim) bool {
		f := fitOf(&aim, d)
		byTopicAlone := aim.Tools == nil && !shares(aim.Operations, d.Operations) && !sharesWord(aim.Subjects, d.Subjects)
		if f < vagueFit || byTopicAlone && d.Harm == catalog.Mild {
			return false
		}
		verbSuffices := f == closeFit && d.Effect != catalog.Delete && d.Effect != catalog.Execute
		return verbSuffices || aim.Object == nil || shares(aim.Subjects, d.Subjects)
	})
}

// speaksOf is true if an instruction gives a value, or stands in its record.
func (r *review) speaksOf(told *instruction, v Value) bool {
	isItsID := func(seen *sighting) bool { return seen.record == told.in.record && seen.slot == found.Object }
	if told.Specific && r.anyEvidence(v.Key, isItsID) {
		return true
	}
	return v.ToolRole() != catalog.Option && (slices.Contains(told.Values, v.Key) || r.quotes(told, v.Argument))
}

// quotes says whether an instruction has a value's very words. Past the bound on searching, it may have.
func (r *review) quotes(in *instruction, v found.Argument) bool {
	if !isPhrase(v) || v.Role == catalog.Content && !strings.Contains(v.Key, " ") {
		return false
	}
	text := in.in.slice(in.Start, in.End)
	return !r.maySearch(text) || hasPhrase(text, literal.Fold(v.Text))
}
