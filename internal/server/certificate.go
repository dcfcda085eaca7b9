package server

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// LoadCertificate reads a key pair, and reads it again at most every ten seconds, so that a renewal needs no restart.
func LoadCertificate(certFile, keyFile string, log *slog.Logger) (func(*tls.ClientHelloInfo) (*tls.Certificate, error), error) {
	var current atomic.Pointer[tls.Certificate]
	load := func() error {
		certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
		if err != nil {
			return fmt.Errorf("load the TLS certificate: %w", err)
		}
		current.Store(&certificate)
		return nil
	}
	sometimes := rate.Sometimes{Interval: 10 * time.Second}
	return func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		sometimes.Do(func() {
			if err := load(); err != nil {
				log.Error("the last good certificate stays in use", "cause", err)
			}
		})
		return current.Load(), nil
	}, load()
}
