package authz

import (
	"errors"

	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/base/limit"
)

// Decide evaluates every stage for one call, and changes nothing. batch is the same for calls chosen together.
func (s *Session) Decide(operator Operator, agent *Agent, call Call, batch int64) *event.Decided {
	decided := s.describe(operator, agent, call, batch)
	decision := &decided.Decision
	objections := s.checkShape(call)
	decided.WellShaped = len(objections) == 0
	if call.fault == nil {
		var forbidden []objection
		decision.Rule, forbidden = s.checkPolicies(operator, agent, call, true)
		objections = append(objections, forbidden...)
	}
	if decided.WellShaped {
		objections = append(objections, s.checkSupport(operator, call, s.read(operator, call.Tool, call.arguments), decided)...)
	}
	*decision = conclude(*decision, objections...)
	return decided
}

// describe returns the event of a call that is denied until it is concluded.
func (s *Session) describe(operator Operator, agent *Agent, call Call, batch int64) *event.Decided {
	return &event.Decided{
		AgentID: agent.ID, CallID: call.ID, Tool: call.Tool, Arguments: call.text, Parsed: call.arguments,
		Credentials: s.Reader.CredentialPaths(call.Tool), Digest: call.digest, Batch: batch,
		Decision: event.Decision{PolicyVersion: policyVersion(operator, agent), ConfigurationVersion: operator.Version},
	}
}

func (s *Session) checkShape(call Call) []objection {
	if tooLarge, ok := errors.AsType[*limit.Error](call.fault); ok {
		return []objection{refusal(StageShape, CodeArgumentsTooLarge, "Send less: "+tooLarge.Error()+".")}
	}
	if call.fault != nil {
		const fix = "The arguments must be one JSON object, in valid Unicode, with each key once."
		malformed := refusal(StageShape, CodeMalformedArguments, fix)
		malformed.Explanation = Clip(fix+" Here: "+call.fault.Error(), 400)
		return []objection{malformed}
	}
	misfit := s.Catalog.CheckShape(call.Tool, call.arguments)
	if misfit == nil {
		return nil
	}
	if misfit.UnknownTool {
		return []objection{refusal(StageShape, CodeUnknownTool, "The tool is not one of this session's. Use one that is.")}
	}
	if misfit.SetAside {
		return []objection{refusal(StageShape, CodeSchemaMismatch, "Use another tool: "+misfit.Error()+".")}
	}
	mismatch := refusal(StageShape, CodeSchemaMismatch, "Fix the arguments: "+Clip(misfit.Error(), 400))
	mismatch.Argument = Clip(misfit.Argument, limit.NameSize.Max)
	return []objection{mismatch}
}
