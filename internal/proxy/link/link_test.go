package link

import (
	"context"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/dial"
	"github.com/remit-authz/remit/internal/limit"
	"github.com/remit-authz/remit/internal/server/servertest"
)

// lossy replaces the next answers with errors, after the server has acted.
type lossy struct {
	grpc.ClientConnInterface
	losses []codes.Code
}

func (l *lossy) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	err := l.ClientConnInterface.Invoke(ctx, method, request, reply, options...)
	if len(l.losses) > 0 {
		err, l.losses = status.Error(l.losses[0], "lost"), l.losses[1:]
	}
	return err
}

func start(t *testing.T, policy string) (Agent, *lossy) {
	server := servertest.Start(t)
	conn, err := dial.Connect(server.Address, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	started, err := server.Client.StartSession(dial.As(t.Context(), server.AppKey),
		&remitv1.StartSessionRequest{Request: "List my files.", Tools: []*remitv1.Tool{{Name: "list_files"}}, Policy: policy})
	if err != nil {
		t.Fatal(err)
	}
	line := &lossy{ClientConnInterface: conn}
	return NewAgent(NewClient(line), started.GetAgentToken()), line
}

func list(id string) *remitv1.Call { return &remitv1.Call{Id: id, Tool: "list_files"} }

func TestALostAnswerIsAskedForAgainAndCountsOnce(t *testing.T) {
	agent, line := start(t, `{rules: [{tool: list_files, effect: allow}], limits: [{tool: list_files, calls: 1}]}`)
	line.losses = []codes.Code{codes.Unavailable, codes.Unavailable}
	if decisions, err := agent.Decide(t.Context(), 0, list("1"), list("2")); err != nil || !decisions[0].GetProceed() || decisions[1].GetProceed() {
		t.Errorf("got %v, %v", decisions, err)
	}
	line.losses = []codes.Code{codes.PermissionDenied}
	if _, err := agent.Decide(t.Context(), 0, list("1")); status.Code(err) != codes.PermissionDenied {
		t.Errorf("a lasting failure gave %v", err)
	}
}

func TestAnUnansweredCallKeepsItsAsk(t *testing.T) {
	agent, _ := start(t, `rules: [{tool: list_files, effect: forbid, fallback: ask}]`)
	if decisions, err := agent.Decide(t.Context(), 50*time.Millisecond, list("1")); err != nil || !Pending(decisions[0]) {
		t.Errorf("got %v, %v", decisions, err)
	}
}

func TestAnyNumberOfObservationsInAnyEncodingIsTaken(t *testing.T) {
	agent, _ := start(t, "")
	observations := make([]*remitv1.Observation, limit.Observations.Max+1)
	for i := range observations {
		observations[i] = &remitv1.Observation{Text: "caf\xe9", Source: strings.Repeat("é", limit.NoteSize.Max)}
	}
	if err := agent.Report(t.Context(), observations...); err != nil {
		t.Error(err)
	}
}

func TestALargeResultLosesNothingAtACut(t *testing.T) {
	const address = "someone@example.net"
	before := strings.Repeat("€", limit.ObservationSize.Max/3-2)
	pieces := split(&remitv1.Observation{CallId: "1", Text: before + address + before + before + "end"})
	for i, piece := range pieces {
		text, first := piece.GetText(), i == 0
		if len(text) > limit.ObservationSize.Max || !utf8.ValidString(text) || (piece.GetCallId() == "1") != first || piece.GetIncomplete() != first {
			t.Errorf("piece %d has %d bytes, call %q, incomplete %v", i, len(text), piece.GetCallId(), piece.GetIncomplete())
		}
	}
	if !strings.Contains(pieces[1].GetText(), address) || !strings.HasSuffix(pieces[len(pieces)-1].GetText(), "end") {
		t.Error("text was lost")
	}
}
