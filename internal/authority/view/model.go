package view

import (
	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/authz/event"
)

func (v View) modelAnswered(e *event.ModelAnswered) *remitv1.ModelAnswered {
	return &remitv1.ModelAnswered{
		Question: e.Question, Subject: v.text(e.Subject), Model: e.Model, Outcome: e.Outcome, Answer: v.text(e.Answer),
		InputTokens: Count(e.InputTokens), OutputTokens: Count(e.OutputTokens), Milliseconds: Count(int(e.Milliseconds)),
	}
}
