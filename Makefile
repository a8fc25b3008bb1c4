# On Debian and Ubuntu every target installs what it needs, Go included.
# Elsewhere it names the packages.

ARGS       ?=
PACKAGES   ?= ./...
TESTFLAGS  ?= -race
SUITES     ?=
BENCHFLAGS ?=

WITH_GO := scripts/with-go
INSTALL := scripts/install-packages

LINTER_VERSION := v2.15.0
LINTER_FOLDER  := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kiln-tools/golangci-lint-$(LINTER_VERSION)
LINTER         := $(LINTER_FOLDER)/golangci-lint

# These two are looked up when a recipe runs, after the packages are installed.
OCLGRIND = $$(ls /usr/lib/oclgrind/liboclgrind-rt-icd.so /usr/lib64/liboclgrind-rt-icd.so 2>/dev/null | head -n 1)
XVFB     = $$(command -v xvfb-run >/dev/null && echo xvfb-run -a)

.PHONY: help run test test-arm64 lint linter cross generate check-generated check-module bench bench-build clean

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "make %-16s %s\n", $$1, $$2 }' Makefile

run: ## Run the particle demo, or write a picture of it if there is no display. ARGS are its flags.
	@$(INSTALL) cc opencl gl
	$(WITH_GO) go run ./examples/particles $(ARGS)

test: ## Run all tests, on the mock, the best OpenCL device and Oclgrind. See PACKAGES and TESTFLAGS.
	@$(INSTALL) cc opencl gl test
	KILN_BACKEND=opencl KILN_OCLGRIND=$(OCLGRIND) $(XVFB) $(WITH_GO) go test -count=1 $(TESTFLAGS) $(PACKAGES)

test-arm64: ## Check under emulation that the mock's arithmetic gives the same bits on arm64.
	@$(INSTALL) emulator
	$(WITH_GO) scripts/test-arm64

lint: linter ## Run gofmt, go vet and golangci-lint.
	@$(INSTALL) cc gl
	@files=$$($(WITH_GO) gofmt -l .) && if [ -n "$$files" ]; then echo "Run gofmt -w on:" $$files; exit 1; fi
	$(WITH_GO) go vet $(PACKAGES)
	$(WITH_GO) "$(LINTER)" run $(PACKAGES)

# The linter is built outside go.mod, which keeps it out of users' dependency graphs.
linter:
	@[ -x "$(LINTER)" ] || { echo "Building golangci-lint $(LINTER_VERSION)"; CGO_ENABLED=0 GOBIN="$(LINTER_FOLDER)" \
		$(WITH_GO) go install -ldflags=-s github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION); }

cross: ## Build without cgo for Linux on arm64, Windows and macOS.
	$(WITH_GO) scripts/cross-compile

generate: ## Rewrite the generated files.
	$(WITH_GO) go generate ./...

check-generated: ## Fail if a generated file is stale.
	$(WITH_GO) scripts/check-generated

check-module: ## Use the committed module from another one, as a user would.
	@$(INSTALL) git opencl
	$(WITH_GO) scripts/check-module

bench: bench-build ## Print Kiln's speed beside the baselines'. See bench/README.md.
	$$([ -n "$$DISPLAY" ] || echo $(XVFB)) bin/bench/compare $(BENCHFLAGS) $(SUITES)

bench-build: ## Build the benchmarks into bin/bench, which runs without Go.
	@$(INSTALL) cc opencl gl bench
	$(WITH_GO) scripts/build-bench bin/bench $(SUITES)

clean: ## Remove what the targets have built.
	rm -rf bin/bench particles.png
