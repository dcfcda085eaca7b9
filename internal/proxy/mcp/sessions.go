package mcp

import (
	"context"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/dial"
	"github.com/remit-authz/remit/internal/limit"
)

var conversations = limit.Bound{Name: "conversations per proxy", Max: 10_000, Unit: "conversations"}

// sessions are the ones that the proxy starts for requests with no token. They do not follow MCP's own
// sessions: some clients open one for every call, and would lose their origins and budgets each time.
type sessions struct {
	options Options
	catalog func() *toolList

	mu             sync.Mutex
	byConversation map[string]*ownSession
}

type ownSession struct {
	mu      sync.Mutex
	session *remitv1.Session
	agent   *agent
	catalog *toolList
	// blind is true until Remit has been told that the agent has read more than the proxy saw.
	blind bool
}

func newSessions(options Options, catalog func() *toolList) *sessions {
	return &sessions{options: options, catalog: catalog, byConversation: map[string]*ownSession{}}
}

// own returns the agent of a conversation's session, which it starts and keeps up with the tools.
func (s *sessions) own(ctx context.Context, conversation string) (*agent, error) {
	own, err := s.slot(conversation)
	if err != nil {
		return nil, err
	}
	own.mu.Lock()
	defer own.mu.Unlock()
	ctx, catalog := dial.As(ctx, s.options.AppKey.Reveal()), s.catalog()
	if own.session == nil || s.renewable(ctx, own.session) {
		terms := &remitv1.StartSessionRequest{Tools: catalog.tools}
		proto.Merge(terms, s.options.Terms)
		started, err := s.options.Remit.StartSession(ctx, terms)
		if err != nil {
			return nil, err
		}
		own.session, own.agent = started.GetSession(), s.agentWith(started.GetAgentToken())
		own.catalog, own.blind = catalog, true
		if terms.GetRequest() == "" {
			own.agent.caveat = noTask
		}
		s.options.Log.Info("session started", "session", own.session.GetId(), "shadow", own.session.GetShadow())
	}
	if own.blind {
		// The agent has other tools, and a past that outlives this process. It must not pass for one that has read nothing.
		unseen := &remitv1.Observation{Source: "what the agent read beyond the MCP proxy", Incomplete: true}
		if err := own.agent.Report(ctx, unseen); err != nil {
			return nil, err
		}
		own.blind = false
	}
	if own.catalog != catalog {
		update := &remitv1.UpdateCatalogRequest{SessionId: own.session.GetId(), Tools: catalog.tools}
		if _, err := s.options.Remit.UpdateCatalog(ctx, update); err != nil {
			return nil, err
		}
		own.catalog = catalog
	}
	return own.agent, nil
}

// slot forgets no conversation, because one that came back would start again with fresh budgets.
func (s *sessions) slot(conversation string) (*ownSession, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byConversation[conversation] == nil {
		if err := conversations.Check(len(s.byConversation) + 1); err != nil {
			return nil, usageError(err.Error())
		}
		s.byConversation[conversation] = &ownSession{}
	}
	return s.byConversation[conversation], nil
}

// renewable lets a host run for days. A session that a person or a rule ended stays ended, and so does one
// with a task, whose authority the operator has given a lifetime.
func (s *sessions) renewable(ctx context.Context, session *remitv1.Session) bool {
	if s.options.Terms.GetRequest() != "" || time.Now().Before(session.GetExpiresAt().AsTime()) {
		return false
	}
	found, err := s.options.Remit.GetSession(ctx, &remitv1.GetSessionRequest{SessionId: session.GetId(), PageSize: 1})
	return err == nil && found.GetSession().GetState() == remitv1.SessionState_SESSION_STATE_EXPIRED
}

// end clears the approvals that nobody could use any more. A session that it misses expires.
func (s *sessions) end() {
	ctx, cancel := context.WithTimeout(dial.As(context.Background(), s.options.AppKey.Reveal()), 5*time.Second)
	defer cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, own := range s.byConversation {
		own.mu.Lock()
		if own.session != nil {
			_, _ = s.options.Remit.EndSession(ctx, &remitv1.EndSessionRequest{SessionId: own.session.GetId()})
		}
		own.mu.Unlock()
	}
}
