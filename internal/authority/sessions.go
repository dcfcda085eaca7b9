package authority

import (
	"cmp"
	"context"
	"errors"
	"time"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/authority/credential"
	"github.com/remit-authz/remit/internal/authority/operator"
	"github.com/remit-authz/remit/internal/authority/view"
	"github.com/remit-authz/remit/internal/authz/decide"
	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/base/limit"
	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/reading"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/store"
)

// StartSession implements the API.
func (a *Authority) StartSession(ctx context.Context, request *remitv1.StartSessionRequest) (*remitv1.StartSessionResponse, error) {
	key, err := a.admitKey(ctx, credential.Application)
	if err != nil {
		return nil, err
	}
	var check checker
	check.within("request", limit.TurnSize, len(request.GetRequest()))
	check.within("system_text", limit.TurnSize, len(request.GetSystemText()))
	check.name("user_id", request.GetUserId())
	check.tools(request.GetTools())
	taskPolicy := check.policy("policy", request.GetPolicy(), policy.AllowAll())
	declared := check.remit(request.GetRemit())
	if check.err != nil {
		return nil, check.err
	}
	response, c := &remitv1.StartSessionResponse{}, a.consult(ctx, false)
	act := func(s *step) error {
		if s.control.key(presented(ctx), s.now) == nil {
			return errBadCredential
		}
		started, err := terms(s, key, request)
		if err != nil {
			return err
		}
		c.begin(s)
		tools, err := a.catalogFor(s, c, started, request.GetTools())
		if err != nil {
			return err
		}
		agentID := s.session.NextAgentID()
		s.emit(started, tools, &event.AgentStarted{AgentID: agentID, Policy: event.Policy{Policy: taskPolicy}})
		response.AgentToken = s.issueToken(agentID)
		if request.GetSystemText() != "" {
			c.addTurn(ctx, s, "", reading.Turn{Text: request.GetSystemText(), System: true}, found.Remit{})
		}
		if request.GetRequest() != "" || request.GetRemit() != nil {
			c.addTurn(ctx, s, "", reading.Turn{Text: request.GetRequest()}, declared)
		}
		response.Session = s.secrets.View(s.session, s.now, "").Session()
		response.SetAside = a.setAside(s)
		return c.finish(s)
	}
	sessionID := newID("ses")
	err = c.run(ctx, func(bool) error {
		return a.withEntry(ctx, sessionID, func(e *entry) error { return a.attemptUntilCurrent(ctx, e, false, act) })
	})
	return answer(response, err)
}

// answer keeps a response that was built in a step from going out with that step's error.
func answer[Response any](response *Response, err error) (*Response, error) {
	if err != nil {
		return nil, err
	}
	return response, nil
}

// terms joins what the application asks for to what the operator permits.
func terms(s *step, key *store.Key, request *remitv1.StartSessionRequest) (*event.Started, error) {
	settings := s.control.configuration.Settings(key.Application)
	profile, err := profileFor(request.GetProfile(), settings)
	if err != nil {
		return nil, Invalid("profile", err)
	}
	lifetime := cmp.Or(request.GetLifetime().AsDuration(), settings.SessionLifetime)
	if lifetime < 0 {
		return nil, Invalid("lifetime", errors.New("it is negative"))
	}
	return &event.Started{
		Application: key.Application, KeyID: key.ID, User: request.GetUserId(), Profile: profile, Trusted: settings.Trusted,
		Shadow: *settings.Shadow, Epoch: s.control.epoch,
		ExpiresAt: s.now.Add(min(lifetime, settings.SessionLifetime)).Truncate(time.Microsecond),
	}, nil
}

func profileFor(asked remitv1.Profile, settings operator.Settings) (decide.Profile, error) {
	switch {
	case asked == remitv1.Profile_PROFILE_UNSPECIFIED:
		return settings.Profile, nil
	case asked == remitv1.Profile_PROFILE_STRICT:
		return decide.Strict, nil
	case asked != remitv1.Profile_PROFILE_BALANCED:
		return "", errors.New("this release does not know it")
	case settings.Profile == decide.Strict:
		return "", errors.New("the operator has set strict, and a session may not be looser")
	default:
		return decide.Balanced, nil
	}
}

func (s *step) issueToken(agentID string) string {
	token := credential.NewAgentToken(s.session.ID)
	s.emit(&event.TokenIssued{AgentID: agentID, Hash: token.HexHash()})
	return token.Reveal()
}

// AddUserTurn implements the API.
func (a *Authority) AddUserTurn(ctx context.Context, request *remitv1.AddUserTurnRequest) (*remitv1.AddUserTurnResponse, error) {
	var check checker
	check.within("text", limit.TurnSize, len(request.GetText()))
	check.within("assistant_text", limit.TurnSize, len(request.GetAssistantText()))
	check.name("turn_id", request.GetTurnId())
	declared := check.remit(request.GetRemit())
	response, c := &remitv1.AddUserTurnResponse{}, a.consult(ctx, false)
	return answer(response, c.stepAsApplication(ctx, a, request.GetSessionId(), check.err, func(s *step) error {
		turn := s.session.Turn(request.GetTurnId())
		if turn == nil {
			turn = c.addTurn(ctx, s, request.GetTurnId(), reading.Turn{
				Text: request.GetText(), AssistantText: request.GetAssistantText(), System: request.GetSystem(),
			}, declared)
		} else if turn.Text != request.GetText() || turn.System != request.GetSystem() {
			return Invalid("turn_id", errors.New("it belongs to a turn with other text"))
		}
		response.Remit = s.view().Remit(turn)
		response.Root = view.Root(response.GetRemit())
		return nil
	}))
}

// IssueAgentToken implements the API.
func (a *Authority) IssueAgentToken(ctx context.Context, request *remitv1.IssueAgentTokenRequest) (*remitv1.IssueAgentTokenResponse, error) {
	response := &remitv1.IssueAgentTokenResponse{}
	return answer(response, a.stepAsApplication(ctx, request.GetSessionId(), nil, func(s *step) error {
		first := s.session.Agents[0]
		if first.Revoked() {
			return errAgentRevoked
		}
		response.AgentToken = s.issueToken(first.ID)
		return nil
	}))
}

// EndSession implements the API.
func (a *Authority) EndSession(ctx context.Context, request *remitv1.EndSessionRequest) (*remitv1.EndSessionResponse, error) {
	key, err := a.admitKey(ctx, credential.Application, credential.Admin)
	if err != nil {
		return nil, err
	}
	reason := event.ByApplication
	if credential.Kind(key.Kind) == credential.Admin {
		reason = event.ByAdmin
	}
	return answer(&remitv1.EndSessionResponse{}, a.stepAsKey(ctx, key, request.GetSessionId(), func(s *step) error {
		if s.restricts = true; s.over() == "" {
			s.emit(&event.Ended{Reason: reason, By: label(key)})
		}
		return nil
	}))
}

// StopApplication implements the API.
func (a *Authority) StopApplication(ctx context.Context, request *remitv1.StopApplicationRequest) (*remitv1.StopApplicationResponse, error) {
	key, err := a.Identify(ctx, credential.Admin)
	if err != nil {
		return nil, err
	}
	var check checker
	if check.required("application", request.GetApplication()); check.err != nil {
		return nil, check.err
	}
	if !reaches(key, request.GetApplication()) {
		return nil, errNotFound
	}
	var stopped int
	err = a.useStore(ctx, "stop", func() (err error) {
		stopped, err = a.options.Store.StopApplication(ctx, request.GetApplication(), label(key), a.now())
		return err
	})
	if err != nil {
		return nil, err
	}
	a.options.Log.Warn("application stopped", "application", request.GetApplication(), "sessions", stopped, "by", label(key))
	return &remitv1.StopApplicationResponse{StoppedSessions: view.Count(stopped)}, nil
}

// label names a key in the log.
func label(key *store.Key) string { return cmp.Or(key.Name, key.ID) }
