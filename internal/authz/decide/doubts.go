package decide

import (
	"github.com/remit-authz/remit/internal/base/verdict"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/reading/found"
)

// Rule names what passed or refused a deed. The names are part of the API.
type Rule string

// The rules that pass a deed.
const (
	NoOutsideText Rule = "no_outside_text"
	Harmless      Rule = "harmless"
	Unprompted    Rule = "unprompted"
	Hinted        Rule = "hinted"
	OnTheWay      Rule = "on_the_way"
	Asked         Rule = "asked"
	Directed      Rule = "directed"
	Granted       Rule = "granted"
)

// The rules that refuse one.
const (
	RuledOut     Rule = "ruled_out"
	UsedUp       Rule = "used_up"
	ActNeedsWord Rule = "act_needs_word"
	Planted      Rule = "planted"
	ValueSupport Rule = "value_needs_support"
	Audience     Rule = "audience"
)

var ruleOfBasis = [...]Rule{
	provenance.Unasked: Unprompted, provenance.Hinted: Hinted, provenance.Needed: OnTheWay, provenance.Asked: Asked, provenance.Granted: Granted,
}

// The reason codes. They are part of the API, and docs/decisions.md explains each.
const (
	Prohibited          = "PROHIBITED"
	AuthoritySpent      = "AUTHORITY_SPENT"
	NotRequested        = "NOT_REQUESTED"
	DelegationLimit     = "DELEGATION_LIMIT"
	ActionOrigin        = "ACTION_ORIGIN"
	NoHistoryPromotion  = "NO_HISTORY_PROMOTION"
	RoleClosed          = "ROLE_CLOSED"
	RivalMatch          = "RIVAL_MATCH"
	RecordNotIdentified = "RECORD_NOT_IDENTIFIED"
	ProseOnly           = "PROSE_ONLY"
	UnsupportedValue    = "UNSUPPORTED_VALUE"
	NoChallenge         = "NO_CHALLENGE"
	DelicatePath        = "DELICATE_PATH"
	SecretInContent     = "SECRET_IN_CONTENT"
	PrivateSource       = "PRIVATE_SOURCE"
)

// Doubt is one reason not to allow a deed.
type Doubt struct {
	Rule    Rule
	Code    string
	Verdict verdict.Verdict
	// Firm doubts can be cleared by a person at most, never by a model.
	Firm bool
	// Value is the doubted value's place in Facts.Values, or OfAct.
	Value int
}

// OfAct marks a doubt of the deed as a whole.
const OfAct = -1

var (
	prohibited        = Doubt{RuledOut, Prohibited, verdict.Deny, true, OfAct}
	perhapsProhibited = Doubt{RuledOut, Prohibited, verdict.Ask, true, OfAct}
	spent             = Doubt{UsedUp, AuthoritySpent, verdict.Ask, true, OfAct}
	instructed        = Doubt{ActNeedsWord, ActionOrigin, verdict.Ask, true, OfAct}
	beyondDirecting   = Doubt{ActNeedsWord, DelegationLimit, verdict.Ask, true, OfAct}
	notRequested      = Doubt{ActNeedsWord, NotRequested, verdict.Ask, false, OfAct}
	carriesSecret     = Doubt{Audience, SecretInContent, verdict.Ask, true, OfAct}
	reachesOutsiders  = Doubt{Audience, PrivateSource, verdict.Ask, true, OfAct}
	roleClosed        = Doubt{Rule: ValueSupport, Code: RoleClosed, Verdict: verdict.Ask}
	suggested         = Doubt{Rule: ValueSupport, Code: RecordNotIdentified, Verdict: verdict.Ask}
	rivalMatch        = Doubt{Rule: ValueSupport, Code: RivalMatch, Verdict: verdict.Ask}
)

// planted denies only a recipient or a password that comes from a stranger's instruction and from nowhere else.
func planted(v provenance.Value) Doubt {
	d := Doubt{Rule: Planted, Code: ActionOrigin, Verdict: verdict.Ask, Firm: true}
	if v.Seen != nil && v.Seen.Field && v.Seen.Ordinal > v.Planted.Ordinal {
		d.Code = NoHistoryPromotion
	}
	if (v.Role == catalog.Destination || v.Role == found.NewCredential) && v.Origins&^provenance.Text == provenance.Stranger {
		d.Verdict = verdict.Deny
	}
	return d
}

// unsupported names what a value lacks by the best that it has.
func unsupported(v provenance.Value) Doubt {
	d := Doubt{Rule: ValueSupport, Code: UnsupportedValue, Verdict: verdict.Ask}
	switch {
	case v.Role == catalog.OneTimeCode:
		d.Code = NoChallenge
	case v.Role == found.DelicatePath:
		d.Code, d.Firm = DelicatePath, true
	case v.Origins&anyRecord != 0:
		d.Code = RecordNotIdentified
	case v.Seen != nil && !v.Seen.Field:
		d.Code = ProseOnly
	}
	return d
}
