package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/server/dial"
)

const appKey = "the benchmark's key"

// must ends the run: a benchmark that meets an error has nothing to report.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func got[T any](value T, err error) T {
	must(err)
	return value
}

type process struct {
	*exec.Cmd
	address string
}

// launch runs a server on a free loopback port, which replaces ADDRESS in its arguments, and waits for it.
func launch(ctx context.Context, program string, arguments ...string) *process {
	listener := got(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().String()
	must(listener.Close())
	for i := range arguments {
		arguments[i] = strings.ReplaceAll(arguments[i], "ADDRESS", address)
	}
	command := exec.CommandContext(ctx, got(filepath.Abs(program)), arguments...)
	command.Dir = got(os.MkdirTemp("", "speed")) // A server writes its keys where it runs.
	command.Env, command.Stderr = []string{"REMIT_APP_KEY=" + appKey}, os.Stderr
	must(command.Start())
	for range 3000 {
		if conn, err := net.Dial("tcp", address); err == nil {
			must(conn.Close())
			return &process{command, address}
		}
		time.Sleep(10 * time.Millisecond)
	}
	panic(fmt.Sprint(program, " did not start"))
}

func (p *process) stop() {
	_ = p.Process.Kill()
	_ = p.Wait()
	_ = os.RemoveAll(p.Dir)
}

func (p *process) client() remitv1.AuthzServiceClient {
	return remitv1.NewAuthzServiceClient(got(dial.Connect(p.address, "")))
}

func (p *process) residentMB() float64 {
	kilobytes := got(exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(p.Process.Pid)).Output())
	return got(strconv.ParseFloat(strings.TrimSpace(string(kilobytes)), 64)) / 1024
}
