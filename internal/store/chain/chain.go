// Package chain writes a session's events as a hash chain, and reads them back.
//
// An event's hash covers a salted digest of its payload and not the payload itself, so a payload can be
// masked or erased while the chain still verifies, and the digest does not give away a guessable value.
package chain

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const saltSize = 16

// Event is one link.
type Event struct {
	Sequence int64  `json:"seq"`
	Kind     string `json:"kind"`
	// Version is that of this kind's payload.
	Version int `json:"v"`
	// Micros is the Unix time in microseconds.
	Micros int64  `json:"at"`
	Salt   []byte `json:"salt,omitempty"`
	Digest []byte `json:"digest"`
	Hash   []byte `json:"hash"`
	// Payload is JSON on one line.
	Payload []byte `json:"-"`
}

// Time is when the event was recorded.
func (e Event) Time() time.Time { return time.UnixMicro(e.Micros).UTC() }

// Head is the end of a session's chain. A new session's has only the id.
type Head struct {
	SessionID string
	Sequence  int64
	Hash      []byte
}

// Seal makes the event that follows the head, and moves the head to it.
func (h *Head) Seal(kind string, version int, at time.Time, payload []byte) Event {
	event := Event{Sequence: h.Sequence + 1, Kind: kind, Version: version, Micros: at.UnixMicro(), Payload: payload}
	seal := new(struct {
		salt         [saltSize]byte
		digest, hash [sha256.Size]byte
	})
	event.Salt, event.Digest, event.Hash = seal.salt[:], seal.digest[:], seal.hash[:]
	_, _ = rand.Read(event.Salt) // It never fails.
	seal.digest = digest(event.Salt, payload)
	seal.hash = h.link(event)
	h.Sequence, h.Hash = event.Sequence, event.Hash
	return event
}

// Follow checks that the event is the next link, and moves the head to it. It does not look at the payload.
func (h *Head) Follow(event Event) error {
	if event.Sequence != h.Sequence+1 {
		return fmt.Errorf("event %d follows event %d", event.Sequence, h.Sequence)
	}
	if want := h.link(event); !bytes.Equal(event.Hash, want[:]) {
		return fmt.Errorf("event %d does not match its hash", event.Sequence)
	}
	h.Sequence, h.Hash = event.Sequence, event.Hash
	return nil
}

// CheckPayload checks that the payload is the one that was sealed.
func (e Event) CheckPayload() error {
	if want := digest(e.Salt, e.Payload); !bytes.Equal(e.Digest, want[:]) {
		return fmt.Errorf("the payload of event %d does not match its digest", e.Sequence)
	}
	return nil
}

func (h *Head) link(e Event) [sha256.Size]byte {
	number := func(n int64) []byte { return binary.BigEndian.AppendUint64(make([]byte, 0, 8), uint64(n)) }
	return digest([]byte("remit.event.1"), h.Hash, []byte(h.SessionID), number(e.Sequence),
		[]byte(e.Kind), number(int64(e.Version)), number(e.Micros), e.Digest)
}

// digest puts each part's length before it, so that no two lists of parts have the same bytes.
func digest(parts ...[]byte) (result [sha256.Size]byte) {
	sum := sha256.New()
	var length [8]byte
	for _, part := range parts {
		binary.BigEndian.PutUint64(length[:], uint64(len(part)))
		sum.Write(length[:])
		sum.Write(part)
	}
	sum.Sum(result[:0])
	return result
}

// Encode writes a record's body: two lines of JSON for each event, its header and then its payload.
func Encode(events []Event) ([]byte, error) { return Append(nil, events) }

// Append is Encode into the caller's memory.
func Append(body []byte, events []Event) ([]byte, error) {
	const headerSize = 256
	size := 0
	for _, event := range events {
		if bytes.IndexByte(event.Payload, '\n') >= 0 {
			return nil, fmt.Errorf("the payload of event %d is not on one line", event.Sequence)
		}
		size += headerSize + len(event.Payload)
	}
	body = slices.Grow(body, size)
	for _, event := range events {
		var err error
		if body, err = event.appendHeader(body); err != nil {
			return nil, err
		}
		body = append(append(append(body, '\n'), event.Payload...), '\n')
	}
	return body, nil
}

// appendHeader writes what json.Marshal would, without the cost of reflection on every step.
func (e Event) appendHeader(out []byte) ([]byte, error) {
	out = strconv.AppendInt(append(out, `{"seq":`...), e.Sequence, 10)
	out, err := jsontext.AppendQuote(append(out, `,"kind":`...), e.Kind)
	out = strconv.AppendInt(append(out, `,"v":`...), int64(e.Version), 10)
	out = strconv.AppendInt(append(out, `,"at":`...), e.Micros, 10)
	if len(e.Salt) > 0 {
		out = append(base64.StdEncoding.AppendEncode(append(out, `,"salt":"`...), e.Salt), '"')
	}
	out = base64.StdEncoding.AppendEncode(append(out, `,"digest":"`...), e.Digest)
	out = base64.StdEncoding.AppendEncode(append(out, `","hash":"`...), e.Hash)
	return append(out, `"}`...), err
}

// Decode reads a record's body. The payloads share its memory.
func Decode(body []byte) ([]Event, error) {
	var events []Event
	for len(body) > 0 {
		var event Event
		header, rest, _ := bytes.Cut(body, []byte{'\n'})
		if err := json.Unmarshal(header, &event); err != nil {
			return nil, fmt.Errorf("event header: %w", err)
		}
		var whole bool
		if event.Payload, body, whole = bytes.Cut(rest, []byte{'\n'}); !whole {
			return nil, errors.New("the record is cut short")
		}
		events = append(events, event)
	}
	return events, nil
}
