package view

import (
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// JSON writes a message as the JSON API does, on one line. Defaults are written out, so "proceed": false is never missing.
func JSON(message proto.Message) (jsontext.Value, error) {
	var text jsontext.Value
	text, err := protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}.Marshal(message)
	if err != nil {
		return nil, err
	}
	// protojson varies its spaces from build to build.
	err = text.Compact()
	return text, err
}
