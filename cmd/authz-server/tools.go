package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/goccy/go-yaml"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/textfile"
)

type toolsCommand struct {
	Inspect toolsInspectCommand `cmd:"" help:"Show what Remit infers about each tool, or print it as overrides to edit."`
}

type toolsInspectCommand struct {
	Tools  string `arg:"" placeholder:"TOOLS.json" help:"An MCP, OpenAI or Anthropic tool list."`
	Config string `placeholder:"FILE" help:"Apply the overrides under \"tools\" in this settings file."`
	Format string `enum:"text,yaml" default:"text" help:"text is a table, and yaml is a settings file with every fact."`
}

func (c *toolsInspectCommand) Run(context.Context) error { return c.write(os.Stdout, os.Stderr) }

func (c *toolsInspectCommand) write(out, warnings io.Writer) error {
	list, err := os.ReadFile(c.Tools)
	if err != nil {
		return err
	}
	specs, err := catalog.ParseList(list)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Tools, err)
	}
	overrides, err := readToolOverrides(c.Config)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Config, err)
	}
	tools, err := catalog.Infer(specs, overrides)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Tools, err)
	}
	for _, unused := range overrides.Unused(specs) {
		fmt.Fprintf(warnings, "%s: %s is not in %s\n", c.Config, unused, c.Tools)
	}
	if c.Format == "yaml" {
		return yaml.NewEncoder(out).Encode(map[string]catalog.Overrides{"tools": catalog.AsOverrides(tools)})
	}
	return writeToolTable(out, tools)
}

func readToolOverrides(path string) (catalog.Overrides, error) {
	if path == "" {
		return nil, nil
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(saved)
	if err != nil {
		return nil, err
	}
	// The other settings are the server's to check.
	var settings struct {
		Tools any `yaml:"tools"`
	}
	if err := yaml.Unmarshal(text, &settings); err != nil {
		return nil, err
	}
	section, err := yaml.Marshal(settings.Tools)
	if err != nil {
		return nil, err
	}
	var overrides catalog.Overrides
	if err := yaml.UnmarshalWithOptions(section, &overrides, yaml.Strict()); err != nil {
		return nil, fmt.Errorf("under \"tools\": %w", err)
	}
	return overrides, overrides.Validate()
}

func writeToolTable(out io.Writer, tools []catalog.Tool) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TOOL\tEFFECT\tOPERATION\tRETURNS\tARGUMENTS")
	unknown := 0
	for _, tool := range tools {
		var roles []string
		for _, path := range slices.Sorted(maps.Keys(tool.Roles)) {
			roles = append(roles, fmt.Sprintf("%s=%s", printableName(path), tool.Roles[path]))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", printableName(tool.Name), tool.Effect, tool.Operation, tool.Returns, strings.Join(roles, " "))
		if tool.Effect == catalog.Unknown {
			unknown++
		}
	}
	if unknown > 0 {
		fmt.Fprintf(table, "\n%d of %d tools have an unknown effect. Print the facts with --format yaml, and correct them in your settings file.\n", unknown, len(tools))
	}
	return table.Flush()
}

// printableName keeps a tool server's control characters off the terminal.
func printableName(name string) string { return strings.Trim(fmt.Sprintf("%q", name), `"`) }
