// Package suggest reads an application's sessions, and finds the narrowest grants and tool facts that would have
// removed their repeated prompts. It tries each one by deciding the sessions again.
package suggest

import (
	"cmp"
	"context"
	"slices"

	"github.com/remit-authz/remit/internal/authority/operator"
	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/policy/grant"
	"github.com/remit-authz/remit/internal/store"
)

// The defaults of Options.
const (
	UsualSessions    = 1000
	UsualMinSessions = 3
)

// repeated is the number of sessions that a suggestion must remove a prompt from.
const repeated = 2

// Options say what to learn from. Only Application is needed.
type Options struct {
	Application string
	// Sessions is how many of the latest are read.
	Sessions int
	// MinSessions is how many separate sessions must have made the calls that a suggestion is about.
	MinSessions int
	Trust       Trust
}

// Report is what was found.
type Report struct {
	Application string
	Suggestions []Suggestion
	// Sessions were read, and Unreadable ones are damaged or from a later release.
	Sessions, Unreadable int
	// Prompts counts the calls that ask under the settings in force, and Staying those that still would, by cause.
	Prompts int
	Staying map[Cause]int

	configured catalog.Overrides
}

// Suggestion is a grant, or a fact of a tool.
type Suggestion struct {
	Tool  string
	Grant *grant.Grant
	// User is set if all of a grant's evidence is one user's, and it is then for that user alone.
	User  string
	Facts catalog.Facts
	// Effect says in a sentence what it does.
	Effect string
	Evidence
}

// Evidence is why a suggestion is made.
type Evidence struct {
	// Sessions made such calls. Removed counts the prompts that go, Prompted their sessions, and Approved those that a person said yes to.
	Sessions, Removed, Prompted, Approved int
	// Codes are the reasons of those prompts, and Examples the starts of a few of their requests.
	Codes, Examples []string
}

// Source is where sessions and the settings in force are kept. A store.Store is one.
type Source interface {
	ListSessions(ctx context.Context, filter store.SessionFilter) ([]store.SessionSummary, error)
	Load(ctx context.Context, sessionID string, from int64) ([]store.Record, int64, error)
	LoadControl(ctx context.Context) (store.Control, error)
}

// From changes nothing, and checks no credential: a report shows the application's requests and arguments.
func From(ctx context.Context, source Source, options Options) (*Report, error) {
	control, err := source.LoadControl(ctx)
	if err != nil {
		return nil, err
	}
	configuration, err := operator.Decode(control.Configuration.Body, control.Configuration.Version)
	if err != nil {
		return nil, err
	}
	report := &Report{Application: options.Application, configured: configuration.Settings(options.Application).Tools}
	s := &study{
		Report: report, configuration: configuration, codec: event.NewCodec(), minSessions: cmp.Or(options.MinSessions, UsualMinSessions),
		trust: options.Trust, writtenByOutsiders: map[string]bool{},
	}
	if err := s.read(ctx, source, cmp.Or(options.Sessions, UsualSessions)); err != nil {
		return nil, err
	}
	report.Prompts = len(s.calls((*call).asks))
	// A fact changes every call of its tool, so it is tried only for the prompts that no grant removes.
	for _, candidates := range []func() []candidate{s.grants, s.facts} {
		for _, c := range candidates() {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			s.try(c)
		}
	}
	report.Staying = map[Cause]int{}
	for _, c := range s.calls((*call).asks) {
		report.Staying[c.cause]++
	}
	return report, nil
}

// study is the work of one report.
type study struct {
	*Report
	configuration *operator.Configuration
	codec         *event.Codec
	minSessions   int
	trust         Trust
	// sessions are oldest first.
	sessions []*session
	// writtenByOutsiders has the tools whose results ever held text that an outsider could have written.
	writtenByOutsiders map[string]bool
}

func (s *study) calls(keep func(*call) bool) (calls []*call) {
	for _, one := range s.sessions {
		for _, c := range one.calls {
			if keep(c) {
				calls = append(calls, c)
			}
		}
	}
	return calls
}

func sessionsOf(calls []*call) []*session {
	sessions := make([]*session, len(calls))
	for i, c := range calls {
		sessions[i] = c.session
	}
	return slices.Compact(sessions)
}
