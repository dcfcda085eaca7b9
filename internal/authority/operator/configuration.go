package operator

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/remit-authz/remit/internal/authz"
	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/policy/grant"
	"github.com/remit-authz/remit/internal/store"
)

// Bundle is the text of the operator's files. The store keeps it, so that all replicas enforce one version.
type Bundle struct {
	Settings string `json:"settings,omitempty"`
	// Layers are by file name.
	Layers map[string]string `json:"layers,omitempty"`
}

// Encode returns the stored form and its version.
func (b Bundle) Encode() (body []byte, version string, err error) {
	if body, err = json.Marshal(b, json.Deterministic(true)); err != nil {
		return nil, "", fmt.Errorf("the operator's files must be UTF-8 text: %w", err)
	}
	sum := sha256.Sum256(body)
	return body, hex.EncodeToString(sum[:8]), nil
}

func (b Bundle) parse() (*Configuration, error) {
	body, version, err := b.Encode()
	if err != nil {
		return nil, err
	}
	return Decode(body, version)
}

// Publish puts the bundle in force for every replica, unless it does not load. It returns the version.
func (b Bundle) Publish(ctx context.Context, controls store.Controls, now time.Time) (string, error) {
	body, version, err := b.Encode()
	if err != nil {
		return "", err
	}
	if _, err := Decode(body, version); err != nil {
		return "", err
	}
	return version, controls.PublishConfiguration(ctx, store.Configuration{Version: version, Body: body, PublishedAt: now})
}

// Configuration is a parsed bundle. It never changes.
type Configuration struct {
	Version  string
	settings settingsFile
	layers   map[Scope][]rankedLayer
	grants   map[Scope][]*grant.Grant
}

// Scope says whose sessions something applies to. An empty part stands for all.
type Scope struct{ Application, User string }

// applying gathers what applies to the sessions of a scope, from the most general to the most particular.
func applying[T any](byScope map[Scope][]T, to Scope) []T {
	scopes := make([]Scope, 1, 2)
	if to.Application != "" {
		scopes = append(scopes, Scope{Application: to.Application})
	}
	var found []T
	for _, scope := range scopes {
		found = append(found, byScope[scope]...)
	}
	for _, scope := range scopes {
		if scope.User = to.User; scope.User != "" {
			found = append(found, byScope[scope]...)
		}
	}
	return found
}

type rankedLayer struct {
	authz.Layer
	priority int
}

// Decode parses a stored bundle. An empty body gives the defaults.
func Decode(body []byte, version string) (*Configuration, error) {
	var bundle Bundle
	if len(body) > 0 {
		if err := json.Unmarshal(body, &bundle, json.RejectUnknownMembers(true)); err != nil {
			return nil, err
		}
	}
	settings, err := parseSettings(bundle.Settings)
	if err != nil {
		return nil, fmt.Errorf("settings file: %w", err)
	}
	configuration := &Configuration{Version: version, settings: settings, layers: map[Scope][]rankedLayer{}}
	if configuration.grants, err = settings.readGrants(bundle.Settings); err != nil {
		return nil, err
	}
	fileOf := map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(bundle.Layers)) {
		layer, err := policy.ParseLayer(file, []byte(bundle.Layers[file]))
		if err != nil {
			return nil, err
		}
		if other, taken := fileOf[layer.Name]; taken {
			return nil, fmt.Errorf("%s and %s both name their layer %q", other, file, layer.Name)
		}
		fileOf[layer.Name] = file
		at := Scope{layer.Application, layer.User}
		configuration.layers[at] = append(configuration.layers[at],
			rankedLayer{authz.Layer{Name: layer.Name, Version: layer.Version(), Policy: layer.Policy}, layer.Priority})
	}
	return configuration, nil
}

// Settings returns an application's, with every default filled in.
func (c *Configuration) Settings(application string) Settings {
	if own, ok := c.settings.Applications[application]; ok {
		return own
	}
	return c.settings.Settings
}

// Operator returns the layers and grants over one user's sessions in one application.
func (c *Configuration) Operator(application, user string) authz.Operator {
	ranked := applying(c.layers, Scope{application, user})
	slices.SortStableFunc(ranked, func(a, b rankedLayer) int { return cmp.Compare(b.priority, a.priority) })
	operator := authz.Operator{Version: c.Version, Layers: make([]authz.Layer, len(ranked)), Grants: c.Grants(application, user)}
	settings := c.Settings(application)
	operator.Programs, operator.Audiences = settings.Programs, settings.Audiences
	for i, layer := range ranked {
		operator.Layers[i] = layer.Layer
	}
	return operator
}
