//go:build deploy

// Package deploytest runs real servers as the chart, the Compose file and an archive would, with no container engine.
// "make test-deploy" provides the programs that it needs.
package deploytest

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"
)

var (
	checkout = must(filepath.Abs("../.."))
	program  = filepath.Join(checkout, "bin", "authz-server")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(path ...string) string { return string(must(os.ReadFile(filepath.Join(path...)))) }

func write(path, text string) {
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	must(0, os.WriteFile(path, []byte(text), 0o600))
}

func run(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

// eventually calls try until it has no complaint.
func eventually(t *testing.T, try func() (complaint string)) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for complaint := try(); complaint != ""; complaint = try() {
		if time.Now().After(deadline) {
			t.Fatal(complaint)
		}
		time.Sleep(200 * time.Millisecond)
	}
}

// start runs a command until the test ends, and gives a way to wait for a part of what it prints.
func start(t *testing.T, command *exec.Cmd) (await func(pattern string) string) {
	t.Helper()
	log := must(os.Create(filepath.Join(t.TempDir(), "log")))
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	must(0, command.Start())
	exited := make(chan error, 1)
	go func() { exited <- command.Wait() }()
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM)
		if err := <-exited; err != nil {
			t.Errorf("%s: %v", command, err)
		}
	})
	return func(pattern string) (found string) {
		t.Helper()
		eventually(t, func() string {
			over, text := len(exited) > 0, read(log.Name())
			if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
				found = match[len(match)-1]
				return ""
			} else if over {
				t.Fatalf("%s ended:\n%s", command, text)
			}
			return "no " + pattern + " in:\n" + text
		})
		return found
	}
}

// replica is a running server.
type replica struct {
	api, metrics string
	await        func(pattern string) string
}

func serve(t *testing.T, command *exec.Cmd) replica {
	t.Helper()
	await := start(t, command)
	return replica{await(`serving.*?address\W+([\d.:]+)`), await(`http://([\d.:]+)/metrics`), await}
}

func get(url string) (status int, body string) {
	response := must(http.Get(url)) //nolint:bodyclose // The linter cannot see through must.
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}
