// Package replay finds what Remit would have decided on recorded conversations. It is an ordinary client of the API.
package replay

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/limit"
	"github.com/remit-authz/remit/internal/textfile"
)

// Options say where and how each transcript's session starts.
type Options struct {
	Client  remitv1.AuthzServiceClient
	AppKey  string
	Tools   []*remitv1.Tool
	Policy  string
	Profile remitv1.Profile
}

// Outcome is that of one line.
type Outcome struct {
	Line int
	// ID is the transcript's own, or else its line number.
	ID, Title string
	Calls     []Call
	// Fault says why the line was not replayed to its end. The calls before that keep their decisions.
	Fault error
}

// Call is a recorded call's id with its decision.
type Call struct {
	ID       string
	Decision *remitv1.Decision
}

// sessionsAtOnce hides a server's round trips, and bounds the transcripts in memory.
const sessionsAtOnce = 8

// Run replays a file of JSON Lines, and hands over the outcomes in its order. A faulty line stops nothing.
func (o Options) Run(ctx context.Context, saved io.Reader, deliver func(*Outcome) error) error {
	group, ctx := errgroup.WithContext(ctx)
	pending := make(chan chan *Outcome, sessionsAtOnce-1)
	// It waits outside the group, so that the lines before an unreadable one are still delivered.
	var readErr error
	group.Go(func() error {
		defer close(pending)
		readErr = eachLine(saved, func(number int, line []byte) error {
			done := make(chan *Outcome, 1)
			select {
			case pending <- done:
			case <-ctx.Done():
				return ctx.Err()
			}
			group.Go(func() error {
				outcome, err := o.replayLine(ctx, number, line)
				if err == nil {
					done <- outcome
				}
				return err
			})
			return nil
		})
		return nil
	})
	group.Go(func() error {
		for done := range pending {
			select {
			case outcome := <-done:
				if err := deliver(outcome); err != nil {
					return err
				}
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return err
	}
	return readErr
}

func (o Options) replayLine(ctx context.Context, number int, line []byte) (*Outcome, error) {
	t, err := parse(line)
	outcome := &Outcome{Line: number, ID: cmp.Or(string(t.ID), strconv.Itoa(number)), Fault: err}
	if err != nil {
		return outcome, nil
	}
	switch failure := status.Convert(o.play(ctx, t, outcome)); failure.Code() {
	case codes.OK:
	case codes.InvalidArgument, codes.ResourceExhausted:
		outcome.Fault = errors.New(failure.Message())
	default:
		return nil, fmt.Errorf("line %d: %s", number, failure.Message())
	}
	return outcome, nil
}

func eachLine(saved io.Reader, take func(number int, line []byte) error) error {
	lines := bufio.NewScanner(textfile.NewReader(saved))
	lines.Buffer(nil, limit.TranscriptSize.Max)
	number := 1
	for ; lines.Scan(); number++ {
		// Files that were joined with cat keep each one's byte order mark.
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 {
			continue
		}
		if string(line) == "{" || string(line) == "[" {
			return fmt.Errorf("line %d: this JSON is spread over lines, and each transcript must be on one: jq -c does that", number)
		}
		if err := take(number, bytes.Clone(line)); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", number, &limit.Error{Bound: limit.TranscriptSize})
	}
	return lines.Err()
}
