//go:build deploy

package deploytest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const everything = "autoscaling.enabled=true,monitoring.serviceMonitor=true,monitoring.alerts=true,monitoring.dashboard=true," +
	"monitoring.labels.team=a,networkPolicy.egress[0].ports[0].port=5432,retention=720h,envSecretName=keys,podLabels.team=a," +
	"image.pullSecrets[0].name=pull,nodeSelector.disk=ssd,extraEnv[0].name=A,extraEnv[0].value=b,disruptionBudget.maxUnavailable=25%," +
	"extraVolumes[0].name=ca,extraVolumes[0].secret.secretName=ca,extraVolumeMounts[0].name=ca,extraVolumeMounts[0].mountPath=/ca"

func TestChartLints(t *testing.T) {
	t.Parallel()
	for _, values := range []string{required, required + "," + everything} {
		run(t, exec.Command("helm", "lint", "--strict", chart, "--set", values))
	}
}

func TestChartRefusesValuesThatWouldMislead(t *testing.T) {
	t.Parallel()
	utf16 := filepath.Join(t.TempDir(), "layer.yaml")
	write(utf16, "\xff\xfen\x00")
	for argument, want := range map[string]string{
		"--set=image.repository=":                                   "image.repository is required",
		"--set=database.secretName=":                                "database.secretName is required",
		"--set=tls.secretName=":                                     "set either tls.secretName",
		"--set=tls.plaintext=true":                                  "set either tls.secretName",
		"--set=replicaCount=3":                                      "replicaCount",
		"--set=retention=30d":                                       "retention",
		"--set=policies.ignored=text":                               "ignored",
		`--set=policies.a\.yaml=text,policiesConfigMapName=mine`:    "only one of them",
		`--set-file=policies.a\.yaml=` + utf16:                      "not UTF-8",
		"--set=monitoring.alerts=true":                              "needs monitoring.serviceMonitor",
		"--set=autoscaling.enabled=true,autoscaling.minReplicas=20": "above maxReplicas",
	} {
		if output, err := helm(argument).CombinedOutput(); err == nil || !strings.Contains(string(output), want) {
			t.Errorf("%s: %v\n%.300s", argument, err, output)
		}
	}
}

func selects(selector, labels node) bool {
	for key, value := range selector.members() {
		if labels.members()[key] != value {
			return false
		}
	}
	return selector.value != nil
}

func TestSelectorsReachTheServersAlone(t *testing.T) {
	t.Parallel()
	r := render(t, "--set", everything)
	server, migration := r["Deployment/remit"].at("spec template metadata labels"), r["Job/remit-migrate"].at("spec template metadata labels")
	for name, path := range map[string]string{
		"Deployment/remit": "selector matchLabels", "PodDisruptionBudget/remit": "selector matchLabels",
		"Service/remit": "selector", "Service/remit-headless": "selector", "NetworkPolicy/remit": "podSelector matchLabels",
	} {
		if selector := r[name].at("spec " + path); !selects(selector, server) || selects(selector, migration) {
			t.Errorf("%s selects %s", name, selector)
		}
	}
	// Scraping through both Services would count everything twice.
	monitored := r["ServiceMonitor/remit"].at("spec selector matchLabels")
	if !selects(monitored, r["Service/remit-headless"].at("metadata labels")) || selects(monitored, r["Service/remit"].at("metadata labels")) {
		t.Errorf("the ServiceMonitor selects %s", monitored)
	}
}

func TestManifests(t *testing.T) {
	t.Parallel()
	r := render(t, "--set", everything, "--set-json", "networkPolicy.apiFrom=[]", "--set-json", "rate=2000000")
	const server, job = "Deployment/remit spec template spec ", "Job/remit-migrate spec template spec "
	for path, want := range map[string]string{
		server + "securityContext runAsNonRoot":                        "true",
		server + "containers 0 securityContext readOnlyRootFilesystem": "true",
		server + "containers 0 args":                                   `"--rate=2000000"`,
		job + "containers 0 securityContext readOnlyRootFilesystem":    "true",
		job + "containers 0 volumeMounts":                              `"/ca"`,
		"Deployment/remit spec replicas":                               "null",
		"HorizontalPodAutoscaler/remit spec scaleTargetRef name":       "remit",
		"Service/remit-headless spec clusterIP":                        "None",
		"NetworkPolicy/remit spec ingress 0 ports":                     "7421",
		"NetworkPolicy/remit spec egress 1 ports":                      "5432",
		"PrometheusRule/remit spec groups 0 rules 0 expr":              `namespace="agents", service="remit-headless"`,
		"ConfigMap/remit-dashboard data remit.json":                    read(chart, "files", "dashboard.json"),
	} {
		name, rest, _ := strings.Cut(path, " ")
		if got := r[name].at(rest).String(); !strings.Contains(got, want) {
			t.Errorf("%s is %.200s, want %.200s", path, got, want)
		}
	}
}
