# The Go and TypeScript clients.

TYPESCRIPT := clients/typescript
TYPESCRIPT_PACKAGES := $(TYPESCRIPT)/node_modules/.installed.json

.PHONY: test-clients test-go-client test-typescript test-client-installs lint-typescript dist-clients

test: test-clients
test-clients: test-typescript test-go-client test-client-installs
lint: lint-typescript

# The copy records what was installed, so that a fresh checkout's dates alone install nothing again.
$(TYPESCRIPT_PACKAGES): $(TYPESCRIPT)/package-lock.json
	@cmp -s $< $@ || (cd $(TYPESCRIPT) && npm ci --ignore-scripts --loglevel=error)
	@cp $< $@

lint-typescript: $(TYPESCRIPT_PACKAGES)
	cd $(TYPESCRIPT) && npm run --silent lint

test-typescript: build lint-typescript
	cd $(TYPESCRIPT) && NODE_NO_WARNINGS=1 npm test --silent

# The flags of test-go, so that the two share one cached result.
test-go-client: z3
	go test -race -timeout 20m ./clients/go/...

test-client-installs: z3 dist-clients
	go test -count=1 -tags install ./clients/installtest

dist-clients: $(TYPESCRIPT_PACKAGES) ## Build the Go and TypeScript clients into dist
	@mkdir -p dist
	cd $(TYPESCRIPT) && mv "$$(npm pack --silent)" ../../dist/remit-typescript.tgz
	@stage=$$(mktemp -d) && trap 'rm -rf "$$stage"' EXIT && mkdir "$$stage/remit-go" && \
		packages=$$(go list -deps ./clients/go/remit | sed -n "s|^$$(go list -m)/||p") && \
		tar -cf - --exclude '*_test.go' go.mod go.sum $$packages | tar -xf - -C "$$stage/remit-go" && \
		tar -czf dist/remit-go.tar.gz -C "$$stage" remit-go
