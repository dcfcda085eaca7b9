package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/remit-authz/remit/internal/credential"
	"github.com/remit-authz/remit/internal/store"
)

// keyFolder gets the keys of a first local run.
const keyFolder = ".remit"

type keySource struct {
	kind                  credential.Kind
	application, variable string
}

var (
	applicationKey = keySource{credential.Application, credential.DefaultApplication, "REMIT_APP_KEY"}
	approverKey    = keySource{credential.Approver, "", "REMIT_APPROVER_KEY"}
	adminKey       = keySource{credential.Admin, "", "REMIT_ADMIN_KEY"}
	keySources     = []keySource{applicationKey, approverKey, adminKey}
)

func (s keySource) file() string { return filepath.Join(keyFolder, string(s.kind)+".key") }

// fromEnvironment drops the newline that a secret read from a file tends to end with.
func (s keySource) fromEnvironment() string { return strings.TrimSpace(os.Getenv(s.variable)) }

// required is for a command that presents the key.
func (s keySource) required() (string, error) {
	if secret := s.fromEnvironment(); secret != "" {
		return secret, nil
	}
	return "", fmt.Errorf("set %s to an %s key: a first local run of serve leaves one in %s", s.variable, s.kind, s.file())
}

// provideKeys returns the keys in the environment. A local server that has never had a key gets three.
func provideKeys(ctx context.Context, controls store.Controls, local bool, log *slog.Logger) ([]store.Key, error) {
	keys, err := environmentKeys(local, log)
	if err != nil || len(keys) > 0 {
		return keys, err
	}
	switch stored, err := controls.LoadControl(ctx); {
	case err != nil || len(stored.Keys) > 0:
		return nil, err
	case !local:
		log.Warn("there are no keys, so nobody can call: run `authz-server keys create`, or set REMIT_APP_KEY")
		return nil, nil
	default:
		return nil, createFirstKeys(ctx, controls, log)
	}
}

func environmentKeys(local bool, log *slog.Logger) (keys []store.Key, err error) {
	const soundLength = 20
	for _, source := range keySources {
		secret := credential.Presented(source.fromEnvironment())
		_, isAgentToken := secret.SessionID()
		switch {
		case secret.Reveal() == "":
			continue
		case isAgentToken:
			return nil, fmt.Errorf("%s holds an agent token", source.variable)
		case slices.ContainsFunc(keys, func(other store.Key) bool { return bytes.Equal(other.Hash, secret.Hash()) }):
			return nil, fmt.Errorf("%s repeats another kind of key, whose holder could then approve its own calls", source.variable)
		case !local && len(secret.Reveal()) < soundLength:
			log.Warn("this key is short enough to guess", "variable", source.variable)
		}
		keys = append(keys, credential.KeyFor(secret, source.variable, source.kind, source.application, "", time.Now()))
	}
	return keys, nil
}

// createFirstKeys writes the files before the rows, so that no key is ever stored and lost.
func createFirstKeys(ctx context.Context, controls store.Controls, log *slog.Logger) error {
	if err := os.MkdirAll(keyFolder, 0o700); err != nil {
		return fmt.Errorf("make a folder for the first keys, or set REMIT_APP_KEY: %w", err)
	}
	lock := flock.New(filepath.Join(keyFolder, "keys-lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	var keys []store.Key
	var places []any
	for _, source := range keySources {
		key, secret := credential.NewKey(source.kind, source.application, "first "+string(source.kind)+" key", time.Now())
		// A file that is there may be the only copy of another database's key, so this one shares it.
		saved, err := os.ReadFile(source.file())
		if kept := strings.TrimSpace(string(saved)); kept != "" {
			key.Hash = credential.Presented(kept).Hash()
		} else if err == nil || errors.Is(err, fs.ErrNotExist) {
			err = os.WriteFile(source.file(), []byte(secret.Reveal()+"\n"), 0o600)
		}
		if err != nil {
			return err
		}
		keys, places = append(keys, key), append(places, string(source.kind), source.file())
	}
	created, err := controls.CreateFirstKeys(ctx, keys)
	if created {
		log.Info("created the first keys", places...)
	}
	return err
}
