package suggest

import (
	"slices"

	"github.com/remit-authz/remit/internal/base/verdict"
)

// candidate is a suggestion that has yet to be tried.
type candidate struct {
	Suggestion
	// shownBy are the honest calls that speak for it, and touches is true of any call whose verdict it could change.
	shownBy []*call
	touches func(*call) bool
	// vouched is set if its own evidence is dubious calls that somebody has vouched for. It may then pass their like.
	vouched bool
}

// try keeps a candidate if enough sessions speak for it, it removes repeated prompts, and it lets no barred call through.
func (s *study) try(c candidate) {
	if c.Sessions = len(sessionsOf(c.shownBy)); c.Sessions < s.minSessions {
		return
	}
	doubted := s.calls(func(one *call) bool { return one.verdict != verdict.Allow && one.Tool != "" && c.touches(one) })
	with, after := append(slices.Clip(s.Suggestions), c.Suggestion), map[*session][]*call{}
	var removed []*call
	for _, one := range sessionsOf(doubted) {
		calls, err := s.rerun(one, with)
		if after[one] = calls; err != nil {
			return
		}
		for i, before := range one.calls {
			switch {
			case calls[i].verdict <= before.verdict:
			case before.barred(), before.cause == Unvouched && !c.vouched:
				return
			case before.teaches():
				removed = append(removed, before)
			}
		}
	}
	if c.note(removed); c.Prompted < repeated {
		return
	}
	for one, calls := range after {
		one.calls = calls
	}
	s.Suggestions = append(s.Suggestions, c.Suggestion)
}

func (e *Evidence) note(removed []*call) {
	const mostExamples = 2
	e.Removed, e.Prompted = len(removed), len(sessionsOf(removed))
	for _, c := range removed {
		if c.approved {
			e.Approved++
		}
		for _, d := range c.doubts {
			e.Codes = append(e.Codes, d.Code)
		}
		if title := c.session.secrets.Replace(c.session.title); title != "" && !slices.Contains(e.Examples, title) {
			// Sessions come in no fixed order, and the same input should print the same file.
			e.Examples = append(e.Examples, title)
			slices.Sort(e.Examples)
			e.Examples = e.Examples[:min(len(e.Examples), mostExamples)]
		}
	}
	slices.Sort(e.Codes)
	e.Codes = slices.Compact(e.Codes)
}
