package main

// proxyCommand protects an agent whose code cannot be changed.
type proxyCommand struct {
	MCP proxyMCPCommand `cmd:"" name:"mcp" help:"Stand between an MCP client and its servers."`
}
