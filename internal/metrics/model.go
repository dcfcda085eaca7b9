package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Model measures the questions put to a language model. With none configured it exports nothing.
type Model struct {
	Questions, Tokens *prometheus.CounterVec
	Seconds           *prometheus.HistogramVec
}

func newModel(with promauto.Factory) Model {
	return Model{
		Questions: with.NewCounterVec(prometheus.CounterOpts{
			Name: "remit_model_questions_total", Help: "Questions for the model. With any outcome but ok, the rules' result stood.",
		}, []string{"question", "outcome"}),
		Tokens: with.NewCounterVec(prometheus.CounterOpts{
			Name: "remit_model_tokens_total", Help: "Tokens of input and output, as the provider counted them.",
		}, []string{"question", "direction"}),
		Seconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "remit_model_duration_seconds", Help: "Time of a question, with its wait for a slot and its retries.",
			Buckets: prometheus.ExponentialBuckets(0.05, 2, 12),
		}, []string{"question"}),
	}
}
