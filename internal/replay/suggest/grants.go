package suggest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/remit-authz/remit/internal/authz"
	"github.com/remit-authz/remit/internal/base/exactjson"
	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/policy/grant"
)

// grants has a candidate for each kind of prompt, the most frequent first.
func (s *study) grants() (candidates []candidate) {
	// What a stranger has given in one session is no habit in another, in whatever source it turns up.
	strangers := map[string]bool{}
	for _, c := range s.calls((*call).barred) {
		for _, d := range c.doubts {
			strangers[d.Value.Key] = strangers[d.Value.Key] || d.Value.Planted != nil && c.fromStranger(d)
		}
	}
	kinds := map[string]*kind{}
	for _, c := range s.calls((*call).teaches) {
		if k := kindOf(c); k != nil && !c.doubted(func(d authz.Doubt) bool { return strangers[d.Value.Key] && dubious(d) }) {
			k = cmp.Or(kinds[k.key()], k)
			kinds[k.key()], k.prompts = k, append(k.prompts, c)
		}
	}
	byFrequency := func(a, b string) int { return cmp.Or(len(kinds[b].prompts)-len(kinds[a].prompts), cmp.Compare(a, b)) }
	for _, key := range slices.SortedFunc(maps.Keys(kinds), byFrequency) {
		if k := kinds[key]; len(sessionsOf(k.prompts)) >= repeated {
			if c, ok := s.grantFor(k); ok {
				candidates = append(candidates, c)
			}
		}
	}
	return candidates
}

func (s *study) grantFor(k *kind) (candidate, bool) {
	shownBy := k.prompts
	if k.owned == nil {
		shownBy = s.calls(func(c *call) bool { return c.honest() && k.fits(c) })
	}
	when, written := s.conditions(k, shownBy), k.owned.written(k.prompts)
	// The name follows from the grant, so it is the same in each run and differs from those of earlier runs.
	terms := maps.Clone(when)
	maps.Copy(terms, written)
	sum := sha256.Sum256([]byte(exactjson.Canonical(terms) + soleUser(shownBy)))
	if len(when) > 0 {
		written["when"] = when
	}
	written["name"], written["tool"] = fmt.Sprintf("%.200s-%x", k.tool, sum[:3]), k.tool
	g, err := grant.Read(written, nil)
	c := candidate{Suggestion: Suggestion{Tool: k.tool, Grant: g, User: soleUser(shownBy)}, shownBy: shownBy, touches: k.fits}
	c.Effect = "Counts these calls of " + policy.Flow(k.tool) + " as wanted, whatever the request says. Arguments that are not listed are checked as usual."
	if k.owned != nil {
		c.Effect += "\nCheck that no outsider can choose all the fields of " + policy.Flow(k.owned.inHand) + " that stand under where."
	}
	if c.vouched = slices.ContainsFunc(k.prompts, func(c *call) bool { return c.doubted(dubious) }); c.vouched {
		c.Effect += "\nOutside text may be behind these calls. Check the values against something that no outsider can write."
	}
	return c, err == nil
}

// soleUser is empty unless all the calls are one user's.
func soleUser(calls []*call) string {
	if user := calls[0].session.user; every(calls, func(c *call) bool { return c.session.user == user }) {
		return user
	}
	return ""
}
