package server

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/remit-authz/remit/internal/limit"
)

// An empty list item is two bytes on the wire and over a hundred in memory, and a request is decoded before its
// credential is checked. So items are counted first.

// countingCodec does that for a *counted, and leaves other messages to the usual codec.
type countingCodec struct{ encoding.CodecV2 }

// counted carries its fault past gRPC, which would answer a codec's error itself, with no reason.
type counted struct {
	request proto.Message
	fault   error
}

func (c countingCodec) Unmarshal(data mem.BufferSlice, into any) error {
	target, ok := into.(*counted)
	if !ok {
		return c.CodecV2.Unmarshal(data, into)
	}
	buffer := data.MaterializeToBuffer(mem.DefaultBufferPool())
	defer buffer.Free()
	// Requests have lists only at their top level.
	for rest, items := buffer.ReadOnlyData(), 1; len(rest) > 0; items++ {
		if target.fault = limit.RequestItems.Check(items); target.fault != nil {
			return nil
		}
		_, _, size := protowire.ConsumeField(rest)
		if size < 0 {
			return protowire.ParseError(size)
		}
		rest = rest[size:]
	}
	return proto.Unmarshal(buffer.ReadOnlyData(), target.request)
}

// countJSON counts objects, since every item of a request's lists is one.
func countJSON(body []byte) error {
	if bytes.Count(body, []byte("{")) <= limit.RequestItems.Max {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowDuplicateNames(true))
	for items := 0; items <= limit.RequestItems.Max; {
		switch token, err := decoder.ReadToken(); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case token.Kind() == '{':
			items++
		}
	}
	return &limit.Error{Bound: limit.RequestItems}
}
