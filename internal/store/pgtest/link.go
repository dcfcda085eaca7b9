package pgtest

import (
	"bytes"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// Link is a faulty network between a store and its server.
type Link struct {
	// URL leads to the server through the link.
	URL string
	// Silent drops all that is sent, in both directions, and leaves the connections open.
	Silent atomic.Bool
	// Exchanges counts the server's "ready for query" messages.
	Exchanges atomic.Int64
	// Losing makes the next commit of a record that holds LostMark lose its reply, along with the connection.
	Losing atomic.Bool
}

// LostMark is in the body of a step whose reply may be lost.
const LostMark = "lose the reply"

var readyForQuery = []byte{'Z', 0, 0, 0, 5}

// NewLink carries connections until the test ends.
func NewLink(t testing.TB, serverURL string) *Link {
	t.Helper()
	address, err := url.Parse(serverURL)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	server := address.Host
	address.Host = listener.Addr().String()
	l := &Link{URL: address.String()}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go l.serve(client, server)
		}
	}()
	return l
}

func (l *Link) serve(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	var doomed atomic.Bool
	var directions sync.WaitGroup
	directions.Go(func() {
		l.carry(server, client, func(data []byte) (pass, more bool) {
			if bytes.Contains(data, []byte(LostMark)) && l.Losing.CompareAndSwap(true, false) {
				doomed.Store(true)
			}
			return true, true
		})
	})
	l.carry(client, server, func(data []byte) (pass, more bool) {
		ready := bytes.Count(data, readyForQuery)
		l.Exchanges.Add(int64(ready))
		return !doomed.Load(), !doomed.Load() || ready == 0
	})
	directions.Wait()
}

func (l *Link) carry(to, from net.Conn, inspect func([]byte) (pass, more bool)) {
	defer to.Close()
	defer from.Close()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		pass, more := inspect(buffer[:n])
		if pass && !l.Silent.Load() {
			_, _ = to.Write(buffer[:n])
		}
		if err != nil || !more {
			return
		}
	}
}
