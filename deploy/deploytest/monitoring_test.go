//go:build deploy

package deploytest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/clients/go/remit"
)

// startPrometheus has the Compose file's configuration, except that it is quicker and has fixed targets.
func startPrometheus(t *testing.T, replicas ...replica) (query func(expression string) (complaint string)) {
	folder, targets := t.TempDir(), []string{}
	for _, replica := range replicas {
		targets = append(targets, replica.metrics)
	}
	write(filepath.Join(folder, "alerts.yaml"), read(chart, "files", "alerts.yaml"))
	configuration, file := read(checkout, "deploy", "prometheus.yaml"), filepath.Join(folder, "prometheus.yaml")
	write(file, configuration)
	run(t, exec.Command("promtool", "check", "config", file))
	configuration, _, _ = strings.Cut(strings.ReplaceAll(configuration, "15s", "1s"), "dns_sd_configs:")
	write(file, configuration+"static_configs: [{targets: "+node{targets}.String()+"}]\n")

	await := start(t, exec.Command("prometheus", "--config.file="+file, "--storage.tsdb.path="+folder+"/data", "--web.listen-address=127.0.0.1:0"))
	address := await(`Listening on.*address=(\S+)`)
	await("Server is ready")
	return func(expression string) string {
		_, body := get("http://" + address + "/api/v1/query?query=" + url.QueryEscape(expression))
		hasNumber := func(series node) bool { return series.at("value 1").String() != "NaN" }
		if slices.ContainsFunc(parse(body).at("data result").items(), hasNumber) {
			return ""
		}
		return expression + " gives " + body
	}
}

// work does a little of everything that is counted.
func work(t *testing.T, client *remit.Client) {
	session := startSession(t, client)
	must(session.CallAll(t.Context(), send, remit.Call{Tool: "no_such_tool"}))
	propose := func(pattern string) *remitv1.PolicyUpdate {
		return must(session.ProposePolicy(t.Context(), `rules: [{tool: send_email, effect: allow, when: {to: {pattern: "`+pattern+`"}}}]`))
	}
	propose("^a+$")
	propose("^(a|aa)$")
	rejection := &remitv1.ResolveApprovalRequest{ApprovalId: propose("^[a-z]+$").GetApprovalId()}
	must(client.API().ResolveApproval(remit.As(t.Context(), approverKey), rejection))
	propose("^[a-y]+$")
}

func TestEveryDashboardQueryAndAlertSelectorHasData(t *testing.T) {
	t.Parallel()
	// It stands for a webhook that takes every other notice, and for a model that refuses each question.
	notices := make(chan struct{}, 1)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/notices" {
			select {
			case <-notices:
				return
			case notices <- struct{}{}:
			}
		}
		w.WriteHeader(http.StatusBadRequest)
	}))
	t.Cleanup(elsewhere.Close)
	held := secrets(t)
	held["keys"]["REMIT_WEBHOOK_URL"], held["keys"]["REMIT_WEBHOOK_SECRET"] = elsewhere.URL+"/notices", strings.Repeat("test", 11)
	pod := render(t, "--set=envSecretName=keys,tls.secretName=,tls.plaintext=true", "--set=extraArgs={--model=compatible:test,--model-url="+elsewhere.URL+"}").
		container(t, "Deployment/remit", t.TempDir(), held)
	healthy := serve(t, pod.command(t))
	pod.environment = append(pod.environment, "REMIT_Z3="+pod.path("missing"))
	withoutZ3 := serve(t, pod.command(t))
	query, client := startPrometheus(t, healthy, withoutZ3), connect(t, remit.Config{Server: healthy.api, Attempts: 1})

	dashboard := parse(read(chart, "files", "dashboard.json"))
	variables := strings.NewReplacer("$__rate_interval", "5m", "$instance", ".*", "$application", "default")
	var queries []string
	for _, panel := range dashboard.at("panels").items() {
		for _, target := range panel.at("targets").items() {
			queries = append(queries, variables.Replace(target.at("expr").String()))
		}
	}
	for _, variable := range dashboard.at("templating list").items() {
		if parts := regexp.MustCompile(`^label_values\((.+)}, (\w+)\)$`).FindStringSubmatch(variable.at("query").String()); parts != nil {
			queries = append(queries, fmt.Sprintf(`%s, %s!=""}`, parts[1], parts[2]))
		}
	}
	if len(queries) < 20 {
		t.Fatalf("found only %d queries", len(queries))
	}
	for _, expression := range queries {
		if query(expression) != "" {
			eventually(t, func() string { work(t, client); return query(expression) })
		}
	}

	// The rules' own tests use made-up series. This shows that a real server has them, with those labels.
	work(t, connect(t, remit.Config{Server: withoutZ3.api}))
	selectors := regexp.MustCompile(`\w+\{job=[^}]*\}`).FindAllString(read(chart, "files", "alerts.yaml"), -1)
	breakStore(t, held["database"]["url"], client)
	for _, selector := range selectors {
		eventually(t, func() string { return query(selector) })
	}
	eventually(t, func() string { return query(`ALERTS{alertname="RemitSolverMissing"}`) })
}

// breakStore damages a log that the server has yet to read, and then takes a table away.
func breakStore(t *testing.T, database string, client *remit.Client) {
	connection := must(pgx.Connect(t.Context(), database))
	defer connection.Close(context.Background())
	session := startSession(t, client)
	must(connection.Exec(t.Context(), `INSERT INTO records SELECT (jsonb_populate_record(r, '{"sequence": 1000}')).* FROM records r WHERE session_id = $1`, session.ID()))
	_, damaged := client.API().GetSession(remit.As(t.Context(), appKey), &remitv1.GetSessionRequest{SessionId: session.ID()})
	must(connection.Exec(t.Context(), "ALTER TABLE records RENAME TO gone"))
	_, lost := client.Start(t.Context(), remit.Task{})
	if remit.Reason(damaged) != "INTERNAL" || remit.Reason(lost) != "STORE_UNAVAILABLE" {
		t.Fatalf("a damaged log gives %v, and a lost table %v", damaged, lost)
	}
}
