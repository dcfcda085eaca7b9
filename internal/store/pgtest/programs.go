package pgtest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// programs is where initdb and postgres are.
type programs struct {
	bin string
	// prefix is set for an installation by scripts/install-postgres.
	prefix string
}

// libraries is the search path for shared libraries, which unpacked Debian packages need.
func (p programs) libraries() string {
	if p.prefix == "" {
		return os.Getenv("LD_LIBRARY_PATH")
	}
	folders, _ := filepath.Glob(filepath.Join(p.prefix, "usr/lib/*-linux-*"))
	return strings.Join(folders, ":")
}

// findPrograms looks where scripts/install-postgres does.
func findPrograms() (programs, error) {
	var candidates []programs
	for folder, _ := os.Getwd(); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		// It is a link where the server's user could not reach it through the checkout.
		if prefix, err := filepath.EvalSymlinks(filepath.Join(folder, ".tools", "postgres")); err == nil {
			candidates = append(candidates, programs{filepath.Join(prefix, "bin"), prefix})
		}
	}
	if initdb, err := exec.LookPath("initdb"); err == nil {
		candidates = append(candidates, programs{bin: filepath.Dir(initdb)})
	}
	if bin, err := exec.Command("pg_config", "--bindir").Output(); err == nil {
		candidates = append(candidates, programs{bin: strings.TrimSpace(string(bin))})
	}
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin",
	} {
		versions, _ := filepath.Glob(pattern)
		for _, bin := range slices.Backward(versions) {
			candidates = append(candidates, programs{bin: bin})
		}
	}
	for _, candidate := range candidates {
		if candidate.has("initdb") && candidate.has("postgres") {
			return candidate, nil
		}
	}
	return programs{}, errors.New("initdb and postgres were not found: run `make postgres` to install them")
}

func (p programs) has(name string) bool {
	_, err := exec.LookPath(filepath.Join(p.bin, name))
	return err == nil
}
