package llm_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// brittleWriter panics at the model's text, and counts writes.
type brittleWriter struct {
	http.ResponseWriter
	writes atomic.Int64
}

func (w *brittleWriter) Write(text []byte) (int, error) {
	if w.writes.Add(1); strings.Contains(string(text), "Hm.") {
		panic(http.ErrAbortHandler)
	}
	return len(text), nil
}

// A write after the handler has ended would panic outside any request, and so end the process.
func TestAPanicEndsAStreamsKeepAlive(t *testing.T) {
	w := newWorld(t, func(w *world) { w.options.KeepAlive = time.Millisecond })
	w.play(streams(read()))
	out := &brittleWriter{ResponseWriter: httptest.NewRecorder()}
	request := httptest.NewRequest(http.MethodPost, chatPath, strings.NewReader(streamed(chatRequest(user(task)))))
	request.Header.Set("Content-Type", "application/json")
	func() {
		defer func() { want[any](t, "panic", recover(), http.ErrAbortHandler) }()
		w.handler.ServeHTTP(out, request)
	}()
	before := out.writes.Load()
	time.Sleep(50 * time.Millisecond)
	want(t, "writes after the end", out.writes.Load()-before, 0)
}
