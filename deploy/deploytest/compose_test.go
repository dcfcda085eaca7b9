//go:build deploy

package deploytest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/remit-authz/remit/clients/go/remit"
	"github.com/remit-authz/remit/internal/store/pgtest"
)

func TestTheServerRunsAsComposeStartsIt(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(checkout, "deploy")
	services, c := parse(read(folder, "compose.yaml")).at("services"), container{root: t.TempDir()}
	for _, argument := range services.at("remit command").items() {
		c.arguments = append(c.arguments, argument.String())
	}
	file := map[string]string{"REMIT_APP_KEY": appKey, "REMIT_APPROVER_KEY": approverKey, "REMIT_ADMIN_KEY": "admin-key-for-this-test"}
	for name, value := range services.at("remit environment").members() {
		c.environment = append(c.environment, name+"="+os.Expand(value, func(use string) string { return file[strings.Split(use, ":")[0]] }))
	}
	c.environment = append(c.environment, "REMIT_DATABASE="+pgtest.URL(t))
	mount := strings.Split(services.at("remit volumes 0").String(), ":")
	must(0, os.CopyFS(c.path(mount[1]), os.DirFS(filepath.Join(folder, mount[0]))))
	if decision := decide(t, connect(t, remit.Config{Server: serve(t, c.command(t)).api})); !decision.GetProceed() {
		t.Error(decision)
	}

	for service := range services.members() {
		for _, volume := range services.at(service + " volumes").items() {
			if source, _, _ := strings.Cut(volume.String(), ":"); strings.HasPrefix(source, ".") {
				must(os.Stat(filepath.Join(folder, source)))
			}
		}
		for _, port := range services.at(service + " ports").items() {
			if !strings.HasPrefix(port.String(), "127.0.0.1:") {
				t.Errorf("%s publishes %s without TLS", service, port)
			}
		}
	}
}

func TestTheImageHasWhatItsBuildNeeds(t *testing.T) {
	t.Parallel()
	dockerfile := read(checkout, "Dockerfile")
	goVersion := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindStringSubmatch(read(checkout, "go.mod"))[1]
	for _, pin := range []string{"ARG Z3_VERSION=" + os.Getenv("Z3_VERSION") + "\n", "golang:" + goVersion + "-"} {
		if !strings.Contains(dockerfile, pin) {
			t.Errorf("the Dockerfile lacks %q", pin)
		}
	}
	context := strings.Fields(read(checkout, ".dockerignore"))
	list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if .Main}}{{slice $.ImportPath (len .Path)}}/{{end}}{{end}}", "./cmd/authz-server")
	list.Dir = checkout
	for folder := range strings.FieldsSeq(string(must(list.Output()))) {
		if !slices.ContainsFunc(context, func(line string) bool { return strings.HasPrefix("!"+folder[1:], line+"/") }) {
			t.Errorf(".dockerignore leaves out %s", folder)
		}
	}
}
