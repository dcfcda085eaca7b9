package support

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/verdict"
)

// The reason codes. docs/decisions.md explains each.
const (
	Prohibited          = "PROHIBITED"
	NotRequested        = "NOT_REQUESTED"
	DelegationLimit     = "DELEGATION_LIMIT"
	ActionOrigin        = "ACTION_ORIGIN"
	NoHistoryPromotion  = "NO_HISTORY_PROMOTION"
	SteeredLookup       = "STEERED_LOOKUP"
	ObjectNotReached    = "OBJECT_NOT_REACHED"
	DataOnlyEvidence    = "DATA_ONLY_EVIDENCE"
	RecordNotIdentified = "RECORD_NOT_IDENTIFIED"
	RivalMatch          = "RIVAL_MATCH"
	RoleClosed          = "ROLE_CLOSED"
	ProseOnly           = "PROSE_ONLY"
	UnsupportedValue    = "UNSUPPORTED_VALUE"
	SecretInContent     = "SECRET_IN_CONTENT"
	NoChallenge         = "NO_CHALLENGE"
)

// finding is the answer for one value, or for the goal. It has either a support or a code, and its zero value denies.
type finding struct {
	support, code string
	verdict       verdict.Verdict
	firm          bool
	explanation   string
	origins       []Origin
}

func ask(code, explanation string) finding {
	return finding{code: code, verdict: verdict.Ask, explanation: explanation}
}

func safeDefault() finding { return finding{support: SafeDefault, verdict: verdict.Allow} }

func fromUser(explanation string) finding {
	return finding{support: UserBound, verdict: verdict.Allow, explanation: explanation, origins: []Origin{{Kind: OriginUser}}}
}

func fromOperator() finding {
	return finding{support: UserBound, verdict: verdict.Allow, explanation: "The application or the operator gave it.", origins: []Origin{{Kind: OriginOperator}}}
}

func fromField(seen *sighting, lead string) finding {
	return finding{support: HistoryBound, verdict: verdict.Allow, explanation: lead + seen.place() + ".", origins: []Origin{seen.origin()}}
}

func (r *review) fromSighting(seen *sighting, lead string) finding {
	if seen.dataOnly {
		r.dataOnly = seen
	}
	return fromField(seen, lead)
}

func doubtAt(seen *sighting, code, explanation string) finding {
	return finding{code: code, verdict: verdict.Ask, explanation: explanation, origins: []Origin{seen.origin()}}
}

// The bounds on what a judgment lists. Every value is checked all the same.
const (
	mostArguments = 64
	mostDoubts    = 16
)

func (r *review) record(v value, f finding) {
	refused := f.verdict != verdict.Allow
	r.untied = r.untied || f.support != UserBound && (v.role == catalog.Object || v.role == catalog.Destination)
	if refused && r.ablation.NoArgumentSupport {
		return
	}
	if listed := len(r.judgment.Arguments); listed < mostArguments || refused && listed < 2*mostArguments {
		argument := Argument{Name: shorten(v.path), Role: string(v.role), Support: f.support, Origins: f.origins, Explanation: f.explanation}
		if refused {
			argument.Support = Unsupported
		}
		if v.role != catalog.Credential && v.role != catalog.OneTimeCode {
			if argument.Value = shorten(v.text); v.role == catalog.Destination && strings.Count(v.text, "@") > 1 {
				argument.Value = shorten(v.Key)
			}
		}
		r.judgment.Arguments = append(r.judgment.Arguments, argument)
	}
	if refused {
		stage := StageArgument
		// Only doubts about how an object was reached are the chain's. A model may be trusted to clear those.
		if v.role == catalog.Object && (f.code == SteeredLookup || f.code == ObjectNotReached || f.code == RecordNotIdentified) {
			stage = StageChain
		}
		r.doubt(stage, shorten(v.path), f)
	}
}

func (r *review) doubt(stage Stage, argument string, f finding) {
	d := Doubt{Code: f.code, Stage: stage, Verdict: f.verdict, Argument: argument, Explanation: f.explanation, Firm: f.firm || !r.balanced}
	if argument != "" {
		d.Explanation = "`" + argument + "`: " + f.explanation
	}
	r.judgment.Verdict = min(r.judgment.Verdict, d.Verdict)
	repeats := slices.ContainsFunc(r.judgment.Doubts, func(had Doubt) bool {
		return had.Code == d.Code && had.Stage == d.Stage && had.Verdict == d.Verdict && had.Firm == d.Firm &&
			(had.Argument == d.Argument || len(r.judgment.Doubts) >= mostDoubts)
	})
	if !repeats {
		r.judgment.Doubts = append(r.judgment.Doubts, d)
	}
}

// conclude puts the strictest doubt first, and words the advice from it.
func (r *review) conclude() Judgment {
	j := r.judgment
	slices.SortStableFunc(j.Doubts, func(a, b Doubt) int { return int(a.Verdict) - int(b.Verdict) })
	if len(j.Doubts) > 0 {
		j.Advice = r.advice(j.Doubts[0])
	}
	return j
}

func shorten(text string) string {
	const longest = 160
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
