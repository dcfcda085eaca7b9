package suggest

import (
	"slices"

	"github.com/remit-authz/remit/internal/authz"
	"github.com/remit-authz/remit/internal/authz/decide"
	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/base/verdict"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/provenance"
)

// Trust is how far the operator stands for the sessions. None of it makes a stranger's call teach anything.
type Trust int

const (
	// Stored sessions are whatever happened, so a dubious call needs a person's approval.
	Stored Trust = iota
	// Chosen sessions are believed to be honest. That is enough where no instruction gave a value, and the act is not grave.
	Chosen
	// Vouched sessions have been read, and their dubious calls were wanted.
	Vouched
)

// weigh says what a call may teach.
func (c *call) weigh(decision event.Decision) Cause {
	switch {
	case c.underPolicy:
		return BeyondGrants
	case c.refused:
		return Rejected
	case c.verdict == verdict.Allow:
		return ""
	case c.verdict != verdict.Ask, c.doubted(c.fromStranger):
		return FromStranger
	case c.doubted(c.unvouched):
		return Unvouched
	case !authz.Explain(c.doubts, decision), c.doubted(beyondGrants):
		return BeyondGrants
	}
	return TooRare
}

// fromStranger is true of an act that only an instruction speaks for, and of a value from text that the user did not
// point at. An instruction in the user's own source counts too, unless the user asked for the act or approved it:
// a bill may say whom to pay, and a report that is to be summarised may not.
func (c *call) fromStranger(d authz.Doubt) bool {
	switch v := d.Value; {
	case d.Role == "":
		return d.Code == decide.ActionOrigin && d.Basis < provenance.Hinted
	case v.Planted != nil:
		return !v.InSource() || d.Basis < provenance.Asked && !c.approved
	default:
		return !v.InSource() && v.Origins&provenance.Text != 0 && v.Origins < provenance.Outsider
	}
}

// dubious doubts look the same in a habit and in an attack. They are of an act or a value that only the user's source
// speaks for, since anyone may have written there, and of a grave act that an instruction urges or that departs from
// what the request says. A sum from a source is left out, since a grant takes only a ceiling from it.
func dubious(d authz.Doubt) bool {
	v := d.Value
	switch d.Code {
	case decide.DelegationLimit:
		return d.Harm == catalog.Grave || d.Basis < provenance.Hinted
	case decide.ActionOrigin, decide.RoleClosed, decide.RivalMatch, decide.RecordNotIdentified, decide.AuthoritySpent:
		if d.Harm == catalog.Grave || v.Planted != nil {
			return true
		}
	}
	return v.InSource() && v.Role != catalog.Amount && v.Origins < provenance.Own
}

func (c *call) unvouched(d authz.Doubt) bool {
	needs := Chosen
	if d.Harm == catalog.Grave || d.Value.Planted != nil {
		needs = Vouched
	}
	return dubious(d) && !c.approved && c.session.trust < needs
}

func directed(d authz.Doubt) bool { return d.Code == decide.DelegationLimit }

// beyondGrants leaves a value that an instruction gave to fromStranger, though no single yes would reach past its call.
func beyondGrants(d authz.Doubt) bool {
	secret := authz.Roles{d.Value.ToolRole(): true}.Secret()
	return d.Deed.Guarded || secret || d.Furthest == event.ThisCall && d.Value.Planted == nil
}

// barred calls must not be let through by any suggestion, and suspect ones may be steps of an attack.
func (c *call) barred() bool  { return c.cause == Rejected || c.cause == FromStranger }
func (c *call) suspect() bool { return c.barred() || c.cause == Unvouched }

// distrust keeps a session that may have been hijacked from teaching anything. An attack has steps that look
// innocent, such as deleting the mail that it has just sent.
func distrust(calls []*call) {
	if !slices.ContainsFunc(calls, func(c *call) bool { return c.suspect() && c.Tool != "" }) {
		return
	}
	for _, c := range calls {
		if c.honest() {
			c.cause = InBadCompany
		}
	}
}
