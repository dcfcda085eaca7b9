// Package smttest gives tests the real solver, whether or not make is running them.
package smttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/remit-authz/remit/internal/smt"
)

// Z3 returns the solver's path. It fails the test if there is none: a comparison that is skipped proves nothing.
func Z3(t testing.TB) string {
	t.Helper()
	if path, ok := smt.Locate(); ok {
		return path
	}
	folder, err := os.Getwd()
	for ; err == nil && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if path, err := exec.LookPath(filepath.Join(folder, ".tools", "bin", "z3")); err == nil {
			return path
		}
	}
	t.Fatal("Z3 was not found: run make z3")
	return ""
}

// Pool returns a pool that is closed with the test, and whose time-out suits a loaded machine.
func Pool(t testing.TB) *smt.Pool {
	t.Helper()
	pool := smt.NewPool(smt.Options{Path: Z3(t), Timeout: time.Minute})
	t.Cleanup(pool.Close)
	return pool
}
