package main

// proxyCommand protects an agent whose code cannot be changed.
type proxyCommand struct {
}
