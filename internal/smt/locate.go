package smt

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Locate finds Z3: $REMIT_Z3 and nothing else if that is set; otherwise beside this program, where make
// installs it, or on the PATH.
func Locate() (path string, ok bool) {
	candidates := []string{"z3"}
	if set, isSet := os.LookupEnv("REMIT_Z3"); isSet && set != "" {
		candidates = []string{set}
	} else if program, err := os.Executable(); err == nil {
		folder := filepath.Dir(program)
		candidates = []string{filepath.Join(folder, "z3"), filepath.Join(folder, "..", ".tools", "bin", "z3"), "z3"}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, true
		}
	}
	return "", false
}
