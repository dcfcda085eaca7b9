package operator

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/limit"
	"github.com/remit-authz/remit/internal/textfile"
)

// Files says where the operator's files are. Either may be empty.
type Files struct{ Settings, Policies string }

// Read reads the settings file and each layer in the policy folder.
func (f Files) Read() (bundle Bundle, err error) {
	if f.Settings != "" {
		if bundle.Settings, err = readText(f.Settings); err != nil {
			return Bundle{}, err
		}
	}
	if f.Policies == "" {
		return bundle, nil
	}
	entries, err := os.ReadDir(f.Policies)
	if err != nil {
		return Bundle{}, err
	}
	bundle.Layers = map[string]string{}
	for _, entry := range entries {
		name := entry.Name()
		// Editors and Kubernetes keep their own files under names that start with a dot.
		if strings.HasPrefix(name, ".") || !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))) {
			continue
		}
		if bundle.Layers[name], err = readText(filepath.Join(f.Policies, name)); err != nil {
			return Bundle{}, err
		}
	}
	return bundle, nil
}

func readText(path string) (string, error) {
	saved, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	if err := limit.PolicySize.Check(len(saved)); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	text, err := textfile.Decode(saved)
	return string(text), err
}
