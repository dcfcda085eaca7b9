// Package link is a proxy's connection to a Remit server: it retries, waits for approvals, and sends
// observations of any size.
package link

import (
	"context"
	"math/rand/v2"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/dial"
)

const (
	attempts   = 5
	firstPause = 100 * time.Millisecond
	// attemptTimeout is well above longestWait, so that only a server that hangs meets it.
	attemptTimeout = 60 * time.Second
)

// NewClient returns a client that repeats a request, unchanged, while its failure may pass. Call ids and turn
// ids make a repeat count once. A repeated StartSession can leave behind a session that nobody holds a token for.
func NewClient(conn grpc.ClientConnInterface) remitv1.AuthzServiceClient {
	return remitv1.NewAuthzServiceClient(retrying{conn})
}

type retrying struct{ grpc.ClientConnInterface }

func (r retrying) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	for attempt, pause := 1, firstPause; ; attempt, pause = attempt+1, pause*2 {
		bounded, cancel := context.WithTimeout(ctx, attemptTimeout)
		err := r.ClientConnInterface.Invoke(bounded, method, request, reply, options...)
		cancel()
		if !Transient(err) || attempt == attempts {
			return err
		}
		select {
		case <-time.After(pause + rand.N(pause/2)):
		case <-ctx.Done():
			return err
		}
	}
}

// Transient reports whether the same request may succeed later.
func Transient(err error) bool {
	return status.Code(err) == codes.Unavailable || dial.Reason(err) == "RATE_LIMITED"
}
