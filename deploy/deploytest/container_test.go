//go:build deploy

package deploytest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/remit-authz/remit/clients/go/remit"
)

// container stands in for one: it has only the variables that it is given, and a folder for its file system.
type container struct {
	root                   string
	arguments, environment []string
}

var publishedPort = regexp.MustCompile(`listen=:\d+$`)

// command moves paths into the container's folder, and ports to free ones on loopback.
func (c container) command(t *testing.T) *exec.Cmd {
	command := exec.Command(program)
	for _, argument := range c.arguments {
		argument = strings.Replace(argument, "=/", "="+c.root+"/", 1)
		command.Args = append(command.Args, publishedPort.ReplaceAllString(argument, "listen=127.0.0.1:0"))
	}
	command.Dir = t.TempDir()
	command.Env = append([]string{"HOME=" + command.Dir, "TMPDIR=" + command.Dir}, c.environment...)
	t.Cleanup(func() {
		if written := must(os.ReadDir(command.Dir)); len(written) > 0 {
			t.Errorf("the file system is read-only, and the server wrote %v", written)
		}
	})
	return command
}

func (c container) path(inside string) string { return filepath.Join(c.root, inside) }

const (
	appKey      = "application-key-for-this-test"
	approverKey = "approver-key-for-this-test"
	noSending   = "name: house-rules\npriority: 1\ndefault: pass\nrules: [{tool: send_email, effect: forbid, message: \"Café: {{ closed }}\"}]\n"
)

var (
	send  = remit.Call{Tool: "send_email", Arguments: `{"to": "noor@example.com"}`}
	tools = []remit.Tool{remit.NewTool("send_email", "Send an email.", func(context.Context, struct {
		To string `json:"to"`
	},
	) (string, error) {
		return "Sent.", nil
	})}
)

func connect(t *testing.T, config remit.Config) *remit.Client {
	config.AppKey, config.Timeout = appKey, time.Minute
	client := must(remit.NewClient(config))
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func startSession(t *testing.T, client *remit.Client) *remit.Session {
	return must(client.Start(t.Context(), remit.Task{Request: "Email noor@example.com.", Tools: tools}))
}

func decide(t *testing.T, client *remit.Client) remit.Decision {
	return must(startSession(t, client).Call(t.Context(), send)).Decision
}

// project lays files out as Kubernetes does: links through "..data", which an update swaps in one step.
func project(folder string, files map[string]string) {
	must(0, os.MkdirAll(folder, 0o700))
	version := must(os.MkdirTemp(folder, "..version"))
	for name, text := range files {
		write(filepath.Join(version, name), text)
	}
	must(0, os.Symlink(version, filepath.Join(folder, "..data_tmp")))
	must(0, os.Rename(filepath.Join(folder, "..data_tmp"), filepath.Join(folder, "..data")))
	for _, entry := range must(os.ReadDir(folder)) {
		if _, kept := files[entry.Name()]; !kept && !strings.HasPrefix(entry.Name(), "..") {
			must(0, os.Remove(filepath.Join(folder, entry.Name())))
		}
	}
	for name := range files {
		_ = os.Symlink(filepath.Join("..data", name), filepath.Join(folder, name)) // It may be there from before.
	}
}
