package upstream

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func parse(text string) ([]Config, error) {
	return ParseConfig("servers", []byte(text), func(name string) (string, bool) {
		value, set := map[string]string{"KEY": "k$1${KEY}", "EMPTY": "", "LINES": "a\r\nb", "HOME": "/h", "TRACKER_TOKEN": "t"}[name]
		return value, set
	})
}

func TestConfigurationsAsHostsKeepThem(t *testing.T) {
	want := []Config{
		{Name: "My files!", Prefix: "My-files__", Command: []string{"run", "-p", "8080", "", "/d"}, Env: map[string]string{"ON": "true"}, Dir: "/w"},
		{Name: "web__api_", Prefix: "web-api__", URL: "https://a.example/mcp", Headers: map[string]string{"Authorization": "Bearer k$1${KEY}"}},
	}
	for name, text := range map[string]string{
		"JSON with a byte order mark and comments": "\ufeff" + `// Mine.
			{"theme": "dark", "mcpServers": {
			"My files!": {"command": "run", "args": ["-p", /* port */ "8080", "${EMPTY}", "${DIR:-/d}"], "env": {"ON": "true"}, "cwd": "/w", "disabled": false},
			"off": {"command": "${UNSET}", "disabled": true},
			"web__api_": {"type": "http", "url": "https://a.example/mcp", "headers": {"Authorization": "Bearer ${KEY}"}}}}`,
		"YAML with CRLF": strings.ReplaceAll(`servers:
  My files!: {type: stdio, command: run, args: [-p, 8080, "", /d], env: {"ON": "true"}, cwd: /w}
  web__api_:
    url: " https://a.example/mcp "
    headers: {Authorization: "Bearer ${env:KEY}"}`, "\n", "\r\n"),
	} {
		got, err := parse(text)
		if difference := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || difference != "" {
			t.Errorf("%s: %v\n%s", name, err, difference)
		}
	}
}

func TestAFaultInAConfigurationIsNamed(t *testing.T) {
	for servers, want := range map[string]string{
		`{}`:                                                        "servers:1: mcpServers: expected a mapping",
		`{a: {command: x}}, servers: {}`:                            "not both",
		`{a: run}`:                                                  "mcpServers.a: expected a mapping",
		`{a: {command: x, env: {CITY: null}}}`:                      "env.CITY: expected text",
		`{a: {command: x, args: [True]}}`:                           "put it in quotes",
		strings.Repeat("[", 1_000_000):                              "nesting",
		`{a: {}}`:                                                   "either a command or a url",
		`{a: {command: ""}}`:                                        "the program to run",
		`{a: {command: x, args: "-v"}}`:                             "args: expected a list",
		`{a: {command: x, args: [[1]]}}`:                            "args: expected text",
		`{a: {command: x, disabledTools: [y]}}`:                     "disabledTools: unknown key",
		`{a: {command: x, disabled: "yes"}}`:                        "true or false",
		`{a: {command: x, headers: {}}}`:                            "no effect",
		`{a: {command: "${UNSET}"}}`:                                "UNSET is not set",
		`{a: {url: "a.example/?key=hunter2"}}`:                      "starts with http",
		`{a: {url: "http://a", type: sse}}`:                         "streamable HTTP address",
		`{a: {url: "http://a", headers: {Key: "hunter2${LINES}"}}}`: "line break",
		`{"a b": {command: x}, a.b: {command: x}}`:                  "share the prefix a-b__",
		`{"!": {command: x}}`:                                       "needs a letter",
		strings.Repeat(" ", ConfigSize.Max):                         "over the limit",
	} {
		_, err := parse("{mcpServers: " + servers + "}")
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.80s: got %v, want %q", servers, err, want)
		}
	}
}

func TestTheExampleLoads(t *testing.T) {
	saved, err := os.ReadFile("../../../../examples/proxy-mcp/servers.json")
	if err != nil {
		t.Fatal(err)
	}
	if configs, err := parse(string(saved)); err != nil || len(configs) != 1 || configs[0].Prefix != "files__" {
		t.Errorf("got %v, %v", configs, err)
	}
}

func TestServersThatStandAloneDoNotSharePins(t *testing.T) {
	names := map[string]bool{}
	for _, config := range []Config{
		{Command: []string{"npx", "a b"}}, {Command: []string{"npx", "a", "b"}}, {Command: []string{"npx", "a", "b"}},
		{URL: "https://a.example/?key=hunter2"}, {URL: "https://a.example/other"},
	} {
		single, err := Single(config)
		if err != nil || single.Prefix != "" || strings.Contains(single.Name, "hunter2") {
			t.Errorf("got %v, %v", single, err)
		}
		names[single.Name] = true
	}
	if len(names) != 4 {
		t.Errorf("got %v", names)
	}
}
