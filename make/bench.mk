# The same version as the library in bench/go.mod.
OPA_VERSION := v1.23.3
OPA := .tools/bin/opa

.PHONY: bench lint-bench

bench: build postgres $(OPA) ## Measure speed and memory, beside a bare INSERT and OPA
	@cd bench && go run ./speed -server ../bin/authz-server -opa ../$(OPA) $(if $(ONLY),-only $(ONLY))

$(OPA): .tools/pins/opa@$(OPA_VERSION)
	$(GO_INSTALL) github.com/open-policy-agent/opa@$(OPA_VERSION)

lint: lint-bench

lint-bench: $(GOLANGCI_LINT)
	cd bench && ../$(GOLANGCI_LINT) run ./...
