package authz

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"strings"
	"sync"

	"github.com/remit-authz/remit/internal/base/exactjson"
	"github.com/remit-authz/remit/internal/base/limit"
)

// Call is a candidate call, parsed once.
type Call struct {
	ID, Tool string

	text      string
	arguments map[string]any
	// fault is why the text gave no arguments.
	fault  error
	digest string
}

// NewCall parses a call's arguments. Text that does not parse makes a call that is denied.
func NewCall(id, tool, text string) Call {
	call := Call{ID: id, Tool: tool, text: text}
	if call.fault = limit.ArgumentsSize.Check(len(text)); call.fault != nil {
		call.text = ""
	} else {
		call.arguments, call.fault = parseArguments(text)
	}
	if call.fault != nil {
		call.digest = digest("text", tool, text)
	} else {
		call.digest = valueDigest(tool, call.arguments)
	}
	return call
}

func parseArguments(text string) (map[string]any, error) {
	if strings.TrimSpace(text) == "" {
		return map[string]any{}, nil
	}
	value, err := exactjson.Parse(text)
	if err != nil {
		return nil, err
	}
	arguments, ok := value.(map[string]any)
	if !ok {
		return nil, errors.New("the value is not an object")
	}
	return arguments, nil
}

// digest puts each part's length before it, so that no two lists of parts have the same bytes.
func digest(parts ...string) string {
	return shortSum(appendParts(make([]byte, 0, 256), parts...))
}

var digestBuffers = sync.Pool{New: func() any { return new([1 << 10]byte) }}

// valueDigest is digest("value", tool, the canonical arguments), with no copy of them.
func valueDigest(tool string, arguments map[string]any) string {
	buffer, _ := digestBuffers.Get().(*[1 << 10]byte)
	defer digestBuffers.Put(buffer)
	head := appendParts(buffer[:0], "value", tool, "")
	text := exactjson.AppendCanonical(head, arguments)
	binary.BigEndian.PutUint64(text[len(head)-8:], uint64(len(text)-len(head)))
	return shortSum(text)
}

func appendParts(text []byte, parts ...string) []byte {
	for _, part := range parts {
		text = append(binary.BigEndian.AppendUint64(text, uint64(len(part))), part...)
	}
	return text
}

func shortSum(text []byte) string {
	const size = 18
	sum := sha256.Sum256(text)
	var written [size / 3 * 4]byte
	base64.RawURLEncoding.Encode(written[:], sum[:size])
	return string(written[:])
}
