package main

// proxyCommand protects an agent whose code cannot be changed.
type proxyCommand struct {
	LLM proxyLLMCommand `cmd:"" name:"llm" help:"Stand between an agent and its model API."`
	MCP proxyMCPCommand `cmd:"" name:"mcp" help:"Stand between an MCP client and its servers."`
}
