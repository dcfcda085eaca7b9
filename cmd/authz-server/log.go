package main

import (
	"log/slog"
	"os"
)

type logFlags struct {
	LogFormat string     `enum:"text,json" default:"text" help:"text or json."`
	LogLevel  slog.Level `default:"info" help:"debug, info, warn or error. Refusals are logged at info, and allowed calls at debug."`
}

func (f logFlags) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}
