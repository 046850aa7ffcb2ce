# make test needs only Go. Tests that need more, or are slow, say that they were
# skipped; .ci/run sets all of it up.

MODULES := . internal/bench examples/eino
GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := $(CURDIR)/.tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
FUZZTIME ?= 10s

.PHONY: test race lint fuzz bench

# From an empty cache most of the time is the compiler's, which is quicker with more
# memory and no tables for a debugger. Vet is left to make lint.
GO_TEST := GOGC=400 go test -gcflags=all=-dwarf=false -vet=off

test:
	@test -n "$$RUNGS_POSTGRES" || echo "RUNGS_POSTGRES is not set: skipping the PostgreSQL tests"
	@test -n "$$RUNGS_DATA" || echo "RUNGS_DATA is not set: skipping the checks on public data"
	@test -n "$$RUNGS_WALKTHROUGH" || echo "RUNGS_WALKTHROUGH is not set: skipping the slow tests and the manual's commands"
	@echo "skipping the tests of the page in Chromium: go test -tags browser ./pep/inbox runs them"
	$(GO_TEST) ./...

# The race detector needs a C compiler.
race:
	GORACE=atexit_sleep_ms=0 $(GO_TEST) -race ./...

lint: $(GOLANGCI_LINT)
	@set -e; for module in $(MODULES); do \
		echo "linting $$module"; \
		(cd $$module && go mod tidy -diff && go build ./... && go vet ./... && $(GOLANGCI_LINT) run ./...); \
	done

$(GOLANGCI_LINT):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

fuzz:
	@set -e; for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s $$package; \
		done; \
	done

bench:
	cd internal/bench && go run . $(SECTIONS)
	bash -c '{ test -n "$$RUNGS_POSTGRES" || . .ci/postgres; } && go test ./ladder/store/sqlstore -run NONE -bench BenchmarkLoad -benchtime 1x'
