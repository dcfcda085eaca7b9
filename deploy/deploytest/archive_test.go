//go:build deploy

package deploytest

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/remit-authz/remit/clients/go/remit"
)

// Without it the test builds one with Go's usual flags, because those of "make dist" would compile everything again.
var archive = flag.String("archive", "", "an archive from make dist, to test in place of a new one")

func TestAnArchiveRunsElsewhere(t *testing.T) {
	t.Parallel()
	file, folder := *archive, t.TempDir()
	if file == "" {
		built := t.TempDir()
		build := exec.Command("scripts/dist", built, "v0.0.1", os.Getenv("Z3_VERSION"), runtime.GOOS+"/"+runtime.GOARCH)
		build.Dir = checkout
		run(t, build)
		file = filepath.Join(built, strings.Fields(read(built, "SHA256SUMS"))[1])
	}
	run(t, exec.Command("tar", "-xzf", file, "-C", folder, "--strip-components=1"))
	unpacked := func(arguments ...string) *exec.Cmd {
		command := exec.Command(filepath.Join(folder, "authz-server"), arguments...)
		command.Dir, command.Env = t.TempDir(), []string{"REMIT_APP_KEY=" + appKey}
		return command
	}
	if version := run(t, unpacked("--version")); !strings.Contains(version, strings.Split(filepath.Base(file), "_")[1]) {
		t.Errorf("--version gives %s", version)
	}
	if story := run(t, unpacked("demo")); !strings.Contains(strings.ToLower(story), "deny") {
		t.Errorf("the demo printed:\n%s", story)
	}

	serving := []string{"serve", "--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"}
	bare := serve(t, unpacked(serving...))
	bare.await("Z3 was not found.*install-z3")
	if decision := decide(t, connect(t, remit.Config{Server: bare.api})); !decision.GetProceed() {
		t.Error(decision)
	}
	run(t, exec.Command(filepath.Join(folder, "install-z3")))
	if _, metrics := get("http://" + serve(t, unpacked(serving...)).metrics + "/metrics"); !strings.Contains(metrics, "remit_solver_available 1") {
		t.Error("the server does not find the Z3 that was installed beside it")
	}
}
