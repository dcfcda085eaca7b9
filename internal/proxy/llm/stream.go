package llm

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
)

// eventStream writes server-sent events to the agent. A failed write cancels the request, which ends the exchange.
type eventStream struct {
	w       http.ResponseWriter
	writing sync.Mutex
	stop    func()
}

// openStream keeps the stream alive until stop is called.
func openStream(w http.ResponseWriter, keepAlive time.Duration) *eventStream {
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("X-Accel-Buffering", "no")
	s, done, ticks := &eventStream{w: w}, make(chan struct{}), time.Tick(keepAlive)
	s.write("")
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for {
			select {
			case <-ticks:
				s.write(": keep-alive\n\n")
			case <-done:
				return
			}
		}
	})
	s.stop = func() {
		close(done)
		ticking.Wait()
	}
	return s
}

// oneLine is safe for JSON, where a line break can only be white space.
var oneLine = strings.NewReplacer("\n", " ", "\r", " ")

func (s *eventStream) send(name, data string) {
	if name != "" {
		name = "event: " + name + "\n"
	}
	s.write(name + "data: " + oneLine.Replace(data) + "\n\n")
}

func (s *eventStream) write(text string) {
	s.writing.Lock()
	defer s.writing.Unlock()
	_, _ = io.WriteString(s.w, text)
	_ = http.NewResponseController(s.w).Flush()
}
