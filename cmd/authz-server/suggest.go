package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/authority/credential"
	"github.com/remit-authz/remit/internal/console/terminal"
	"github.com/remit-authz/remit/internal/replay"
	"github.com/remit-authz/remit/internal/replay/suggest"
	"github.com/remit-authz/remit/internal/store"
)

type suggestCommand struct {
	Transcripts string `arg:"" optional:"" placeholder:"TRANSCRIPTS.jsonl" help:"Honest conversations, as replay takes them. - is standard input."`
	Tools       string `placeholder:"TOOLS.json" help:"The tools of the transcripts."`
	Config      string `env:"REMIT_CONFIG" placeholder:"FILE" help:"With transcripts, the settings that you already have."`
	Profile     string `enum:",strict,balanced" default:"" placeholder:"strict|balanced" help:"With transcripts. Defaults to that of the settings."`
	Application string `placeholder:"NAME" help:"Read this application's stored sessions, and no transcripts."`
	Sessions    int    `default:"1000" placeholder:"N" help:"How many of its latest sessions to read (default: ${default})."`
	MinSessions int    `default:"3" placeholder:"N" help:"How many separate sessions a suggestion needs (default: ${default})."`
	Vouch       bool   `help:"You have read the sessions, and none was hijacked. Learn payees and other grave calls from the sources that users pointed at."`

	databaseFlags `embed:""`
}

func (c *suggestCommand) Run(ctx context.Context) error {
	switch stored := c.Application != ""; {
	case c.MinSessions < 2 || c.Sessions < 1:
		return errors.New("--min-sessions must be 2 or more, and --sessions 1 or more")
	case stored && c.Transcripts == "" && c.Tools == "" && c.Profile == "":
		return c.withExisting(ctx, func(opened store.Store) error { return c.suggest(ctx, opened, c.Application, c.Sessions) })
	case stored || c.Transcripts == "" || c.Tools == "":
		return errors.New("give either --tools TOOLS.json with TRANSCRIPTS.jsonl, or --application NAME for stored sessions")
	}
	return c.fromTranscripts(ctx)
}

// fromTranscripts replays them into a store in memory, so that they are read as stored sessions are.
func (c *suggestCommand) fromTranscripts(ctx context.Context) error {
	options, err := (&replayCommand{Tools: c.Tools, Profile: c.Profile}).sessionTerms()
	if err != nil {
		return err
	}
	file := os.Stdin
	if c.Transcripts != "-" {
		if file, err = os.Open(c.Transcripts); err != nil {
			return err
		}
		defer file.Close()
	}
	scratch, err := authorityFlags{Config: c.Config}.startScratch(ctx)
	if err != nil {
		return err
	}
	defer scratch.close()
	conn, stop, err := scratch.Local()
	if err != nil {
		return err
	}
	defer stop()
	options.Client, options.AppKey, options.EveryResult = remitv1.NewAuthzServiceClient(conn), scratch.appKey, true
	var read replay.Summary
	err = options.Run(ctx, file, func(outcome *replay.Outcome) error {
		if read.Add(outcome); outcome.Fault != nil {
			fmt.Fprintf(os.Stderr, "%s:%d: %s\n", c.Transcripts, outcome.Line, terminal.Line(outcome.Fault.Error()))
		}
		return nil
	})
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", c.Transcripts, err)
	case read.Transcripts == 0:
		return fmt.Errorf("%s holds no transcript", c.Transcripts)
	}
	if err = c.suggest(ctx, scratch.store, credential.DefaultApplication, math.MaxInt32); err == nil && read.Faulty > 0 {
		return exitStatus(statusError)
	}
	return err
}

func (c *suggestCommand) suggest(ctx context.Context, source suggest.Source, application string, sessions int) error {
	options := suggest.Options{Application: application, Sessions: sessions, MinSessions: c.MinSessions}
	if c.Vouch {
		options.Trust = suggest.Vouched
	} else if c.Transcripts != "" {
		options.Trust = suggest.Chosen
	}
	report, err := suggest.From(ctx, source, options)
	if err != nil {
		return err
	}
	if report.Sessions+report.Unreadable == 0 {
		return fmt.Errorf("the application %q has no stored session", application)
	}
	settings, err := report.Settings(c.Application != "")
	if err != nil {
		return err
	}
	fmt.Fprint(os.Stderr, report.Summary())
	_, err = fmt.Print(settings)
	return err
}
