package authority

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"

	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/proto"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/authority/operator"
	"github.com/remit-authz/remit/internal/authority/view"
	"github.com/remit-authz/remit/internal/authz/decide"
	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/model"
	"github.com/remit-authz/remit/internal/reading"
)

// UpdateCatalog implements the API.
func (a *Authority) UpdateCatalog(ctx context.Context, request *remitv1.UpdateCatalogRequest) (*remitv1.UpdateCatalogResponse, error) {
	var check checker
	check.tools(request.GetTools())
	response, c := &remitv1.UpdateCatalogResponse{}, a.consult(ctx, false)
	return answer(response, c.stepAsApplication(ctx, a, request.GetSessionId(), check.err, func(s *step) error {
		tools, err := a.catalogFor(s, c, &s.session.Start, request.GetTools())
		if err == nil && tools.Catalog != s.session.Catalog {
			s.emit(tools)
		}
		response.SetAside = a.setAside(s)
		return err
	}))
}

// catalogFor works out the tools' facts. In strict an unrecognised tool is grave, and no model's guess changes that.
func (a *Authority) catalogFor(s *step, c *consultation, terms *event.Started, tools []*remitv1.Tool) (*event.Catalog, error) {
	inferred, err := a.inferCatalog(s.control.configuration, terms.Application, tools, nil)
	if err != nil || !c.uses(model.Tools) || terms.Profile != decide.Balanced {
		return inferred, err
	}
	guessed := c.guessFacts(inferred.Catalog)
	for _, tool := range tools {
		if readOnly := view.Spec(tool).Annotations.ReadOnly; readOnly != nil && !*readOnly && guessed[tool.GetName()].Effect == catalog.Read {
			delete(guessed, tool.GetName())
		}
	}
	if len(guessed) == 0 {
		return inferred, nil
	}
	return a.inferCatalog(s.control.configuration, terms.Application, tools, guessed)
}

// guessFacts asks only what no session has had answered. Its answers are logged when the step ends, since a new
// session's log has not started yet.
func (c *consultation) guessFacts(tools *catalog.Catalog) catalog.Overrides {
	guessed := catalog.Overrides{}
	for _, question := range c.model.ToolsQuestions(tools) {
		about := topic{kind: model.AskTools, subject: "unrecognised tools", detail: question.Digest()}
		answer, known := c.model.Remembered(question)
		if asked := c.byTopic[about]; asked != nil {
			answer = asked.answer
		} else if !known {
			c.want(about, func() model.Question { return question })
		}
		maps.Copy(guessed, answer.Facts(tools))
	}
	return guessed
}

// inferCatalog remembers its results, because an application starts most sessions with the same tools.
func (a *Authority) inferCatalog(configuration *operator.Configuration, application string, tools []*remitv1.Tool, guessed catalog.Overrides) (*event.Catalog, error) {
	sum, encoded := sha256.New(), []byte(nil)
	guesses, err := json.Marshal(guessed, json.Deterministic(true))
	if err != nil {
		return nil, Internal(err)
	}
	_, _ = fmt.Fprintf(sum, "%q %q %q", configuration.Version, application, guesses)
	for _, tool := range tools {
		encoded = binary.AppendUvarint(encoded[:0], uint64(proto.Size(tool)))
		encoded, err = proto.MarshalOptions{Deterministic: true}.MarshalAppend(encoded, tool)
		if err != nil {
			return nil, Invalid("tools", err)
		}
		sum.Write(encoded)
	}
	digest := [sha256.Size]byte(sum.Sum(nil))
	if known, ok := a.inferred.Get(digest); ok {
		return known, nil
	}
	specs := make([]catalog.Spec, len(tools))
	for i, tool := range tools {
		specs[i] = view.Spec(tool)
	}
	facts, err := reading.Tools(specs, configuration.Settings(application).Tools, guessed)
	if err != nil {
		return nil, Invalid("tools", err)
	}
	inferred, err := a.codec.Catalog(facts)
	if err != nil {
		return nil, Invalid("tools", err)
	}
	a.inferred.Add(digest, inferred, inferred.Footprint())
	return inferred, nil
}
