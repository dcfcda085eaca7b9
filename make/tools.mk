# The tools that building and testing need, each installed once into .tools.

BUF_VERSION := v1.75.0
PROTOC_GEN_GO_VERSION := v1.36.12
PROTOC_GEN_GO_GRPC_VERSION := v1.6.2
GOLANGCI_LINT_VERSION := v2.15.0
Z3_VERSION := 5.5.0.0

PYTHON ?= python3

# Relative, because make cannot name a target in a folder whose path has a space.
BUF := .tools/bin/buf
GOLANGCI_LINT := .tools/bin/golangci-lint
GENERATORS := $(BUF) .tools/bin/protoc-gen-go .tools/bin/protoc-gen-go-grpc
GO_INSTALL := GOBIN="$(TOOLS)/bin" go install

.PHONY: z3 postgres

# A tool depends on an empty file named after its version, so a new pin installs it again.
.PRECIOUS: .tools/pins/%
.tools/pins/%:
	@mkdir -p .tools/pins .tools/bin && rm -f .tools/pins/$(firstword $(subst @, ,$*))@* && touch $@

$(BUF): .tools/pins/buf@$(BUF_VERSION)
	$(GO_INSTALL) github.com/bufbuild/buf/cmd/buf@$(BUF_VERSION)

.tools/bin/protoc-gen-go: .tools/pins/protoc-gen-go@$(PROTOC_GEN_GO_VERSION)
	$(GO_INSTALL) google.golang.org/protobuf/cmd/protoc-gen-go@$(PROTOC_GEN_GO_VERSION)

.tools/bin/protoc-gen-go-grpc: .tools/pins/protoc-gen-go-grpc@$(PROTOC_GEN_GO_GRPC_VERSION)
	$(GO_INSTALL) google.golang.org/grpc/cmd/protoc-gen-go-grpc@$(PROTOC_GEN_GO_GRPC_VERSION)

$(GOLANGCI_LINT): .tools/pins/golangci-lint@$(GOLANGCI_LINT_VERSION)
	$(GO_INSTALL) github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

z3: .tools/bin/z3
	@:

.tools/bin/z3: .tools/pins/z3@$(Z3_VERSION)
	PYTHON="$(PYTHON)" scripts/install-z3 $(Z3_VERSION) $@

postgres:
	@scripts/install-postgres "$(TOOLS)"
