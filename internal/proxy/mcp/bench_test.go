package mcp

import (
	"fmt"
	"log/slog"
	"testing"
)

// BenchmarkCall makes the same read of the same server, directly and through the proxy.
func BenchmarkCall(b *testing.B) {
	for _, way := range []string{"direct", "proxied"} {
		b.Run(way, func(b *testing.B) {
			server := newFake(b, "", newer)
			r := startWith(b, func(o *Options) { o.Log = slog.New(slog.DiscardHandler) }, server)
			if way == "direct" {
				r.url = server.web.URL
			}
			c := r.connect(visit{})
			for i := 0; b.Loop(); i++ {
				if arguments := fmt.Sprintf(`{"id":%d}`, i); c.call("get_note", arguments) != "done "+arguments {
					b.Fatal("the call did not run")
				}
			}
		})
	}
}
