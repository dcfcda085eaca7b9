package chain

import (
	"bytes"
	"reflect"
	"slices"
	"testing"
	"time"
)

// golden was computed apart from this package, from the format in docs/storage.md. It must always verify.
const golden = `{"seq":1,"kind":"started","v":1,"at":1893456000000001,"salt":"AAECAwQFBgcICQoLDA0ODw==","digest":"ee8nnO9ef1k3cUSL3Dfx+LdSC9JBrtMrU2EldFH2V48=","hash":"CSI3gqKox5a5ROMBTJAucGAM4swT7DH+nzVtI6lG8vg="}
{"request":"Pay café"}
{"seq":2,"kind":"decided","v":2,"at":1893456000000002,"salt":"EBESExQVFhcYGRobHB0eHw==","digest":"1JjKZDBPp+wzmubpGQPw0pP2BzaSK+N49fDDg7yKAZY=","hash":"BFvPDoWrelAk1z7G4Y2WtXgqnttZj72dD20o9DFRybc="}
{"verdict":"deny"}
`

func verify(sessionID string, events []Event) error {
	head := Head{SessionID: sessionID}
	for _, event := range events {
		if err := head.Follow(event); err != nil {
			return err
		}
		if err := event.CheckPayload(); err != nil {
			return err
		}
	}
	return nil
}

func sealed() []Event {
	head, at := Head{SessionID: "s"}, time.Unix(1700000000, 1999)
	return []Event{head.Seal("a", 1, at, []byte(`{}`)), head.Seal("b", 1, at, []byte(`{}`)), head.Seal("c", 1, at, []byte(`"x\ny"`))}
}

func TestTheStoredFormatHolds(t *testing.T) {
	events, err := Decode([]byte(golden))
	if err != nil || len(events) != 2 {
		t.Fatalf("got %d events: %v", len(events), err)
	}
	if err := verify("session-1", events); err != nil {
		t.Error(err)
	}
	if body, err := Encode(events); err != nil || string(body) != golden {
		t.Errorf("encoded as %s (%v)", body, err)
	}
}

func TestSealedEventsVerifyAfterARoundTrip(t *testing.T) {
	events := sealed()
	body, err := Encode(events)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := Decode(body)
	if err != nil || !reflect.DeepEqual(decoded, events) {
		t.Fatalf("got %v (%v), want %v", decoded, err, events)
	}
	if err := verify("s", decoded); err != nil {
		t.Error(err)
	}
	if got := decoded[0].Time(); got != time.Unix(1700000000, 1000).UTC() {
		t.Errorf("the time is %v", got)
	}
	if bytes.Equal(events[0].Digest, events[1].Digest) {
		t.Error("equal payloads have equal digests")
	}
}

func TestEveryEditIsFound(t *testing.T) {
	for name, edit := range map[string]func(e *Event){
		"sequence": func(e *Event) { e.Sequence++ },
		"kind":     func(e *Event) { e.Kind = "x" },
		"version":  func(e *Event) { e.Version++ },
		"time":     func(e *Event) { e.Micros++ },
		"salt":     func(e *Event) { e.Salt[0]++ },
		"hash":     func(e *Event) { e.Hash[0]++ },
		"payload":  func(e *Event) { e.Payload = []byte(`[]`) },
		"payload with its digest": func(e *Event) {
			e.Payload = []byte(`[]`)
			e.Digest = new(digest(e.Salt, e.Payload))[:]
		},
		"a byte moved from salt to payload": func(e *Event) {
			e.Salt, e.Payload = e.Salt[:saltSize-1], slices.Concat(e.Salt[saltSize-1:], e.Payload)
		},
	} {
		for i := range 3 {
			events := sealed()
			if edit(&events[i]); verify("s", events) == nil {
				t.Errorf("%s of event %d", name, i+1)
			}
		}
	}
	e := sealed()
	for name, events := range map[string][]Event{
		"first removed": e[1:], "middle removed": {e[0], e[2]}, "swapped": {e[0], e[2], e[1]}, "spliced": {e[0], sealed()[1]},
	} {
		if verify("s", events) == nil {
			t.Error(name)
		}
	}
	if verify("another", e) == nil {
		t.Error("moved to another session")
	}
}

func TestAnErasedPayloadLeavesTheChainWhole(t *testing.T) {
	head := Head{SessionID: "s"}
	for _, event := range sealed() {
		event.Salt, event.Payload = nil, nil
		if err := head.Follow(event); err != nil {
			t.Error(err)
		}
		if event.CheckPayload() == nil {
			t.Error("an erased payload passed for the original")
		}
	}
}

func TestARecordCutInsideAnEventIsRefused(t *testing.T) {
	for size := 1; size < len(golden); size++ {
		body := []byte(golden[:size])
		betweenEvents := bytes.Count(body, []byte("\n")) == 2 && body[size-1] == '\n'
		if _, err := Decode(body); (err == nil) != betweenEvents {
			t.Errorf("at %d bytes: %v", size, err)
		}
	}
}

func TestAPayloadOfSeveralLinesIsRefused(t *testing.T) {
	head := Head{SessionID: "s"}
	if _, err := Encode([]Event{head.Seal("a", 1, time.Time{}, []byte("{\n}"))}); err == nil {
		t.Error("it was encoded, and could not be read back")
	}
}
