package link

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/dial"
	"github.com/remit-authz/remit/internal/limit"
)

// overlap is repeated across a cut, so that no address or instruction is seen only in halves.
const overlap = 8 << 10

// Report sends what the agent has read, in as many requests as it takes, and is safe to repeat. An observation
// past the size limit is marked incomplete, and the rest of it follows as outside content, so it loses no origin.
func (a Agent) Report(ctx context.Context, observations ...*remitv1.Observation) error {
	var pieces []*remitv1.Observation
	for _, observation := range observations {
		pieces = append(pieces, split(observation)...)
	}
	for len(pieces) > 0 {
		count := batchLength(pieces)
		if _, err := a.client.Report(dial.As(ctx, a.token()), &remitv1.ReportRequest{Observations: pieces[:count]}); err != nil {
			return err
		}
		pieces = pieces[count:]
	}
	return nil
}

// batchLength is how many pieces fit well within one request.
func batchLength(pieces []*remitv1.Observation) int {
	size := 0
	for i, piece := range pieces {
		if size += len(piece.GetText()); i == limit.Observations.Max || size > limit.RequestSize.Max/2 {
			return i
		}
	}
	return len(pieces)
}

func split(whole *remitv1.Observation) []*remitv1.Observation {
	text, source := valid(whole.GetText()), prefix(valid(whole.GetSource()), limit.NoteSize.Max)
	part := prefix(text, limit.ObservationSize.Max)
	pieces := []*remitv1.Observation{{
		CallId: whole.GetCallId(), Text: part, IsError: whole.GetIsError(), Source: source,
		Incomplete: whole.GetIncomplete() || len(part) < len(text),
	}}
	for len(part) < len(text) {
		text = text[len(prefix(part, len(part)-overlap)):]
		part = prefix(text, limit.ObservationSize.Max)
		pieces = append(pieces, &remitv1.Observation{Text: part, Source: cmp.Or(source, "the rest of a large result")})
	}
	return pieces
}

// valid is needed because protobuf refuses to send other strings.
func valid(text string) string { return strings.ToValidUTF8(text, string(utf8.RuneError)) }

// prefix cuts between characters.
func prefix(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}
