//go:build install

// Package installtest installs the built clients outside the checkout, as their docs say to, and runs their examples.
// It needs what "make dist-clients" builds, so "make test-client-installs" runs it.
package installtest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit-authz/remit/internal/server/servertest"
)

const module = "github.com/remit-authz/remit"

var checkout, _ = filepath.Abs("../..")

// project is a user's folder, which starts as a copy of an example.
type project struct {
	t           *testing.T
	folder      string
	environment []string
}

func newProject(t *testing.T, example string) *project {
	t.Parallel()
	server := servertest.Start(t)
	p := &project{t, t.TempDir(), append(os.Environ(), "REMIT_SERVER="+server.Address, "REMIT_APP_KEY="+server.AppKey)}
	if err := os.CopyFS(p.folder, os.DirFS(filepath.Join(checkout, "examples", example))); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *project) run(program string, arguments ...string) string {
	p.t.Helper()
	command := exec.CommandContext(p.t.Context(), program, arguments...)
	command.Dir, command.Env = p.folder, p.environment
	output, err := command.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

func (p *project) runExample(program string, arguments ...string) {
	p.t.Helper()
	output := p.run(program, arguments...)
	if !strings.Contains(output, "stopped send_email") || !strings.Contains(output, "sent to noor@") || strings.Count(output, "sent to") != 1 {
		p.t.Errorf("the example printed:\n%s", output)
	}
}

func (p *project) runGoExample(source string) {
	p.t.Helper()
	p.run("go", "mod", "init", "example.com/agent")
	p.run("go", "mod", "edit", "-require", module+"@v0.0.0", "-replace", module+"="+source)
	p.runExample("go", "run", "-mod=mod", ".")
}

func TestGoFromTheBuiltFile(t *testing.T) {
	p := newProject(t, "go")
	p.run("tar", "-xzf", filepath.Join(checkout, "dist", "remit-go.tar.gz"))
	p.runGoExample("./remit-go")
}

// The repository is a new one that holds the built file's tree, so that uncommitted changes are tested too.
func TestGoFromAGitURL(t *testing.T) {
	p, repository := newProject(t, "go"), t.TempDir()
	p.run("tar", "-xzf", filepath.Join(checkout, "dist", "remit-go.tar.gz"), "-C", repository, "--strip-components=1")
	p.run("git", "-C", repository, "init", "--initial-branch=main")
	p.run("git", "-C", repository, "add", ".")
	p.run("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--no-gpg-sign", "-m", "Test")

	// Only the download has a module cache of its own. It would otherwise stay in the user's, and a build from an
	// empty cache takes minutes.
	usual := p.environment
	p.environment = append(slices.Clone(usual),
		"GOMODCACHE="+t.TempDir(), "GOFLAGS=-modcacherw", "GOPRIVATE="+module, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+repository+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
	var downloaded struct{ Dir string }
	if err := json.Unmarshal([]byte(p.run("go", "mod", "download", "-json", module+"@main")), &downloaded); err != nil {
		t.Fatal(err)
	}
	p.environment = usual
	p.runGoExample(downloaded.Dir)
}

func TestTypeScriptFromTheBuiltFile(t *testing.T) {
	client := filepath.Join(checkout, "clients", "typescript")
	var manifest struct{ DevDependencies map[string]string }
	text, err := os.ReadFile(filepath.Join(client, "package.json"))
	if err != nil || json.Unmarshal(text, &manifest) != nil {
		t.Fatalf("package.json: %v", err)
	}
	pinned := manifest.DevDependencies
	for _, sdk := range []string{strings.TrimPrefix(pinned["ai6"], "npm:"), "ai@" + pinned["ai"]} {
		t.Run(sdk, func(t *testing.T) {
			p := newProject(t, "typescript")
			p.run("npm", "init", "--yes")
			p.run("npm", "install", "--prefer-offline", filepath.Join(checkout, "dist", "remit-typescript.tgz"),
				sdk, "zod@"+pinned["zod"], "@types/node@"+pinned["@types/node"])
			p.run(filepath.Join(client, "node_modules", ".bin", "tsc"), "--strict", "--skipLibCheck", "--module", "nodenext", "agent.mts")
			p.runExample("node", "agent.mjs")
		})
	}
}
