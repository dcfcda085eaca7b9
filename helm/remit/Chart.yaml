apiVersion: v2
name: remit
description: Decides whether an AI agent may make a tool call
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
