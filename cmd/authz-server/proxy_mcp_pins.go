package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/remit-authz/remit/internal/proxy/mcp/pins"
)

// mcpPinFlags say where the pins are.
type mcpPinFlags struct {
	Config string `placeholder:"FILE" help:"The servers, as MCP hosts list them under mcpServers. Their tools are named SERVER__TOOL."`
	Pins   string `placeholder:"FILE" help:"Where tools are pinned (default: NAME.pins.json beside --config, or else remit/mcp-pins.json in your configuration folder)."`
}

// file does not depend on the working directory, which an MCP host chooses.
func (f mcpPinFlags) file() (pins.File, error) {
	switch {
	case f.Pins != "":
		return pins.File{Path: f.Pins}, nil
	case f.Config != "":
		return pins.File{Path: strings.TrimSuffix(f.Config, filepath.Ext(f.Config)) + ".pins.json"}, nil
	}
	folder, err := os.UserConfigDir()
	if err != nil {
		return pins.File{}, fmt.Errorf("give --pins: %w", err)
	}
	return pins.File{Path: filepath.Join(folder, "remit", "mcp-pins.json")}, nil
}

// existing keeps a mistyped path from reading as "nothing has changed".
func (f mcpPinFlags) existing() (pins.File, error) {
	file, err := f.file()
	if err == nil {
		_, err = os.Stat(file.Path)
	}
	return file, err
}

type proxyMCPChanges struct {
	mcpPinFlags `embed:""`
}

func (c *proxyMCPChanges) Run() error {
	file, err := c.existing()
	if err != nil {
		return err
	}
	changes, err := file.Changes()
	if err != nil {
		return err
	}
	if len(changes) == 0 {
		fmt.Println("Nothing is withheld.")
		return nil
	}
	for _, change := range changes {
		fmt.Println(change)
	}
	fmt.Printf("To accept: authz-server proxy mcp accept --pins %q ID...\n", file.Path)
	return exitStatus(1)
}

type proxyMCPAccept struct {
	mcpPinFlags `embed:""`
	IDs         []string `arg:"" name:"id" help:"From \"changes\"."`
}

func (c *proxyMCPAccept) Run() error {
	file, err := c.existing()
	if err != nil {
		return err
	}
	if err := file.Accept(c.IDs...); err != nil {
		return err
	}
	fmt.Println("Accepted.")
	return nil
}
