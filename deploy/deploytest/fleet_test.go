//go:build deploy

package deploytest

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"

	"github.com/remit-authz/remit/clients/go/remit"
	"github.com/remit-authz/remit/internal/store/pgtest"
)

// secrets has the certificate of httptest, which is for 127.0.0.1.
func secrets(t *testing.T) map[string]map[string]string {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	encode := func(kind string, bytes []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: bytes}))
	}
	return map[string]map[string]string{
		"database": {"url": pgtest.URL(t)},
		"keys":     {"REMIT_APP_KEY": appKey, "REMIT_APPROVER_KEY": approverKey},
		"certificate": {
			"tls.crt": encode("CERTIFICATE", lender.Certificate().Raw),
			"tls.key": encode("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))),
		},
	}
}

func TestAFleetRunsAsTheChartRendersIt(t *testing.T) {
	t.Parallel()
	layer := filepath.Join(t.TempDir(), "layer.yaml")
	write(layer, "\uFEFF"+strings.ReplaceAll(noSending, "\n", "\r\n"))
	r := render(t, "--set=envSecretName=keys,retention=720h,settings.profile=strict", `--set-file=policies.house\.yaml=`+layer)
	held, root := secrets(t), t.TempDir()
	run(t, r.container(t, "Job/remit-migrate", t.TempDir(), held).command(t))
	pod := r.container(t, "Deployment/remit", root, held)
	replicas := []replica{serve(t, pod.command(t)), serve(t, pod.command(t))}

	spec := r["Deployment/remit"].at("spec template spec containers 0")
	for i, flag := range []string{"--listen", "--metrics-listen"} {
		if port := spec.at("ports").items()[i].at("containerPort"); !slices.Contains(pod.arguments, fmt.Sprint(flag, "=:", port)) {
			t.Errorf("the port %s is not that of %s", port, flag)
		}
	}
	for _, probe := range []string{"startupProbe", "livenessProbe", "readinessProbe"} {
		address := map[string]string{"api": replicas[0].api, "metrics": replicas[0].metrics}[spec.at(probe+" httpGet port").String()]
		if status, body := get("http://" + address + spec.at(probe+" httpGet path").String()); status != http.StatusOK {
			t.Errorf("%s: %d %s", probe, status, body)
		}
	}

	// This answers for DNS, as the headless Service would.
	headless := manual.NewBuilderWithScheme("dns")
	headless.InitialState(resolver.State{Addresses: []resolver.Address{{Addr: replicas[0].api}, {Addr: replicas[1].api}}})
	client := connect(t, remit.Config{
		Server: replicas[0].api, CAFile: pod.path("/etc/remit/tls/tls.crt"), DialOptions: []grpc.DialOption{grpc.WithResolvers(headless)},
	})
	session := startSession(t, client)
	eventually(t, func() string {
		if result := must(session.Call(t.Context(), send)); !strings.Contains(result.Text, "Café: {{ closed }}") {
			t.Fatalf("the layer is not in force: %v", result.Decision)
		}
		for _, replica := range replicas {
			if _, metrics := get("http://" + replica.metrics + "/metrics"); !strings.Contains(metrics, "remit_decisions_total{") {
				return "no call has reached " + replica.api
			}
		}
		return ""
	})
	if _, err := client.Start(t.Context(), remit.Task{Profile: remit.Balanced}); remit.Reason(err) != "INVALID_REQUEST" {
		t.Errorf("the settings are not in force: %v", err)
	}

	// An upgrade to no settings and no layers reaches the running replicas.
	render(t, "--set=envSecretName=keys").container(t, "Deployment/remit", root, held)
	eventually(t, func() string {
		if decision := decide(t, client); !decision.GetProceed() {
			return decision.GetMessage()
		}
		return ""
	})
}

func TestTheChartRunsBehindAMesh(t *testing.T) {
	t.Parallel()
	r := render(t, "--set=envSecretName=keys,tls.secretName=,tls.plaintext=true,migrations.enabled=false")
	server := serve(t, r.container(t, "Deployment/remit", t.TempDir(), secrets(t)).command(t))
	if decision := decide(t, connect(t, remit.Config{Server: server.api})); !decision.GetProceed() {
		t.Error(decision)
	}
}
