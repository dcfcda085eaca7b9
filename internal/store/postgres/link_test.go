package postgres

import (
	"bytes"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// link is a faulty network between a store and its server.
type link struct {
	url string
	// silent drops all that is sent, in both directions, and leaves the connections open.
	silent atomic.Bool
	// exchanges counts the server's "ready for query" messages.
	exchanges atomic.Int64
	// losing makes the next commit of a record lose its reply, along with the connection.
	losing atomic.Bool
}

// lostMark is in the body of a step whose reply is to be lost.
const lostMark = "lose the reply"

var readyForQuery = []byte{'Z', 0, 0, 0, 5}

func newLink(t *testing.T, serverURL string) *link {
	t.Helper()
	address, err := url.Parse(serverURL)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	server := address.Host
	address.Host = listener.Addr().String()
	l := &link{url: address.String()}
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

func (l *link) serve(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	var doomed atomic.Bool
	var directions sync.WaitGroup
	directions.Go(func() {
		l.carry(server, client, func(data []byte) (pass, more bool) {
			if bytes.Contains(data, []byte(lostMark)) && l.losing.CompareAndSwap(true, false) {
				doomed.Store(true)
			}
			return true, true
		})
	})
	l.carry(client, server, func(data []byte) (pass, more bool) {
		ready := bytes.Count(data, readyForQuery)
		l.exchanges.Add(int64(ready))
		return !doomed.Load(), !doomed.Load() || ready == 0
	})
	directions.Wait()
}

func (l *link) carry(to, from net.Conn, inspect func([]byte) (pass, more bool)) {
	defer to.Close()
	defer from.Close()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		pass, more := inspect(buffer[:n])
		if pass && !l.silent.Load() {
			_, _ = to.Write(buffer[:n])
		}
		if err != nil || !more {
			return
		}
	}
}
