// Package z3 drives one Z3 child process over SMT-LIB 2, and trusts only a clean answer.
package z3

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os/exec"
	"strings"
	"sync"
	"time"
)

const (
	memoryMB = 512
	maxReply = 16 << 20
)

// ErrUndecided is Z3's own "unknown".
var ErrUndecided = errors.New("the solver gave up")

// Process serves one caller at a time. After an error it is dead.
type Process struct {
	input    io.WriteCloser
	output   *bufio.Scanner
	stop     func()
	requests int
	pending  strings.Builder
}

// Start runs Z3. The time-out is Z3's own, which it may overrun: it only ends a query whose parent has died.
func Start(ctx context.Context, path string, timeout time.Duration) (*Process, error) {
	command := exec.Command(path, "-in", "-smt2", fmt.Sprintf("-memory:%d", memoryMB), fmt.Sprintf("-t:%d", 2*timeout.Milliseconds()))
	input, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("the solver did not start: %w", err)
	}
	p := &Process{input: input, output: bufio.NewScanner(output)}
	// Wait closes our ends of the pipes, which frees a blocked read even if a grandchild holds the others.
	p.stop = sync.OnceFunc(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	// A program that says "unsat" to everything would prove anything.
	p.Send("(set-logic QF_LIA)")
	if satisfiable, err := p.Check(ctx); err != nil {
		return nil, err
	} else if !satisfiable {
		return nil, p.fail(errors.New("the solver gave a wrong answer to a trivial query"))
	}
	return p, nil
}

// Close kills the process and waits for it.
func (p *Process) Close() { p.stop() }

// Requests counts the exchanges so far.
func (p *Process) Requests() int { return p.requests }

// Send queues commands that print nothing. An error in one fails the next Check.
func (p *Process) Send(commands string) { p.pending.WriteString(commands) }

// Check reports whether the assertions are satisfiable.
func (p *Process) Check(ctx context.Context) (bool, error) {
	reply, err := p.exchange(ctx, "(check-sat)")
	switch {
	case err != nil:
		return false, err
	case reply == "sat\n" || reply == "unsat\n":
		return reply == "sat\n", nil
	case reply == "unknown\n":
		return false, p.fail(ErrUndecided)
	default:
		// Z3 drops an assertion that it cannot read, and answers all the same.
		return false, p.fail(unexpected(reply))
	}
}

var unwrap = strings.NewReplacer("(- ", "-", "(", " ", ")", " ")

// Values returns the model's values of Int and Bool constants, with true as 1.
func (p *Process) Values(ctx context.Context, names []string) (map[string]*big.Int, error) {
	reply, err := p.exchange(ctx, "(get-value ("+strings.Join(names, " ")+"))")
	if err != nil {
		return nil, err
	}
	fields := strings.Fields(unwrap.Replace(reply))
	if len(fields) != 2*len(names) {
		return nil, p.fail(unexpected(reply))
	}
	values := make(map[string]*big.Int, len(names))
	for i, name := range names {
		value, ok := new(big.Int), true
		if text := fields[2*i+1]; text == "true" {
			value.SetInt64(1)
		} else if text != "false" {
			_, ok = value.SetString(text, 10)
		}
		if !ok || fields[2*i] != name {
			return nil, p.fail(unexpected(reply))
		}
		values[name] = value
	}
	return values, nil
}

// exchange returns all that Z3 prints up to a numbered mark, so that no reply is taken for another's.
func (p *Process) exchange(ctx context.Context, command string) (string, error) {
	defer context.AfterFunc(ctx, p.stop)()
	p.requests++
	mark := fmt.Sprintf("end-%d", p.requests)
	_, err := fmt.Fprintf(p.input, "%s%s(echo %q)\n", p.pending.String(), command, mark)
	p.pending.Reset()
	var reply strings.Builder
	for err == nil && reply.Len() < maxReply && p.output.Scan() {
		if p.output.Text() == mark {
			return reply.String(), nil
		}
		reply.WriteString(p.output.Text() + "\n")
	}
	switch {
	case ctx.Err() != nil:
		return "", p.fail(context.Cause(ctx))
	case reply.Len() > 0:
		return "", p.fail(unexpected(reply.String()))
	default:
		return "", p.fail(errors.New("the solver stopped"))
	}
}

func (p *Process) fail(err error) error {
	p.stop()
	return err
}

func unexpected(reply string) error { return fmt.Errorf("the solver printed %.100q", reply) }
