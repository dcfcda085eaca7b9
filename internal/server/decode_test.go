package server_test

import (
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/dial"
	"github.com/remit-authz/remit/internal/server/servertest"
)

// An empty item takes two or three bytes to send and about a hundred to hold, and needs no credential.
func TestAFloodOfEmptyItemsIsRefusedBeforeItIsDecoded(t *testing.T) {
	const items, mostBytesEach = 1 << 20, 40
	s := servertest.Start(t)
	flood := &remitv1.AuthorizeRequest{Observations: slices.Repeat([]*remitv1.Observation{{}}, items)}
	text := `{"observations": [{}` + strings.Repeat(",{}", items) + "]}"
	_, token := startOverJSON(t, s)
	for name, send := range map[string]func(token string) any{
		"gRPC": func(token string) any {
			_, err := s.Client.Authorize(dial.As(t.Context(), token), flood)
			return dial.Reason(err)
		},
		"JSON": func(token string) any {
			_, reply := post(t, s, "Authorize", token, strings.NewReader(text))
			return reply["reason"]
		},
	} {
		for token, want := range map[string]string{"": "BAD_CREDENTIAL", token: "LIMIT_EXCEEDED"} {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			reason := send(token)
			runtime.ReadMemStats(&after)
			if each := (after.TotalAlloc - before.TotalAlloc) / items; reason != want || each > mostBytesEach {
				t.Errorf("%s gave %v, and took %d bytes for each item", name, reason, each)
			}
		}
	}
}

func TestBracesInTextAreNotItems(t *testing.T) {
	s := servertest.Start(t)
	_, token := startOverJSON(t, s)
	body := `{"observations": [{"text": "` + strings.Repeat("{},", 1<<16) + `"}]}`
	if status, reply := post(t, s, "Report", token, strings.NewReader(body)); status != http.StatusOK {
		t.Errorf("%d %v", status, reply)
	}
}
