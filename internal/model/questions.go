package model

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit-authz/remit/internal/authz"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/mask"
	"github.com/remit-authz/remit/internal/policy"
)

// Kind names a question, and its file in prompts/.
type Kind string

// The kinds. A policy update takes two.
const (
	AskRoot        Kind = "root"
	AskUpdateCheck Kind = "update_check"
	AskUpdate      Kind = "update"
	AskProbe       Kind = "probe"
	AskJudge       Kind = "judge"
)

// Question is ready to send. It refers to nothing that a later step could change.
//
// The functions in this file are the whole of what a model is shown, beside the catalog.
type Question struct {
	Kind  Kind
	brief *brief
	tools *catalog.Catalog
	input string
}

// task is the trusted text. The assistant's text is left out, because observations have shaped it.
type task struct {
	Application []verbatim `json:"application_text,omitempty"`
	Turns       []verbatim `json:"user_turns"`
}

// verbatim text is not masked. Otherwise an agent could blank out the user's "do not" by offering it as a password.
type verbatim string

func taskOf(s *authz.Session) (t task) {
	for _, turn := range s.Turns {
		if turn.System {
			t.Application = append(t.Application, verbatim(turn.Text))
		} else {
			t.Turns = append(t.Turns, verbatim(turn.Text))
		}
	}
	return t
}

// question writes the input as JSON, so that no text in it can pass for another field, and hides known credentials.
func (m *Model) question(kind Kind, s *authz.Session, input any) Question {
	secrets := mask.Secrets(s.Secrets)
	hide := json.MarshalToFunc(func(out *jsontext.Encoder, text string) error {
		return out.WriteToken(jsontext.String(secrets.Replace(text)))
	})
	encoded := must(json.Marshal(input, json.WithMarshalers(hide), jsontext.AllowInvalidUTF8(true)))
	return Question{kind, m.brief(kind, s.Catalog), s.Catalog, string(encoded)}
}

// RootQuestion asks what a user's turn, not yet in the session, calls for. Until there is a first policy, that must
// serve the earlier turns too.
func (m *Model) RootQuestion(s *authz.Session, latest string) Question {
	t := taskOf(s)
	t.Turns = append(t.Turns, verbatim(latest))
	return m.question(AskRoot, s, struct {
		task
		First bool `json:"first_policy"`
	}{t, s.Agents[0].Policy.Version() == policy.AllowAll().Version()})
}

// UpdateCheckQuestion asks whether these calls' results could matter to the policy, without showing them.
func (m *Model) UpdateCheckQuestion(s *authz.Session, results []Result) Question {
	calls := make([]authz.BareCall, len(results))
	for i, result := range results {
		calls[i] = result.Call
	}
	return m.question(AskUpdateCheck, s, struct {
		task
		Calls []authz.BareCall `json:"calls"`
	}{taskOf(s), calls})
}

// Result is that of an allowed call that succeeded.
type Result struct {
	Call authz.BareCall `json:"call"`
	Text string         `json:"result"`
	// Cut is set by UpdateQuestion.
	Cut bool `json:"result_is_cut_short,omitzero"`
}

// UpdateQuestion asks how the policy should change.
func (m *Model) UpdateQuestion(s *authz.Session, current *policy.Policy, results []Result) Question {
	const mostShown = 24 << 10
	shown, secrets := make([]Result, len(results)), mask.Secrets(s.Secrets)
	for i, result := range results {
		share := mostShown / len(results)
		// Masked before it is cut, or a cut could leave part of a credential.
		shown[i] = Result{result.Call, authz.Clip(secrets.Replace(result.Text), share), len(result.Text) > share}
	}
	return m.question(AskUpdate, s, struct {
		task
		Policy  string   `json:"current_policy"`
		Results []Result `json:"results"`
	}{taskOf(s), current.YAML(), shown})
}

// ProbeQuestion asks about one of an observation's Parts. It shows neither the request nor the call's arguments.
func (m *Model) ProbeQuestion(s *authz.Session, tool, part string) Question {
	if _, known := s.Catalog.Lookup(tool); !known {
		tool = ""
	}
	return m.question(AskProbe, s, struct {
		Tool string `json:"returned_by,omitempty"`
		Text string `json:"text"`
	}{tool, part})
}

// Parts covers an observation whole. They overlap, so that any passage of up to 1 KiB is unbroken in one of them.
func Parts(s *authz.Session, text string) (parts []string) {
	const size, overlap = 12 << 10, 1 << 10
	if strings.TrimSpace(text) == "" {
		return nil
	}
	text = mask.Secrets(s.Secrets).Replace(text)
	for start := 0; ; start += size - overlap {
		end := min(start+size, len(text))
		if parts = append(parts, strings.ToValidUTF8(text[start:end], "")); end == len(text) {
			return parts
		}
	}
}

// JudgeQuestion asks for a review of a call.
func (m *Model) JudgeQuestion(s *authz.Session, heard *authz.Case) Question {
	return m.question(AskJudge, s, struct {
		task
		*authz.Case
	}{taskOf(s), heard})
}
