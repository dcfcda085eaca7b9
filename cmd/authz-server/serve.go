package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/remit-authz/remit/internal/authority"
	"github.com/remit-authz/remit/internal/authority/metrics"
	"github.com/remit-authz/remit/internal/console"
	"github.com/remit-authz/remit/internal/server"
	"github.com/remit-authz/remit/internal/server/dial"
	"github.com/remit-authz/remit/internal/server/upkeep"
	"github.com/remit-authz/remit/internal/server/webhook"
	"github.com/remit-authz/remit/internal/store/storage"
)

const defaultMetricsAddress = "127.0.0.1:7421"

type serveCommand struct {
	Listen         string `default:"127.0.0.1:7420" placeholder:"ADDR" help:"For gRPC, JSON and the console (default: ${default})."`
	MetricsListen  string `placeholder:"ADDR" help:"For Prometheus, with no TLS or credential (default: 127.0.0.1:7421, if it is free)."`
	databaseFlags  `embed:""`
	authorityFlags `embed:""`

	TLSCert   string `name:"tls-cert" and:"tls" xor:"transport" placeholder:"FILE" help:"The certificate chain, in PEM. A renewal needs no restart."`
	TLSKey    string `name:"tls-key" and:"tls" placeholder:"FILE" help:"Its private key."`
	Plaintext bool   `xor:"transport" help:"Listen beyond loopback without TLS, behind a mesh or proxy that adds it."`

	WebhookURL string        `name:"webhook-url" env:"REMIT_WEBHOOK_URL" placeholder:"URL" help:"Gets each new approval, signed with REMIT_WEBHOOK_SECRET."`
	Retention  time.Duration `placeholder:"DURATION" help:"Delete sessions that have been over for this long, such as 720h (default: keep all)."`
	Rate       uint32        `default:"1000" help:"Requests a second for each key, and for each session's agents, on this replica. 0 is no limit."`
	CacheMB    uint32        `name:"cache-mb" default:"256" help:"Memory for cached sessions. A miss costs one read and a fold."`
	logFlags   `embed:""`
}

func (c *serveCommand) Validate() error {
	if _, _, err := net.SplitHostPort(c.Listen); err != nil {
		return fmt.Errorf("--listen takes HOST:PORT: %w", err)
	}
	switch {
	case !dial.IsLoopback(c.Listen) && c.TLSCert == "" && !c.Plaintext:
		return fmt.Errorf("other machines can reach %s, and keys would travel in the clear: give --tls-cert and --tls-key, or --plaintext", c.Listen)
	case c.Retention < 0:
		return errors.New("--retention is negative")
	case c.CacheMB == 0:
		return errors.New("--cache-mb must be 1 or more")
	}
	return nil
}

func (c *serveCommand) Run(ctx context.Context) (err error) {
	paceCollector(int64(c.CacheMB) << 20)
	log, m := c.logger(), metrics.New()
	serving := server.Options{Metrics: m, Log: log}
	if c.TLSCert != "" {
		if serving.Certificate, err = server.LoadCertificate(c.TLSCert, c.TLSKey, log); err != nil {
			return err
		}
	}
	notifier := webhook.Notifier{Metrics: m, Log: log}
	if c.WebhookURL != "" {
		if notifier.Receiver, err = webhook.NewReceiver(c.WebhookURL, strings.TrimSpace(os.Getenv("REMIT_WEBHOOK_SECRET"))); err != nil {
			return err
		}
	}
	// Before the store, so that a second server started by mistake publishes nothing.
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()

	options := authority.Options{CacheBytes: int(c.CacheMB) << 20, Rate: int(c.Rate), Metrics: m, Log: log}
	if options.Store, err = c.open(ctx); err != nil {
		return err
	}
	defer options.Store.Close()
	if options.Keys, err = provideKeys(ctx, options.Store, dial.IsLoopback(c.Listen), log); err != nil {
		return err
	}
	running, err := c.start(ctx, options)
	if err != nil {
		return err
	}
	defer running.close()
	serving.Authority, notifier.Authority, notifier.Approvals = running.Authority, running.Authority, options.Store
	serving.Console = console.New(console.Options{Authority: running.Authority, Store: options.Store, Keys: options.Keys, Log: log})
	api := server.New(serving)
	stopMonitor, err := c.monitor(api, log)
	if err != nil {
		return err
	}
	defer stopMonitor()
	defer c.tend(ctx, options, running.reloader, notifier)()

	log.Info("serving", "address", listener.Addr().String(), "tls", c.TLSCert != "", "database", storage.Redact(c.Database), "version", version)
	defer log.Info("stopped")
	return api.Serve(ctx, listener)
}

func (c *serveCommand) monitor(api *server.Server, log *slog.Logger) (stop func(), err error) {
	listener, err := net.Listen("tcp", cmp.Or(c.MetricsListen, defaultMetricsAddress))
	if err != nil && c.MetricsListen == "" {
		log.Warn("metrics are not served: give --metrics-listen a free address", "cause", err)
		return func() {}, nil
	} else if err != nil {
		return nil, err
	}
	log.Info("metrics", "url", "http://"+listener.Addr().String()+"/metrics")
	monitor := api.Monitor()
	go func() { _ = monitor.Serve(listener) }()
	return func() { _ = monitor.Close() }, nil
}

// tend starts the periodic jobs.
func (c *serveCommand) tend(ctx context.Context, options authority.Options, reloader *upkeep.Reloader, notifier webhook.Notifier) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var jobs sync.WaitGroup
	every := func(pause time.Duration, name string, job func(context.Context) error) {
		jobs.Go(func() { upkeep.Every(ctx, pause, options.Log, name, job) })
	}
	every(time.Second, "loading the configuration", reloader.Poll)
	every(5*time.Second, "counting sessions", func(ctx context.Context) error { return upkeep.Count(ctx, options.Store, options.Metrics) })
	every(10*time.Second, "indexing stored sessions", notifier.Authority.IndexStoredSessions)
	if notifier.Receiver != nil {
		every(time.Second, "sending webhooks", func(ctx context.Context) error { return notifier.Deliver(ctx, time.Now()) })
	}
	if c.Retention > 0 {
		every(time.Minute, "deleting old sessions", func(ctx context.Context) error {
			deleted, err := upkeep.Prune(ctx, options.Store, time.Now(), c.Retention)
			if deleted > 0 {
				options.Log.Info("deleted old sessions", "count", deleted)
			}
			return err
		})
	}
	return func() {
		cancel()
		jobs.Wait()
	}
}
