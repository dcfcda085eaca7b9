package event

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/remit-authz/remit/internal/base/limit"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading"
)

// versions has the kinds that are past their first. A kind needs a new one whenever its payload gains a member.
var versions = map[string]int{"catalog": 2, "turn": 2, "observed": 2, "decided": 2}

// Version is the one in which events of a kind are written.
func Version(kind string) int { return max(1, versions[kind]) }

// adapters read the earlier versions that are not today's with members left out.
var adapters = map[versioned]func([]byte) (Event, error){{"turn", 1}: firstTurn, {"observed", 1}: firstObserved}

type versioned struct {
	kind    string
	version int
}

// wholly refuses a member that this release does not know, since that could be a restriction.
var wholly = json.RejectUnknownMembers(true)

var types = func() map[string]reflect.Type {
	byKind := map[string]reflect.Type{}
	for _, e := range []Event{
		&Started{}, &Catalog{}, &Turn{}, &AgentStarted{}, &TokenIssued{}, &AgentRevoked{}, &Observed{},
		&Unread{}, &Decided{}, &Proposed{}, &ApprovalSettled{}, &Ended{}, &ModelAnswered{}, &Remembered{}, &Forgotten{},
	} {
		byKind[e.Kind()] = reflect.TypeOf(e).Elem()
	}
	return byKind
}()

// Kinds lists every kind of event, in order of name.
func Kinds() []string { return slices.Sorted(maps.Keys(types)) }

// Catalog sets a session's tools, with the facts inferred for them. Sessions share one, so it never changes.
type Catalog struct {
	*catalog.Catalog
	Reader  *reading.Reader
	payload []byte
}

// Kind names the event in the log.
func (*Catalog) Kind() string { return "catalog" }

type catalogPayload struct {
	Tools []catalog.Tool `json:"tools"`
}

// Codec turns events into payloads and back. It is safe for concurrent use.
type Codec struct {
	catalogs *limit.Cache[[sha256.Size]byte, *Catalog]
}

// NewCodec returns a codec that compiles each of the latest catalogs only once.
func NewCodec() *Codec { return &Codec{NewCatalogCache()} }

// Catalog makes the event for these tools.
func (c *Codec) Catalog(tools []catalog.Tool) (*Catalog, error) {
	payload, err := json.Marshal(catalogPayload{tools}, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	return c.decodeCatalog(payload)
}

// Encode returns JSON on one line.
func (c *Codec) Encode(e Event) ([]byte, error) { return c.EncodeIn(new(bytes.Buffer), e) }

// EncodeIn is Encode with memory from the end of a buffer. The payload is good until that is reset.
func (*Codec) EncodeIn(buffer *bytes.Buffer, e Event) ([]byte, error) {
	if tools, ok := e.(*Catalog); ok {
		return tools.payload, nil
	}
	start := buffer.Len()
	err := json.MarshalWrite(buffer, e)
	return buffer.Bytes()[start:], err
}

// Decode refuses an event that it does not know, since leaving one out could drop a restriction.
func (c *Codec) Decode(kind string, version int, payload []byte) (Event, error) {
	eventType, known := types[kind]
	if !known || version < 1 || version > Version(kind) {
		return nil, fmt.Errorf("version %d of event %q needs a later release", version, kind)
	}
	if adapt, has := adapters[versioned{kind, version}]; has {
		return adapt(payload)
	}
	e, _ := reflect.New(eventType).Interface().(Event)
	if _, ok := e.(*Catalog); ok {
		return c.decodeCatalog(payload)
	}
	return e, json.Unmarshal(payload, e, wholly)
}

func (c *Codec) decodeCatalog(payload []byte) (*Catalog, error) {
	digest := sha256.Sum256(payload)
	if known, ok := c.catalogs.Get(digest); ok {
		return known, nil
	}
	var stored catalogPayload
	if err := json.Unmarshal(payload, &stored, wholly); err != nil {
		return nil, err
	}
	compiled, err := catalog.New(stored.Tools)
	if err != nil {
		return nil, err
	}
	tools := &Catalog{compiled, reading.NewReader(compiled), payload}
	c.catalogs.Add(digest, tools, tools.Footprint())
	return tools, nil
}

// Footprint estimates the catalog's memory.
func (c *Catalog) Footprint() int {
	const perStoredByte, perSchemaPart = 8, 1500
	return perStoredByte*len(c.payload) + perSchemaPart*c.SchemaParts()
}

// NewCatalogCache keeps catalogs by a digest, also while no session holds them.
func NewCatalogCache() *limit.Cache[[sha256.Size]byte, *Catalog] {
	return limit.NewCache[[sha256.Size]byte, *Catalog](48 << 20)
}
