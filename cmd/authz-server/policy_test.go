package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit-authz/remit/internal/smt/smttest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"authz-server": func() {
		// A script can tell only success from failure, and these commands have two kinds of failure.
		status := run(os.Args[1:])
		fmt.Fprintln(os.Stderr, "exit status", status)
		os.Exit(status)
	}})
}

func TestPolicyCommands(t *testing.T) {
	solver := smttest.Z3(t)
	examples, err := filepath.Abs("../../examples/policies")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata/policy", Setup: func(env *testscript.Env) error {
		env.Setenv("REMIT_Z3", solver)
		env.Setenv("EXAMPLES", examples)
		return nil
	}})
}
