package authz

import (
	"errors"
	"strconv"

	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/reading"
)

var (
	// ErrUnknownCall is a result for a call that this agent never had decided.
	ErrUnknownCall = errors.New("this agent has made no call with that id")
	// ErrResultReported is a second, different result for one call.
	ErrResultReported = errors.New("that call already has another result")
)

// Observe completes the event for something that an agent read. It returns nil for what it has already seen.
func (s *Session) Observe(agent *Agent, read event.Observed) (*event.Observed, error) {
	record := agent.calls[read.CallID]
	switch {
	case read.CallID == "":
		if agent.outsideContent[observationDigest(&read)] {
			return nil, nil
		}
	case record == nil:
		return nil, ErrUnknownCall
	case record.result == nil:
	case observationDigest(record.result) == observationDigest(&read):
		return nil, nil
	default:
		return nil, ErrResultReported
	}
	read.ID, read.AgentID = "observation_"+strconv.Itoa(len(s.observations)+1), agent.ID
	observation := reading.Observation{Tool: s.Provenance(&read).Tool, Text: read.Text, IsError: read.IsError}
	if record != nil {
		observation.Arguments = record.arguments()
	}
	result, view := s.Reader.Result(observation)
	read.Found, read.View = result, &view
	return &read, nil
}

// Provenance gives an observation as the ledger sees it.
func (s *Session) Provenance(e *event.Observed) provenance.Observation {
	observation := provenance.Observation{ID: e.ID, Source: e.Source, Text: e.Text, IsError: e.IsError}
	agent := s.Agent(e.AgentID)
	switch record := agent.calls[e.CallID]; {
	case record == nil:
	case record.answeredByAgent:
		// With no call it is prose, so a sub-agent cannot forge a record.
		observation.Source = "a sub-agent's answer"
	default:
		observation.CallID, observation.Tool = agent.qualify(e.CallID), record.decided.Tool
	}
	return observation
}

func observationDigest(e *event.Observed) string {
	return digest(e.Source, e.Text, strconv.FormatBool(e.IsError), strconv.FormatBool(e.Incomplete))
}
